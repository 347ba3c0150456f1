package patterns_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/seed"
)

// shuffledDemo returns the demo history with its times and its changes dealt out afresh.
func shuffledDemo(seedNumber int) []incident.Incident {
	history, team := seed.History(), newTeam(seedNumber)
	team.Shuffle(len(history), func(i, j int) { history[i].Changes, history[j].Changes = history[j].Changes, history[i].Changes })
	for i := range history {
		took := history[i].Duration()
		history[i].OpenedAt = team.anytime(18)
		history[i].ResolvedAt = history[i].OpenedAt.Add(took)
	}
	return history
}

// alarms returns what a digest of the history would raise.
func alarms(history []incident.Incident) map[string]bool {
	h := read(history)
	found := h.Patterns()
	raised := map[string]bool{"pattern": len(found.Found) > 0, "rule": len(found.Rules()) > 0, "stale fix": len(h.Operations(monday).Stale) > 0}
	for _, chart := range h.Health(nil).Charts {
		raised[string(chart.Measure)] = slices.ContainsFunc(chart.Points, func(p patterns.Point) bool { return p.Signal })
		raised["shift"] = raised["shift"] || chart.Shift != nil
	}
	return raised
}

// With -v this prints the rates of false alarms in docs/digest.md, which takes DEJAVU_SOAK=1.
func TestHistoryWithoutNewsRaisesNextToNothing(t *testing.T) {
	runs := 60
	if os.Getenv("DEJAVU_SOAK") != "" {
		runs = 1000
	}
	for name, simulate := range map[string]func(int) []incident.Incident{
		"shuffled demo": shuffledDemo,
		"small":         func(seed int) []incident.Incident { return newTeam(seed).steady(26, 3, false).history },
		"steady":        func(seed int) []incident.Incident { return newTeam(seed).steady(52, 10, false).history },
		"rough":         func(seed int) []incident.Incident { return newTeam(seed).steady(104, 5, true).history },
	} {
		raised := map[string]int{}
		for seed := range runs {
			for alarm, yes := range alarms(simulate(seed)) {
				if yes {
					raised[alarm]++
				}
			}
		}
		t.Logf("%s, of %d histories: %v", name, runs, raised)
		for alarm, count := range raised {
			assert.LessOrEqual(t, count, runs/20, "%s: %s", name, alarm)
		}
	}
}
