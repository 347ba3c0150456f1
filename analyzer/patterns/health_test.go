package patterns_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
)

const counts, minutes, firstTry = 0, 1, 2

func signals(history []incident.Incident, chart int) (raised []patterns.Point) {
	for _, p := range read(history).Health(nil).Charts[chart].Points {
		if p.Signal {
			raised = append(raised, p)
		}
	}
	return raised
}

func TestAPlantedSpikeIsFlagged(t *testing.T) {
	for name, tt := range map[string]struct {
		weeks  []int
		spread time.Duration
	}{
		"in the last week":   {[]int{29}, 6 * day},
		"long ago":           {[]int{9}, day},
		"across two periods": {[]int{14, 15}, 7 * day},
	} {
		const runs = 100
		flagged := 0
		for seed := range runs {
			team := newTeam(seed).steady(30, 4, false)
			for _, w := range tt.weeks {
				for range 20 {
					team.add(team.IntN(8), monday.Add(time.Duration(w)*week+time.Duration(team.Float64()*float64(tt.spread))))
				}
			}
			if raised := signals(team.history, counts); len(raised) > 0 {
				flagged++
				assert.Greater(t, raised[0].Value, raised[0].Upper)
				assert.NotEmpty(t, raised[0].Evidence)
			}
		}
		t.Logf("%s: flagged in %d of %d", name, flagged, runs)
		assert.GreaterOrEqual(t, flagged, 85, name)
	}
}

func TestABadWeekShowsInItsOwnChart(t *testing.T) {
	team := newTeam(1).steady(30, 12, false)
	for i, in := range team.history {
		if in.OpenedAt.After(monday.Add(29 * week)) {
			team.history[i].ResolvedAt = in.OpenedAt.Add(6 * in.Duration())
			in.Actions[0].Worked = false
		}
	}
	assert.Empty(t, signals(team.history, counts))
	assert.Len(t, signals(team.history, minutes), 1)
	assert.Len(t, signals(team.history, firstTry), 1)
}

func TestALastingRiseIsAShift(t *testing.T) {
	team := newTeam(1).steady(52, 4, false)
	for range 13 * 5 {
		team.add(team.IntN(8), team.anytime(13).Add(39*week))
	}
	shift := read(team.history).Health(nil).Charts[counts].Shift
	require.NotNil(t, shift)
	assert.InDelta(t, 4, shift.Before, 1)
	assert.InDelta(t, 9, shift.After, 1.5)
}

func TestTooLittleIsSaidAndNotCharted(t *testing.T) {
	for want, history := range map[string][]incident.Incident{
		"needs 20 incidents, has 0":            {{Title: "No date"}},
		"needs 20 incidents, has 3":            tries("Flush queue", "+++", monday),
		"needs incidents from 8 weeks or more": newTeam(1).steady(3, 20, false).history,
	} {
		charts := read(history).Health(nil).Charts
		assert.Equal(t, want, charts[counts].TooLittle)
		for _, chart := range charts {
			assert.NotEmpty(t, chart.TooLittle)
			assert.Empty(t, chart.Points)
		}
	}
}

func TestAClockworkHistoryRaisesNothing(t *testing.T) {
	var history []incident.Incident
	for w := range 30 {
		history = append(history, tries("Flush queue", "+", monday.Add(time.Duration(w)*week))...)
		history[w].ID, history[w].ResolvedAt = "", history[w].OpenedAt.Add(time.Hour)
	}
	for i, chart := range read(history).Health(nil).Charts {
		assert.NotEmpty(t, chart.Points)
		assert.Empty(t, signals(history, i))
		assert.Nil(t, chart.Shift)
	}
}

func TestAdoption(t *testing.T) {
	offers := []incident.Offer{{Number: 1}}
	health := read([]incident.Incident{
		{ID: "followed", Offers: offers, Actions: []incident.Verdict{{Action: "Restart", Worked: true, Suggested: 1}}},
		{ID: "followed in vain", Offers: offers, Actions: []incident.Verdict{{Action: "Restart", Suggested: 1}, {Action: "Fail over", Worked: true}}},
		{ID: "ignored", Offers: offers, Actions: []incident.Verdict{{Action: "Fail over", Worked: true}}},
		{ID: "silent", Offers: offers},
		{ID: "healed", Resolution: incident.SelfHealed},
	}).Health([]incident.Fact{{Steps: []incident.ConfidenceStep{{Used: true}, {}, {}}}})

	assert.Equal(t, patterns.Share{Count: 4, Of: 5}, health.Verdicts)
	assert.Equal(t, patterns.Share{Count: 2, Of: 3}, health.Adopted)
	assert.Equal(t, patterns.Share{Count: 1, Of: 2}, health.AdoptedWorked)
	assert.Equal(t, patterns.Share{Count: 1, Of: 3}, health.FactsUsed)
}
