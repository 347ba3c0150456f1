package mcp_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
	"dejavu/incident"
)

func TestAFollowUpContinuesTheIncident(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), history(8))
	c := connect(t, desk, oncall.Reviewed)
	assert.Contains(t, c.refused("investigate", args{"alert": "that did not help"}), "no current incident")
	id := c.investigate(page).Incident

	end := logLength(t, desk)
	for _, arguments := range []args{{"alert": "that did not help"}, {"alert": "scaling out didn't work"}, {"alert": "hat nichts gebracht", "follow_up": true}, {}} {
		advice := call[brief.Advice](c, "investigate", arguments)
		assert.Equal(t, id, advice.Incident)
		assert.Equal(t, usualFix, advice.DoFirst[0].Action)
	}
	assert.Contains(t, c.refused("investigate", args{"alert": "Disk full on db-2, pruning did not help"}), "follow_up")
	assert.Equal(t, end, logLength(t, desk), "no incident is opened, and no verdict guessed")

	for _, action := range []string{"Flush the cache", "Rotate keys", "Fail over", "Pause the batch", "Raise prefetch", usualFix} {
		call[brief.Receipt](c, "verdict", args{"outcome": "failed", "action": action})
	}
	advice := c.investigate("still no luck")
	assert.Equal(t, fallback, advice.DoFirst[0].Action)
	require.Len(t, advice.Recent, 5)
	assert.Contains(t, advice.Recent[0], usualFix)
	assert.Contains(t, advice.Recent[4], "Rotate keys")

	other := call[brief.Advice](c, "investigate", args{"alert": "Disk full on db-2, pruning did not help", "follow_up": false})
	assert.NotEqual(t, id, other.Incident)
	assert.Contains(t, connect(t, desk, oncall.Reviewed).refused("verdict", args{"outcome": "failed", "number": 1}), "no current incident")
}

func TestAVerdictNeverGoesToAnEarlierIncident(t *testing.T) {
	t.Parallel()
	c := connect(t, deskAt(t, t.TempDir(), history(8)), oncall.Trusted)
	c.investigate(page)
	call[brief.Advice](c, "investigate", args{"alert": "Certificate expires tomorrow", "dry_run": true})
	assert.Contains(t, c.refused("verdict", args{"outcome": "worked", "number": 1}), "no current incident")

	advice := c.investigate([]args{{"title": "Certificate expires tomorrow"}, {"title": page}})
	require.Len(t, advice.Others, 1)
	assert.Contains(t, c.refused("verdict", args{"outcome": "worked", "number": 1}), advice.Others[0].Incident)
	call[brief.Advice](c, "investigate", args{"incident": advice.Others[0].Incident})
	assert.Equal(t, advice.Others[0].Incident, call[brief.Receipt](c, "verdict", args{"outcome": "worked", "number": 1}).Incident)
}

func TestAFactsLife(t *testing.T) {
	t.Parallel()
	c := connect(t, deskAt(t, t.TempDir(), nil), oncall.Reviewed)
	id := call[brief.Found](c, "remember", args{"text": "Raise the ledger prefetch to 20", "type": "follow-up"}).Facts[0].ID
	assert.Regexp(t, id+".*supersede that, or pass force", c.refused("remember", args{"text": "Raise the ledger prefetch to 50"}))
	call[brief.Found](c, "supersede", args{"id": id, "text": "Raise the ledger prefetch to 50"})
	assert.Len(t, call[brief.Found](c, "list_open", nil).Facts, 1)
	assert.Equal(t, incident.Done, call[brief.Found](c, "set_status", args{"id": id, "status": "done"}).Facts[0].Status)
	assert.Empty(t, call[brief.Found](c, "list_open", nil).Facts)
	assert.Empty(t, call[brief.Found](c, "recall", args{"query": "prefetch"}).Facts)

	events := call[brief.History](c, "memory_history", args{"id": id}).Events
	require.Len(t, events, 3)
	assert.Equal(t, "Raise the ledger prefetch to 20", events[2].Text)
}

func TestErrorsSayWhatToDoNext(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), history(20))
	c := connect(t, desk, oncall.Trusted)
	c.investigate(page)
	end := logLength(t, desk)
	for _, tt := range []struct {
		tool string
		args args
		want string
	}{
		{"verdict", args{"outcome": "fine", "number": 1}, "fit the tool's schema"},
		{"verdict", args{"outcome": "worked"}, "either its number"},
		{"verdict", args{"outcome": "worked", "number": 1, "action": fallback}, "either its number"},
		{"verdict", args{"outcome": "worked", "number": 99}, "use one of its numbers"},
		{"verdict", args{"outcome": "worked", "number": 1, "incident": "OPS"}, "give the whole id"},
		{"remember", args{"text": "Another team's fact", "bank": "other"}, "fit the tool's schema"},
		{"remember", args{"text": strings.Repeat("long ", 200)}, "shorten it"},
		{"supersede", args{"id": "FACT-NONE", "text": "x"}, "find its id with recall"},
		{"memory_history", args{"id": strings.Repeat("nothing ", 2000)}, "find its id with recall"},
		{"recall", args{"budget_tokens": -1}, "fit the tool's schema"},
		{"investigate", args{"alert": 7}, "fit the tool's schema"},
		{"investigate", args{"alert": page, "incident": "OPS-1"}, "either alert or incident"},
		{"investigate", args{"alert": args{"version": "4", "status": "firing", "alerts": []args{}}}, "in words"},
	} {
		text := c.refused(tt.tool, tt.args)
		assert.Contains(t, text, tt.want)
		assert.Less(t, brief.Tokens(text), 200)
	}
	assert.Equal(t, end, logLength(t, desk))
}

func TestADamagedBankStillGivesGenericAdvice(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), history(8))
	c := connect(t, desk, oncall.Reviewed)
	require.NoError(t, os.Truncate(desk.Store.Path(), 100))
	advice := c.investigate(page)
	assert.True(t, advice.DoFirst[0].Generic)
	assert.Contains(t, advice.Warnings[0], "nothing was recorded")
	assert.Contains(t, c.refused("recall", nil), "doctor --repair")
}

func TestTheServerBacksUpWhatItWrites(t *testing.T) {
	t.Parallel()
	desk := deskAt(t, t.TempDir(), nil)
	desk.Config.Maintenance = true
	connect(t, desk, oncall.Reviewed).investigate(page)
	assert.Eventually(t, func() bool { return !desk.Store.BackupDue() }, 25*time.Second, 50*time.Millisecond)
}
