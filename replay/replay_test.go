package replay_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
	"dejavu/replay"
	"dejavu/seed"
)

func matched(advice analyzer.Advice) []string {
	var ids []string
	for _, match := range advice.Matches {
		ids = append(ids, match.ID)
	}
	slices.Sort(ids)
	return ids
}

// counted spells each suggestion with how often it worked.
func counted(suggestions []analyzer.Suggestion) []string {
	var lines []string
	for _, s := range suggestions {
		if s.Generic {
			lines = append(lines, s.Action+" generic")
		} else {
			lines = append(lines, fmt.Sprintf("%s %d/%d", s.Action, s.Worked, s.Tried))
		}
	}
	return lines
}

func TestTheCheckoutReplay(t *testing.T) {
	const change = `"Tidy db config" touched db/pool.py 3h ago; a change to the same files preceded INC-0004`
	history, q := replay.Of(seed.History()), scenario(t, "checkout_500s")
	whole, _ := history.Window(replay.All)
	failing, ok := replay.FindFailingFix(whole, q)
	require.True(t, ok)
	assert.Equal(t, "Restart connection pool", failing.Action)

	for _, want := range []struct {
		window                         int
		matched, doFirst, avoid, hints []string
		summary                        string
		recommends, warns              bool
	}{{
		window:  0,
		doFirst: []string{"Restart connection pool generic", "Restart service generic", "Increase pool size generic"},
		hints:   []string{}, summary: "No similar incidents in memory.", recommends: true,
	}, {
		window: 5, matched: []string{"INC-0004"},
		doFirst: []string{"Roll back pool config 1/1"}, avoid: []string{"Restart connection pool 0/1"},
		hints: []string{change + "."}, warns: true,
		summary: `Seen 1 similar incident. "Roll back pool config" worked 1/1. "Restart connection pool" failed 1/1.`,
	}, {
		window: 20, matched: []string{"INC-0004", "INC-0009", "INC-0014", "INC-0020"},
		doFirst: []string{"Roll back pool config 3/4", "Patch connection leak 1/1"}, avoid: []string{"Restart connection pool 0/4"},
		hints: []string{change + ", INC-0009, INC-0020."}, warns: true,
		summary: `Seen 4 similar incidents. "Roll back pool config" worked 3/4. "Restart connection pool" failed 4/4.`,
	}} {
		t.Run(fmt.Sprint(want.window), func(t *testing.T) {
			advice := history.Replay(q, want.window)[0].Advice
			assert.Equal(t, want.matched, matched(advice))
			assert.Equal(t, want.doFirst, counted(advice.DoFirst))
			assert.Equal(t, want.avoid, counted(advice.Avoid))
			assert.Equal(t, want.hints, advice.Hints)
			assert.Equal(t, want.summary, advice.Summary)
			assert.Equal(t, want.recommends, failing.IsFirstIn(advice))
			assert.Equal(t, want.warns, failing.IsAvoidedIn(advice))
		})
	}
}

func TestEveryScenario(t *testing.T) {
	wants := map[string]struct {
		matches        int
		first, failing string
	}{
		"checkout_500s":       {4, "Roll back pool config 3/4", "Restart connection pool 0/4"},
		"credential_stuffing": {4, "Block ASN at WAF 3/4", "Per-IP rate limit 0/3"},
		"consumer_lag":        {4, "Scale up consumers 3/4", "Restart consumers 0/2"},
		"replica_lag":         {4, "Cancel long-running query 1/1", ""},
		"disk_full":           {3, "Drop inactive replication slot 2/2", "Delete old log files 0/2"},
		"dns_failure":         {0, "Query each resolver directly generic", ""},
	}
	history := replay.Of(seed.History())
	whole, _ := history.Window(replay.All)
	for _, s := range seed.Scenarios() {
		t.Run(s.Name, func(t *testing.T) {
			want, q := wants[s.Name], scenario(t, s.Name)
			frames := history.Replay(q, 0, 32)
			assert.Equal(t, analyzer.Advise(nil, q), frames[0].Advice)
			assert.Equal(t, want.matches, frames[1].Advice.MatchCount)
			assert.Equal(t, want.first, counted(frames[1].Advice.DoFirst)[0])
			failing, ok := replay.FindFailingFix(whole, q)
			if assert.Equal(t, want.failing != "", ok) && ok {
				assert.Equal(t, []string{want.failing}, counted([]analyzer.Suggestion{failing.Suggestion}))
			}
		})
	}
}

