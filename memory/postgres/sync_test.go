package postgres_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
	"dejavu/memory"
	"dejavu/memory/postgres"
	"dejavu/memory/postgres/pgtest"
)

func TestSync(t *testing.T) {
	withTeams(t, map[string]func(*testing.T, *team){
		"only what is lacking travels":   onlyWhatIsLackingTravels,
		"any order with cuts converges":  anyOrderWithCutsConverges,
		"a cut transfer resumes":         aCutTransferResumes,
		"large events go in parts":       largeEventsGoInParts,
		"one alert is one incident":      oneAlertIsOneIncident,
		"banks stay apart":               banksStayApart,
		"everyone syncs at once":         everyoneSyncsAtOnce,
		"a copied store":                 aCopiedStore,
		"a store restored in place":      aStoreRestoredInPlace,
		"a store restored and unwritten": aStoreRestoredAndUnwritten,
		"a restored server is refilled":  aRestoredServerIsRefilled,
		"a gap is reported and closes":   aGapIsReportedAndCloses,
	})
}

func onlyWhatIsLackingTravels(t *testing.T, tm *team) {
	a, b := tm.replica(), tm.replica()
	assert.Zero(t, b.sync())
	assert.False(t, b.Exists(), "nothing to store")
	a.load(1000)
	assert.Equal(t, postgres.Report{Pushed: 1000}, a.sync())
	tm.remote.Batch = 300
	assert.Equal(t, postgres.Report{Pulled: 1000}, b.sync())

	a.open("disk full")
	b.open("certificate expired")
	for _, step := range []struct {
		*replica
		want postgres.Report
	}{{a, postgres.Report{Pushed: 1}}, {b, postgres.Report{Pushed: 1, Pulled: 1}}, {a, postgres.Report{Pulled: 1}}, {b, postgres.Report{}}} {
		before := tm.Carried()
		assert.Equal(t, step.want, step.sync())
		assert.Less(t, tm.Carried()-before, int64(10_000), "not even the hashes of the rest")
	}
	assert.Equal(t, a.state(), b.state())
}

func anyOrderWithCutsConverges(t *testing.T, tm *team) {
	random := rand.New(rand.NewPCG(1, 2))
	replicas := []*replica{tm.replica(), tm.replica(), tm.replica()}
	cuts := 0
	for step := range 150 {
		r := replicas[random.IntN(len(replicas))]
		known := r.incidents()
		slices.SortFunc(known, func(a, b incident.Incident) int { return strings.Compare(a.Title, b.Title) })
		switch dice := random.IntN(20); {
		case dice < 4 || len(known) == 0:
			r.open(fmt.Sprint("alert ", step))
		case dice < 9:
			r.note(known[random.IntN(len(known))].Key, fmt.Sprint("note ", step))
		case dice < 12:
			verdict := incident.Verdict{Action: "Restart", Worked: step%2 == 0}
			r.write(func(w *memory.Writer) { w.Verdict(known[random.IntN(len(known))].Key, verdict) })
		case dice < 13:
			r.write(func(w *memory.Writer) { w.Forget(known[random.IntN(len(known))].Key) })
		default:
			tm.CutAfter(random.Int64N(12_000))
			if _, err := r.trySync(); err != nil {
				cuts++
			}
			tm.Mend()
		}
	}
	require.Greater(t, cuts, 10)

	written := map[memory.Hash]bool{}
	for _, r := range replicas {
		for _, event := range r.events() {
			written[event.Hash()] = true
		}
	}
	tm.converge(append(replicas, tm.replica())...)
	assert.Len(t, replicas[0].events(), len(written))
}

func aCutTransferResumes(t *testing.T, tm *team) {
	const count = 9000 // more than two batches
	a, b := tm.replica(), tm.replica()
	a.load(count)
	for _, r := range []*replica{a, b} {
		tm.CutAfter(3_000_000)
		first, err := r.trySync()
		require.ErrorContains(t, err, "the connection was lost")
		tm.Mend()
		second := r.sync()
		assert.Positive(t, first.Pushed+first.Pulled)
		assert.Equal(t, count, first.Pushed+first.Pulled+second.Pushed+second.Pulled)
		assert.Empty(t, second.Gaps)
	}
	assert.Equal(t, a.events(), b.events())
}

