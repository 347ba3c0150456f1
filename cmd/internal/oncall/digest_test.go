package oncall

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/incident"
	"dejavu/memory"
)

// learningDesk returns a desk at a new demo bank, whose clock moves two days each time that an alert comes.
func learningDesk(t *testing.T) (d *Desk, page func(incident.Alert) Answer) {
	t.Helper()
	now := time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)
	d, err := Open(t.Context(), config.Config{Home: t.TempDir(), Bank: config.DemoBank, Author: "sre-1"}, func() time.Time { return now })
	require.NoError(t, err)
	return d, func(alert incident.Alert) Answer {
		now, alert.Status = now.Add(48*time.Hour), incident.Firing
		answers, err := d.Investigate(t.Context(), Inquiry{Alerts: []incident.Alert{alert}})
		require.NoError(t, err)
		return answers[0]
	}
}

func digestOf(t *testing.T, d *Desk) Digest {
	t.Helper()
	g, err := d.Digest(t.Context(), d.Now().Add(-24*time.Hour))
	require.NoError(t, err)
	require.Empty(t, g.Failed())
	return g
}

func lastEvent(t *testing.T, d *Desk) (end memory.Position) {
	t.Helper()
	require.NoError(t, d.Store.View(t.Context(), func(r *memory.Reader) error { end = r.End(); return nil }))
	return end
}

func TestASecondDigestChangesNothingButTheLogOfRuns(t *testing.T) {
	d, _ := learningDesk(t)
	first, end := digestOf(t, d), lastEvent(t, d)
	second := digestOf(t, d)

	assert.Equal(t, end, lastEvent(t, d))
	first.Phases, second.Phases = nil, nil
	assert.Equal(t, first, second)
	runs, err := os.ReadFile(filepath.Join(d.Store.Dir(), "digest.log"))
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(runs), `{"name":"patterns","ms":`))
}

func TestTheLogOfRunsIsBounded(t *testing.T) {
	d, _ := learningDesk(t)
	path := filepath.Join(d.Store.Dir(), "digest.log")
	require.NoError(t, os.WriteFile(path, make([]byte, maxDigestLog), 0o600))
	digestOf(t, d)

	runs, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Less(t, len(runs), 1000)
	assert.FileExists(t, path+".1")
}

func TestAPhaseThatFailsLeavesTheOthers(t *testing.T) {
	d, _ := learningDesk(t)
	d.Store.Now = func() time.Time { panic("no clock") } // only writing asks the store for the time

	g, err := d.Digest(t.Context(), time.Time{})
	require.NoError(t, err)
	assert.Equal(t, []string{"proposals"}, g.Failed())
	assert.Nil(t, g.Review)
	assert.NotEmpty(t, g.Operations.Recurring)
	assert.NotEmpty(t, g.Patterns.Found)
	assert.NotEmpty(t, g.Health.Charts)
}

// Each sort of finding waits with its evidence, does nothing until a person accepts it, and is taken back by undo.
func TestFindingsOnlyPropose(t *testing.T) {
	attack := incident.Alert{Title: "Credential stuffing: failed logins spiking", Service: "auth-service"}
	for kind, arrange := range map[incident.FindingType]func(*testing.T, *Desk, func(incident.Alert) Answer) (inForce func() bool){
		incident.RuleFinding: func(t *testing.T, d *Desk, _ func(incident.Alert) Answer) func() bool {
			return func() bool { return len(factsShown(t, d, attack)) == 1 }
		},
		incident.ArchiveFinding: func(t *testing.T, d *Desk, page func(incident.Alert) Answer) func() bool {
			fact, alert := addFact(t, d, "Ask the vendor", "mail"), incident.Alert{Title: "Mail bounces", Service: "mail"}
			for range 45 {
				page(alert)
				_, err := d.Verdict(t.Context(), Report{Outcome: incident.Worked, Action: "Flush queue", Unused: []string{fact.ID}})
				require.NoError(t, err)
			}
			return func() bool { return len(factsShown(t, d, alert)) == 0 }
		},
		incident.MergeFinding: func(t *testing.T, d *Desk, page func(incident.Alert) Answer) func() bool {
			for _, wording := range []string{"Flush outbound queue", "Flush outbuond queue"} {
				page(incident.Alert{Title: "Mail bounces", Service: "mail"})
				_, err := d.Verdict(t.Context(), Report{Outcome: incident.Worked, Action: wording})
				require.NoError(t, err)
			}
			return func() bool {
				actions, err := d.Actions(t.Context(), "flush outb")
				require.NoError(t, err)
				return len(actions) == 1
			}
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			d, page := learningDesk(t)
			inForce := arrange(t, d, page)
			waiting := func() (found []Pending) {
				for _, p := range digestOf(t, d).Review.First {
					if p.Type == string(kind) && !strings.Contains(p.Text, "Mail bounces") {
						found = append(found, p)
					}
				}
				return found
			}
			require.Len(t, waiting(), 1)
			proposal := waiting()[0]
			assert.NotEmpty(t, proposal.Evidence)
			assert.False(t, inForce(), "before review")

			for _, decision := range []incident.Decision{incident.Accepted, incident.Rejected} {
				require.NoError(t, d.Review(t.Context(), Ruling{Pending: proposal, Decision: decision}))
				assert.Empty(t, waiting(), "it is not proposed again")
				assert.Equal(t, decision == incident.Accepted, inForce())
				assert.Contains(t, signedSteps(t, d, proposal.Key), "sre-1: "+string(decision))

				_, err := d.Undo(t.Context())
				require.NoError(t, err)
				assert.False(t, inForce(), "after undo")
				assert.Len(t, waiting(), 1)
			}
		})
	}
}

func signedSteps(t *testing.T, d *Desk, key incident.Key) (steps []string) {
	t.Helper()
	require.NoError(t, d.Store.View(t.Context(), func(r *memory.Reader) error {
		for _, step := range r.Steps(key) {
			steps = append(steps, fmt.Sprintf("%s: %s", step.By, step.Text))
		}
		return nil
	}))
	return steps
}

func TestForgettingAnIncidentErasesTheFindingsThatAloneQuoteIt(t *testing.T) {
	d, page := learningDesk(t)
	var last string
	for _, wording := range []string{"Flush outbound queue", "Flush outbuond queue"} {
		last = page(incident.Alert{Title: "Mail bounces", Service: "mail"}).Incident
		_, err := d.Verdict(t.Context(), Report{Outcome: incident.Worked, Action: wording})
		require.NoError(t, err)
	}
	require.Equal(t, 2, digestOf(t, d).Review.Findings)

	for _, id := range []string{last, "INC-0002"} {
		target, err := d.Aim(t.Context(), Erasure{ID: id})
		require.NoError(t, err)
		require.NoError(t, d.Forget(t.Context(), target))
	}
	bank, err := os.ReadFile(d.Store.Path())
	require.NoError(t, err)
	assert.False(t, strings.Contains(string(bank), "outbuond"), "the bank still holds the wording") //nolint:testifylint // NotContains would print the whole file
	assert.Equal(t, 1, digestOf(t, d).Review.Findings, "seven other attacks still bear out the rule")
}