func TestWhatAWindowHolds(t *testing.T) {
	const title = "Disk full on builder"
	slow := resolved(1, title, worked("Prune images"))
	slow.ResolvedAt = hour(5)
	lookup := incident.Incident{ID: "L", Title: title, OpenedAt: hour(0), Unattended: true}
	undated := func(id string) incident.Incident { return incident.Incident{ID: id, Title: title} }

	for name, tc := range map[string]struct {
		history []incident.Incident
		size    int
		matched []string
		until   time.Time
		fixed   bool
	}{
		"an empty history":          {nil, 5, nil, time.Time{}, false},
		"a fix that came too late":  {[]incident.Incident{slow, resolved(2, title)}, 1, []string{"T-1"}, hour(2), false},
		"a fix that came in time":   {[]incident.Incident{resolved(6, title), slow}, 1, []string{"T-1"}, hour(6), true},
		"the last window knows all": {[]incident.Incident{slow, resolved(2, title)}, 2, []string{"T-1", "T-2"}, time.Time{}, true},
		"past the end":              {[]incident.Incident{slow}, 99, []string{"T-1"}, time.Time{}, true},
		"a look-up takes no place":  {[]incident.Incident{lookup, slow, resolved(6, title)}, 1, []string{"T-1"}, hour(6), true},
		"undated, by id":            {[]incident.Incident{undated("10"), undated("9"), undated("8")}, 2, []string{"8", "9"}, time.Time{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			frame := replay.Of(tc.history).Replay(ask(title), tc.size)[0]
			assert.Equal(t, tc.matched, matched(frame.Advice))
			assert.Len(t, tc.matched, frame.Window)
			assert.Equal(t, tc.until, frame.Until)
			assert.Equal(t, tc.fixed, !frame.Advice.DoFirst[0].Generic)
		})
	}
}

func TestReadStopsOnceItHasEnough(t *testing.T) {
	var incidents []incident.Incident
	for n := range 600 {
		incidents = append(incidents, resolved(n, "Disk full on builder", worked("Prune images")))
	}
	store := newBank(t, imported(incidents...))
	all, q := read(t, store), ask("Disk full on builder")
	require.Equal(t, 600, all.Size())
	for _, size := range []int{0, 20, 255, 256, 257} {
		part, err := replay.Read(t.Context(), store, size)
		require.NoError(t, err)
		assert.Less(t, part.Size(), 600)
		assert.Equal(t, all.Replay(q, size), part.Replay(q, size))
	}
}

func TestCommonestAlert(t *testing.T) {
	newest := resolved(3, "Disk full on builder")
	newest.Service, newest.Changes = "ci", []incident.Change{{Summary: "Cache more layers"}}
	store := newBank(t)
	find := func() (alert incident.Alert, ok bool) {
		require.NoError(t, store.View(t.Context(), func(r *memory.Reader) error {
			alert, ok = replay.CommonestAlert(r)
			return nil
		}))
		return alert, ok
	}
	_, ok := find()
	assert.False(t, ok)

	record(t, store, imported(resolved(1, "Disk full on builder"), newest, resolved(4, "Certificate expired")))
	alert, ok := find()
	assert.True(t, ok)
	assert.Equal(t, incident.Alert{Title: "Disk full on builder", Service: "ci", Status: incident.Firing}, alert)
}
