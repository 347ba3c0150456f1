package analyzer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
)

var stuck = paged("QueueStuck", "mail", "The queue has not moved.")

func (m *team) hadOften(times int, alert incident.Alert, verdicts ...string) {
	for range times {
		m.had(alert, verdicts...)
	}
}

func ExampleAdvise() {
	var m team
	m.had(typed("DB connection pool exhausted"), "-Restart pool", "+Roll back config")
	advice := analyzer.Advise(&m, analyzer.Question{Alert: incident.Alert{Title: "database connection pool is exhausted"}})
	fmt.Println(advice.Summary)
	// Output: Seen 1 similar incident. "Roll back config" worked 1/1. "Restart pool" failed 1/1.
}

func TestAFallbackGoesSecond(t *testing.T) {
	var m team
	for range 10 {
		m.hadOften(3, stuck, "+Flush queue")
		m.had(stuck, "-Flush queue", "+Replace relay")
	}
	advice := m.ask(stuck)
	assert.Equal(t, "Flush queue 30/40; Replace relay 10/10", record(advice.DoFirst))
	assert.Contains(t, advice.DoFirst[1].Why, `worked after "Flush queue" had failed`)
	assert.Len(t, advice.Matches, 10)
}

func TestAFailureReordersWhatIsLeft(t *testing.T) {
	var m team
	m.had(stuck, "-Flush queue", "+Replace relay")
	m.hadOften(2, stuck, "+Restart relay")
	m.hadOften(4, stuck, "+Flush queue")
	assert.Equal(t, "Flush queue 4/5; Restart relay 2/2; Replace relay 1/1", record(m.ask(stuck).DoFirst))

	advice := m.ask(stuck, "-flushed the queue")
	assert.Equal(t, "Replace relay 1/1; Restart relay 2/2", record(advice.DoFirst))
	assert.Contains(t, advice.DoFirst[0].Why, "ranked up: worked after the same failures as today's")
}

func TestContextBeatsBareCounts(t *testing.T) {
	elsewhere, logged, staging, changed := stuck, stuck, paged("QueueStuck", "mail", stuck.Description), stuck
	elsewhere.Service = "push"
	logged.Description += " permission denied for role"
	changed.Changes = []incident.Change{{Summary: "Tune relay", Files: []string{"relay.conf"}}}
	staging.Labels["env"] = "staging"
	prod := paged("QueueStuck", "mail", stuck.Description)
	prod.Labels["env"] = "prod"
	for why, alerts := range map[string][2]incident.Alert{
		"ranked up: worked on push":                             {elsewhere, stuck},
		"ranked up: worked when the alert had the same details": {logged, stuck},
		"ranked up: worked after a change to the same files":    {changed, stuck},
		"ranked up: worked in staging":                          {staging, prod},
	} {
		var m team
		m.hadOften(2, alerts[1], "+Flush queue")
		m.hadOften(2, alerts[0], "+Grant access")
		m.had(alerts[1], "+Flush queue")
		advice := m.ask(alerts[0])
		assert.Equal(t, "Grant access 2/2; Flush queue 3/3", record(advice.DoFirst), why)
		assert.Contains(t, advice.DoFirst[0].Why, why)
		assert.Equal(t, "Flush queue", m.ask(alerts[1]).DoFirst[0].Action, why)
	}
}

func TestAFixThatStoppedWorkingFalls(t *testing.T) {
	var m team
	m.hadOften(12, stuck, "+Flush queue")
	m.hadOften(4, stuck, "-Flush queue", "+Replace relay")
	advice := m.ask(stuck)
	assert.Equal(t, "Replace relay 4/4; Flush queue 12/16", record(advice.DoFirst))
	assert.Contains(t, advice.DoFirst[1].Why, "failed the last 4 times")
	assert.Empty(t, advice.Avoid)
}

func TestHarm(t *testing.T) {
	var m team
	m.had(stuck, "!Drop queue", "!Flush queue")
	m.hadOften(600, stuck, "-Restart relay", "+Flush queue")
	advice := m.ask(stuck)
	assert.Equal(t, 601, advice.MatchCount)
	assert.Equal(t, "Flush queue 500/501", record(advice.DoFirst))
	assert.Contains(t, advice.DoFirst[0].Why, "made it worse in T-1")
	assert.Equal(t, "Drop queue 0/1; Restart relay 0/500", record(advice.Avoid))
	assert.Contains(t, advice.Hints[0], "newest 500")
}

