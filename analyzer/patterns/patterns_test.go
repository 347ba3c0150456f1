package patterns_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/seed"
)

func read(history []incident.Incident) *patterns.History {
	return patterns.New(history, patterns.Options{})
}

func texts(h *patterns.History) []string {
	var found []string
	for _, p := range h.Patterns().Found {
		found = append(found, p.Text)
	}
	return found
}

func TestTheDemoHasItsTwoPatterns(t *testing.T) {
	found := read(seed.History()).Patterns()

	require.Len(t, found.Found, 2)
	assert.Equal(t, "8 of 10 attack incidents began on a Tuesday evening", found.Found[0].Text)
	assert.Equal(t, "3 of 4 \"DBPoolExhausted\" incidents followed a change to db/pool.py", found.Found[1].Text)
	assert.Equal(t, []string{"INC-0020", "INC-0009", "INC-0004"}, found.Found[1].IDs)

	rules := found.Rules()
	require.Len(t, rules, 1, "three incidents make a pattern, but not a rule")
	assert.Equal(t, []incident.Tag{{Name: "label:type", Value: "attack"}}, rules[0].When)
	assert.Len(t, rules[0].Evidence, 8)
}

func TestTimesAreToldInTheZone(t *testing.T) {
	h := patterns.New(seed.History(), patterns.Options{Zone: time.FixedZone("east", 6*60*60)})
	assert.Contains(t, texts(h), "8 of 10 attack incidents began on a Wednesday night")
}

func TestPlantedPatternsAreFoundAndNothingElse(t *testing.T) {
	const planted, weeks = 20, 40
	for _, tt := range []struct {
		want  string
		plant func(in *incident.Incident, i int)
	}{
		{`^20 of 20 \"AlertU\" incidents began on a Thursday$`, func(in *incident.Incident, i int) {
			in.OpenedAt = monday.Add(time.Duration(i)*week + 3*day + time.Duration(i*5%24)*time.Hour + time.Minute)
		}},
		{`^20 of 20 \"AlertU\" incidents began at night$`, func(in *incident.Incident, i int) {
			in.OpenedAt = monday.Add(time.Duration(i)*8*day + 3*time.Hour)
		}},
		{`^20 of 20 \"AlertU\" incidents began on a Friday afternoon$`, func(in *incident.Incident, i int) {
			in.OpenedAt = monday.Add(time.Duration(i)*week + 4*day + 15*time.Hour)
		}},
		{`^20 of 20 \"AlertU\" incidents had region=eu$`, func(in *incident.Incident, _ int) { in.Labels["region"] = "eu" }},
		{`^20 of 20 \"AlertU\" incidents followed a change to etc/limits.conf$`, func(in *incident.Incident, _ int) {
			in.Changes = []incident.Change{{Ref: in.ID, Files: []string{"etc/limits.conf"}}}
		}},
		{`^\"Restart workers\" failed in 20 of 20 \"AlertU\" incidents$`, func(in *incident.Incident, _ int) { in.Actions[0].Worked = false }},
	} {
		t.Run(tt.want, func(t *testing.T) {
			team := newTeam(1).steady(weeks, 4, false)
			for i := range planted {
				tt.plant(team.add(20, team.anytime(weeks)), i)
			}
			found := texts(read(team.history))
			require.Len(t, found, 1)
			assert.Regexp(t, tt.want, found[0])
		})
	}
}

func TestAThirdTagReplacesThePairThatItExplains(t *testing.T) {
	team := newTeam(2).steady(100, 8, false)
	for _, in := range team.history {
		if in.Service == "svc-a" && in.Labels["tier"] == "paid" {
			in.Actions[0].Worked = false
		}
	}
	found := texts(read(team.history))
	require.Len(t, found, 1)
	assert.Regexp(t, `^\"Restart workers\" failed in \d+ of \d+ incidents on svc-a with tier=paid$`, found[0])
}