func largeEventsGoInParts(t *testing.T, tm *team) {
	payload := make([]byte, 3<<20)
	event := memory.Event{
		Origin: incident.NewKey(), Author: "not \x00 text \xff", Type: "from.a.later.release", Subject: incident.NewKey(),
		PayloadHash: sha256.Sum256(payload), Payload: payload,
	}
	var events []memory.Event
	for range 5 {
		event.Seq++
		events = append(events, event)
		event.Previous = event.Hash()
	}
	b := tm.replica()
	assert.Equal(t, postgres.Report{Pushed: 5}, tm.given(events...).sync())
	assert.Equal(t, postgres.Report{Pulled: 5}, b.sync())
	assert.Equal(t, events, b.events())
}

func oneAlertIsOneIncident(t *testing.T, tm *team) {
	page := incident.Episode{Identity: "DiskFull db-1", Start: time.Date(2026, 3, 1, 3, 0, 0, 0, time.UTC)}
	a, b := tm.replica(), tm.replica()
	for r, verdict := range map[*replica]incident.Verdict{a: {Action: "Restart"}, b: {Action: "Grow the volume", Worked: true}} {
		key := r.open("disk full", page)
		r.write(func(w *memory.Writer) { w.Verdict(key, verdict) })
	}
	tm.converge(a, b)
	require.Len(t, a.incidents(), 1)
	assert.Len(t, a.incidents()[0].Actions, 2)
}

func banksStayApart(t *testing.T, tm *team) {
	a := tm.replica()
	key := a.open("disk full")
	copied, stranger := tm.given(a.events()...), tm.replica()
	copied.bank, stranger.bank = "payments", "search"
	a.sync()
	assert.Equal(t, postgres.Report{Pushed: 1}, copied.sync())
	a.write(func(w *memory.Writer) { w.Forget(key) })
	a.sync()

	assert.Zero(t, stranger.sync())
	newcomer := tm.replica()
	newcomer.bank = "payments"
	tm.converge(copied, newcomer)
	assert.Len(t, newcomer.incidents(), 1, "forgetting stays within its bank")
}

// The schema does not exist yet, all bring some of the same events, and the database prefers strict isolation.
func everyoneSyncsAtOnce(t *testing.T, tm *team) {
	tm.sql(`do $$ begin execute format('alter database %I set default_transaction_isolation = serializable', current_database()); end $$`)
	first := tm.replica()
	first.load(200)
	var replicas []*replica
	for range 6 {
		r := tm.given(first.events()...)
		r.load(20)
		replicas = append(replicas, r)
	}
	var syncing sync.WaitGroup
	for _, r := range slices.Concat(replicas, replicas) {
		syncing.Go(func() {
			_, err := r.trySync()
			assert.NoError(t, err)
		})
	}
	syncing.Wait()

	var stored, counted int
	tm.sql(`select (select count(*) from dejavu.events), (select sum(events) from dejavu.heads)`, &stored, &counted)
	assert.Equal(t, []int{320, 320}, []int{stored, counted})
	tm.converge(replicas...)
}

func aCopiedStore(t *testing.T, tm *team) {
	a, b := tm.replica(), tm.replica()
	key := a.open("disk full")
	a.snapshot()(b)
	a.note(key, "from the original")
	b.note(key, "from the copy")
	assert.Equal(t, postgres.Report{Pushed: 2}, a.sync())
	assert.Equal(t, postgres.Report{Pushed: 1, Pulled: 1}, b.sync(), "the copy took a new origin")
	tm.converge(a, b)
	assert.Len(t, a.incidents()[0].Notes, 2)
}