func TestThinAndForeignEvidenceIsCalledSo(t *testing.T) {
	var m team
	m.had(stuck, "~Flush queue")
	advice := m.ask(paged("QueueStuck", "push", ""))
	assert.Equal(t, []string{"thin evidence: one incident", "only mitigated", "on mail, not push"}, advice.DoFirst[0].Why)
	assert.Equal(t, []string{"Never seen on push: this record comes from mail."}, advice.Hints)
}

func TestWithoutARecordLeadsComeBeforeThePlaybook(t *testing.T) {
	var m team
	alert := typed("connection pool exhausted")
	in := m.had(alert, "-restarted the service")
	in.Proposed = []incident.Proposal{{Action: "Kill idle sessions", Worked: true, Quote: "killing idle sessions helped"}, {Action: "Pray", Decision: incident.Rejected}}
	m.Put(in)
	advice := m.ask(alert)
	var steps []string
	for _, step := range advice.Steps() {
		steps = append(steps, fmt.Sprint(*step.Number, " ", step.Action))
	}
	assert.Equal(t, []string{"1 Kill idle sessions", "2 Restart connection pool", "3 Increase pool size"}, steps)
}

func TestPlaybook(t *testing.T) {
	for title, first := range map[string]string{
		"500s: DB connection pool exhausted": "Restart connection pool",
		"HighErrorRate":                      "Roll back the last deploy",
		"p99 latency is high":                "Check the latency of its dependencies",
		"no space left on device":            "Find what is growing",
		"container was OOMKilled":            "Restart service",
		"KubePodCrashLooping":                "Read the logs of the previous container",
		"TLS cert expires in 2 days":         "Check the certificate's expiry and chain",
		"lookup failed: no such host":        "Query each resolver directly",
		"consumer lag growing":               "Check that the consumers are running",
		"replication is behind":              "Look for long queries on the primary and the replica",
		"brute force on login":               "Per-IP rate limit",
		"port scan from one address":         "Block the source addresses",
		"something odd":                      "Check what changed in the last hours",
	} {
		advice := analyzer.Advise(nil, analyzer.Question{Alert: typed(title)})
		assert.Equal(t, first, advice.DoFirst[0].Action, title)
		assert.Equal(t, "No similar incidents in memory.", advice.Summary)
	}
}

func TestChangeHintNeedsATellingFile(t *testing.T) {
	after := func(alert incident.Alert, files ...string) incident.Alert {
		alert.Changes = []incident.Change{{Summary: "Tidy", Files: files}}
		return alert
	}
	var m team
	for _, title := range []string{"disk full", "login slow", "certificate expired"} {
		m.had(after(typed(title), "go.sum"))
	}
	m.had(after(stuck, "go.sum", "relay.conf"))
	assert.Empty(t, m.ask(after(stuck, "go.sum")).Hints)

	alert := after(stuck, "go.sum", "relay.conf")
	alert.Changes[0].At = epoch.AddDate(0, 0, 5).Add(-3 * time.Hour)
	assert.Equal(t, []string{`"Tidy" touched relay.conf 3h ago; a change to the same files preceded T-4.`}, m.ask(alert).Hints)
	alert.Changes[0].Routine = []string{"relay.conf"}
	assert.Empty(t, m.ask(alert).Hints)
}

func TestHintsAboutEndings(t *testing.T) {
	var m team
	fixed, healed := m.had(stuck, "+Flush queue"), m.had(stuck)
	fixed.ResolvedAt = fixed.OpenedAt.Add(20 * time.Minute)
	healed.OpenedAt, healed.Resolution = fixed.ResolvedAt.Add(30*time.Minute), incident.SelfHealed
	m.Put(fixed)
	m.Put(healed)
	advice := m.ask(stuck)
	require.Equal(t, []string{
		"It cleared by itself 1 of 2 times (T-2).",
		`"Flush queue" worked, but the alert was back within the hour 1 of 1 times (T-1).`,
	}, advice.Hints)
	assert.Equal(t, 20, advice.MinutesToResolve)
}

func TestOneFreshVerdictDoesNotOverturnARecord(t *testing.T) {
	var m team
	m.hadOften(3, stuck, "+Flush queue")
	m.count += 150
	m.had(stuck, "+Replace relay")
	assert.Equal(t, "Flush queue 3/3; Replace relay 1/1", record(m.ask(stuck).DoFirst))
}

func TestOneLeadInSeveralWordings(t *testing.T) {
	var m team
	for _, action := range []string{"Flush deferred queue on the relay", "Flush deferred queues by hand"} {
		in := m.had(stuck)
		in.Proposed = []incident.Proposal{{Action: action, Worked: true}}
		m.Put(in)
	}
	require.Len(t, m.ask(stuck).Leads, 1)
	assert.Empty(t, m.ask(stuck, "-Flush deferred queues by hand").Leads)
}