func TestWhatIsNoEvidence(t *testing.T) {
	tuesday := func(i int) time.Time { return monday.Add(time.Duration(i)*week + day + 20*time.Hour) }
	for name, plant := range map[string]func(t *team, i int){
		"a burst on one day":    func(t *team, i int) { t.add(20, tuesday(3).Add(time.Duration(i)*time.Minute)) },
		"unattended look-ups":   func(t *team, i int) { t.add(20, tuesday(i)).Unattended = true },
		"dates without an hour": func(t *team, i int) { t.add(20, monday.Add(time.Duration(i)*8*day)) },
		"duplicates": func(t *team, i int) {
			t.add(20, tuesday(i)).Links = []incident.Link{{To: t.history[0].ImportKey(), Relation: incident.Duplicate}}
		},
		"one change before many": func(t *team, _ int) {
			t.add(20, t.anytime(30)).Changes = []incident.Change{{Ref: "1a2b3c", Files: []string{"etc/limits.conf"}}}
		},
		"a file that always changes": func(t *team, i int) {
			t.add(20, t.anytime(30)).Changes = []incident.Change{{Ref: fmt.Sprint(i), Files: []string{"go.sum"}, Routine: []string{"go.sum"}}}
		},
	} {
		team := newTeam(3).steady(30, 4, false)
		for i := range 20 {
			plant(team, i)
		}
		assert.Empty(t, texts(read(team.history)), name)
	}
}

func TestAHabitOfAllIncidentsIsSaidOnce(t *testing.T) {
	team := newTeam(4)
	for i := range 200 {
		team.add(team.IntN(8), monday.Add(time.Duration(i)*day+14*time.Hour))
	}
	h := read(team.history)
	assert.Equal(t, []string{"200 of 200 incidents began in the afternoon"}, texts(h))
	assert.Empty(t, h.Patterns().Rules())
}

func TestTheOrderOfIncidentsDoesNotMatter(t *testing.T) {
	history := seed.History()
	slices.Reverse(history)
	a, b := read(seed.History()), read(history)
	assert.Equal(t, a.Patterns(), b.Patterns())
	assert.Equal(t, a.Operations(monday), b.Operations(monday))
	assert.Equal(t, a.Health(nil), b.Health(nil))
}

func TestARuleKeepsItsKeyAsItsCountsGrow(t *testing.T) {
	history := seed.History()
	before := read(history).Patterns().Rules()[0]
	again := history[1]
	again.ID, again.OpenedAt = "INC-0099", again.OpenedAt.Add(18*week)
	after := read(append(history, again)).Patterns().Rules()[0]

	assert.Equal(t, before.Key, after.Key)
	assert.NotEqual(t, before.Text, after.Text)
}

func TestApplies(t *testing.T) {
	tag := func(name, value string) []incident.Tag { return []incident.Tag{{Name: name, Value: value}} }
	alert := incident.Alert{
		Title: "Logins fail", Service: "Auth Service", Labels: map[string]string{"region": "eu"},
		Changes: []incident.Change{{Files: []string{"auth/keys.yaml"}}},
	}
	for i, tt := range []struct {
		when        []incident.Tag
		alike, want bool
	}{
		{nil, true, false},
		{tag("service", "auth-service"), false, true},
		{tag("service", "search"), true, false},
		{tag("label:region", "eu"), false, true},
		{tag("label:region", "us"), true, false},
		{tag("label:type", "attack"), false, false},
		{tag("label:type", "attack"), true, true},
		{tag("kind", "Disk full"), false, false},
		{tag("kind", "Failed logins"), true, true},
		{tag("changed", "auth/keys.yaml"), false, true},
		{tag("weekday", "workday"), false, true},
		{append(tag("weekday", "Monday"), tag("time", "evening")...), true, false},
		{tag("from a later release", "x"), true, false},
	} {
		assert.Equal(t, tt.want, patterns.Applies(tt.when, alert, tt.alike, monday), "case %d: %v", i, tt.when)
	}
}

func BenchmarkAWholeDigest(b *testing.B) {
	history := newTeam(1).steady(250, 400, false).history
	for b.Loop() {
		h := read(history)
		h.Operations(monday)
		h.Patterns()
		h.Health(nil)
		h.Merges()
	}
}