// Written over the same file, a backup goes on with its origin and forks the chain.
func aStoreRestoredInPlace(t *testing.T, tm *team) {
	for _, branches := range [][2]int{{3, 1}, {2, 2}, {1, 3}} {
		a, b, late := tm.replica(), tm.replica(), tm.replica()
		for _, r := range []*replica{a, b, late} {
			r.bank = fmt.Sprint(branches)
		}
		key := a.open("disk full")
		restore := a.snapshot()
		for i := range branches[0] {
			a.note(key, fmt.Sprint("before the restore ", i))
		}
		tm.converge(a, b)
		restore(a)
		for i := range branches[1] {
			a.note(key, fmt.Sprint("after the restore ", i))
		}

		fork := []postgres.Place{{Origin: a.events()[0].Origin, Seq: 2}}
		assert.Equal(t, postgres.Report{Pushed: branches[1], Pulled: branches[0], Forks: fork}, a.sync())
		assert.Equal(t, postgres.Report{Pulled: branches[1], Forks: fork}, b.sync())
		assert.Equal(t, postgres.Report{Pulled: 5, Forks: fork}, late.sync())
		a.note(key, "afterwards")
		assert.Equal(t, postgres.Report{Pushed: 1}, a.sync(), "a fork is told once")
		tm.converge(a, b, late)
		assert.Len(t, late.incidents()[0].Notes, 5)
	}
}

func aStoreRestoredAndUnwritten(t *testing.T, tm *team) {
	a := tm.replica()
	key := a.open("disk full")
	restore := a.snapshot()
	a.note(key, "lost with the disk")
	a.sync()
	restore(a)
	assert.Equal(t, postgres.Report{Pulled: 1}, a.sync())
	a.note(key, "afterwards")
	assert.Equal(t, postgres.Report{Pushed: 1}, a.sync())
}

func aRestoredServerIsRefilled(t *testing.T, tm *team) {
	a, b := tm.replica(), tm.replica()
	secret := a.open("the launch codes")
	a.sync()
	tm.sql(`create table old_events as table dejavu.events; create table old_heads as table dejavu.heads`)
	a.write(func(w *memory.Writer) { w.Forget(secret) })
	a.load(5)
	tm.converge(a, b)

	tm.sql(`truncate dejavu.events, dejavu.heads, dejavu.tombstones;
		insert into dejavu.events table old_events; insert into dejavu.heads table old_heads`)
	require.True(t, tm.holds("launch codes"))
	assert.Equal(t, postgres.Report{Pushed: 6}, b.sync(), "any replica can do it")
	assert.False(t, tm.holds("launch codes"))

	tm.sql(`drop schema dejavu cascade`)
	assert.Equal(t, postgres.Report{Pushed: 7}, b.sync())
	tm.converge(a, b, tm.replica())
}

func aGapIsReportedAndCloses(t *testing.T, tm *team) {
	whole := tm.replica()
	whole.load(6)
	events := whole.events()
	salvaged, b := tm.given(slices.Concat(events[:2], events[4:])...), tm.replica()
	salvaged.sync()
	assert.Equal(t, postgres.Report{Pulled: 4, Gaps: []postgres.Place{{Origin: events[0].Origin, Seq: 5}}}, b.sync())
	assert.Equal(t, postgres.Report{Pushed: 2}, whole.sync())
	assert.Equal(t, postgres.Report{Pulled: 2}, b.sync())
	tm.converge(whole, salvaged, b)
}

func BenchmarkSync(b *testing.B) {
	const count = 10_000
	tm := newTeam(b, pgtest.Start(b))
	full := tm.replica()
	full.load(count)
	b.Run("push", func(b *testing.B) {
		for b.Loop() {
			full.bank = incident.NewKey().Short()
			require.Equal(b, count, full.sync().Pushed)
		}
	})
	full.sync()
	b.Run("pull", func(b *testing.B) {
		for b.Loop() {
			newcomer := tm.replica()
			newcomer.bank = full.bank
			require.Equal(b, count, newcomer.sync().Pulled)
		}
	})
	b.Run("nothing new", func(b *testing.B) {
		for b.Loop() {
			require.Zero(b, full.sync())
		}
	})
}
