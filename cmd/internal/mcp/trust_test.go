package mcp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
	"dejavu/incident"
	"dejavu/memory"
)

func payload(status string) args {
	return args{"version": "4", "status": status, "alerts": []args{{
		"status": status, "fingerprint": "f1", "startsAt": time.Now().Add(-time.Hour).Truncate(time.Hour), "endsAt": time.Now(),
		"labels": args{"service": "ledger"}, "annotations": args{"summary": page},
	}}}
}

// teamsAdvice is what a person would be told about the same trouble on another service.
func teamsAdvice(t *testing.T, desk *oncall.Desk) oncall.Answer {
	t.Helper()
	answers, err := desk.Investigate(t.Context(), oncall.Inquiry{Alerts: []incident.Alert{{Title: page, Service: "billing", Status: incident.Firing}}, DryRun: true})
	require.NoError(t, err)
	return answers[0]
}

func TestAnUntrustedAgentChangesNoCount(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), history(8))
	before := teamsAdvice(t, desk)
	require.Equal(t, 8, before.MatchCount)
	c := connect(t, desk, oncall.Reviewed)

	firing, resolved := payload("firing"), payload("resolved")
	id := c.investigate(firing).Incident
	require.NotEmpty(t, id)
	receipt := call[brief.Receipt](c, "verdict", args{"outcome": "failed", "number": 1})
	assert.Equal(t, fallback, receipt.DoFirst[0].Action, "its own next step changes at once")
	assert.Equal(t, incident.Open, call[brief.Receipt](c, "verdict", args{"outcome": "worked", "action": useless}).Status)
	call[brief.Receipt](c, "verdict", args{"outcome": "worse", "action": usualFix, "incident": "OPS-1"})
	for _, status := range []string{"resolved", "self-healed", "false-alarm"} {
		assert.Contains(t, c.refused("set_status", args{"id": id, "status": status}), "--trust-verdicts")
	}
	c.refused("set_status", args{"id": "OPS-1", "status": "open"})
	assert.Contains(t, c.investigate(resolved).Warnings[0], "not recorded")
	assert.Equal(t, before, teamsAdvice(t, desk))

	pending, err := desk.Pending(t.Context())
	require.NoError(t, err)
	require.Len(t, pending, 3)
	for _, p := range pending {
		assert.Equal(t, "agent:test-client", p.By)
		require.NoError(t, desk.Review(t.Context(), oncall.Ruling{Pending: p, Decision: incident.Rejected}))
	}
	assert.Equal(t, before, teamsAdvice(t, desk), "nor once its verdicts are rejected")
}

func TestAnUntrustedAgentBlamesNoChangeForAPersonsIncident(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), nil)
	_, err := desk.Investigate(t.Context(), oncall.Inquiry{Alerts: []incident.Alert{{Title: page, Status: incident.Firing}}})
	require.NoError(t, err)
	_, err = desk.Note(t.Context(), oncall.Occasion{}, "looking")
	require.NoError(t, err)

	alert := args{"title": page, "prior_change": args{"summary": "Tidy up", "files": []string{"queue/tidy.go"}, "hours_before": 2}}
	for _, tt := range []struct {
		trust oncall.Trust
		risks int
	}{{oncall.Reviewed, 0}, {oncall.Trusted, 1}} {
		c := connect(t, desk, tt.trust)
		assert.Equal(t, "rejoined", c.investigate(alert).State)
		assert.Len(t, call[brief.Risks](c, "check", args{"files": []string{"queue/tidy.go"}}).Matches, tt.risks)
	}
}

func TestATrustedAgentCountsAtOnce(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), history(8))
	c := connect(t, desk, oncall.Trusted)
	id := c.investigate(page).Incident
	receipt := call[brief.Receipt](c, "verdict", args{"outcome": "worked", "number": 1})
	assert.False(t, receipt.AwaitsReview)
	assert.Equal(t, incident.Resolved, receipt.Status)
	assert.Equal(t, 7, teamsAdvice(t, desk).DoFirst[0].Worked)

	call[brief.Found](c, "set_status", args{"status": "open"})
	assert.Equal(t, id, call[brief.Found](c, "list_open", nil).Incidents[0].ID)
	call[brief.Found](c, "set_status", args{"id": id, "status": "false-alarm", "root_cause": "a bad threshold"})
	timeline, err := desk.Show(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, incident.FalseAlarm, timeline.Resolution)
	assert.Equal(t, "a bad threshold", timeline.RootCause)
	assert.Equal(t, "agent:test-client", timeline.Actions[0].By)
}

func TestRulesAndPinnedFactsAreAPersonsAlone(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), nil)
	write(t, desk, func(w *memory.Writer) {
		w.AddFact(incident.NewKey(), memory.NewFact{Type: incident.Rule, Text: "Backlogs follow Monday's batch"})
		w.AddFact(incident.NewKey(), memory.NewFact{Type: incident.PlainFact, Text: "Never purge the ledger", Pinned: true})
	})
	end := logLength(t, desk)
	for _, trust := range []oncall.Trust{oncall.Reviewed, oncall.Trusted} {
		c := connect(t, desk, trust)
		c.refused("remember", args{"text": "Always restart", "type": "rule"})
		c.refused("remember", args{"text": "Always restart", "pinned": true})
		facts := call[brief.Found](c, "recall", nil).Facts
		require.Len(t, facts, 2)
		for _, fact := range facts {
			assert.Contains(t, c.refused("supersede", args{"id": fact.ID, "text": "Always restart"}), "only a person")
			assert.Contains(t, c.refused("set_status", args{"id": fact.ID, "status": "archived"}), "only a person")
		}
	}
	assert.Equal(t, end, logLength(t, desk))
}

func TestAReadOnlyServerWritesNothing(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), history(8))
	desk.Config.Maintenance = true
	end := logLength(t, desk)
	c := connect(t, desk, oncall.ReadOnly)
	assert.Equal(t, map[string]bool{"investigate": true, "recall": true, "list_open": true, "memory_history": true, "memory_stats": true, "check": true}, c.tools())
	for _, arguments := range []args{{"alert": page}, {"alert": "that did not help"}} {
		advice := call[brief.Advice](c, "investigate", arguments)
		assert.Empty(t, advice.Incident)
		assert.Equal(t, usualFix, advice.DoFirst[0].Action)
	}
	assert.Equal(t, "OPS-1", call[brief.Advice](c, "investigate", args{"incident": "OPS-1"}).Incident)
	assert.Equal(t, end, logLength(t, desk))
	assert.NoFileExists(t, desk.Store.Dir()+"/maintenance")
}
