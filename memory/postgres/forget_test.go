package postgres_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/memory"
)

func TestForget(t *testing.T) {
	withTeams(t, map[string]func(*testing.T, *team){
		"reaches everyone":           forgetReachesEveryone,
		"one note, in either order":  forgetOneNote,
		"beats a push that races it": forgetBeatsARacingPush,
	})
}

func forgetReachesEveryone(t *testing.T, tm *team) {
	a, b, offline := tm.replica(), tm.replica(), tm.replica()
	key := a.open("customer 4711 leaked")
	a.open("disk full")
	tm.converge(a, b, offline)
	require.True(t, tm.holds("4711 leaked"))

	offline.note(key, "more on 4711 leaked")
	b.write(func(w *memory.Writer) { w.Forget(key) })
	b.sync()
	assert.False(t, tm.holds("4711 leaked"))
	offline.sync()
	assert.False(t, tm.holds("4711 leaked"), "text that comes after the tombstone")

	tm.converge(a, b, offline, tm.replica())
	assert.NotContains(t, fmt.Sprint(a.state()), "4711 leaked")
	assert.Len(t, a.incidents(), 1)
}

func forgetOneNote(t *testing.T, tm *team) {
	for _, tombstoneFirst := range []bool{false, true} {
		a := tm.replica()
		key := a.open("disk full")
		a.note(key, "the door code is private")
		a.note(key, "the volume was resized")
		text, note := tm.given(a.events()...), a.incidents()[0].Notes[0]
		a.write(func(w *memory.Writer) { w.ForgetNote(key, note) })
		tombstone, late := tm.given(a.events()[3:]...), tm.replica()

		order := []*replica{text, tombstone, late}
		if tombstoneFirst {
			order = []*replica{tombstone, text, late}
		}
		for _, r := range order {
			r.bank = fmt.Sprint(tombstoneFirst)
			r.sync()
		}
		assert.False(t, tm.holds("door code"))
		assert.Equal(t, a.state(), late.state())
		assert.Len(t, late.incidents()[0].Notes, 1)
	}
}

// A trigger holds each push open before it commits, so that the two would miss each other if they could.
func forgetBeatsARacingPush(t *testing.T, tm *team) {
	writer, forgetter := tm.replica(), tm.replica()
	key := writer.open("disk full")
	tm.converge(writer, forgetter)
	tm.sql(`create function dawdle() returns trigger language plpgsql as $$ begin perform pg_sleep(0.2); return null; end $$;
		create trigger dawdle after insert on dejavu.events execute function dawdle()`)

	writer.note(key, "the door code is private")
	forgetter.write(func(w *memory.Writer) { w.Forget(key) })
	var syncing sync.WaitGroup
	for _, r := range []*replica{writer, forgetter} {
		syncing.Go(func() {
			report, err := r.trySync()
			assert.Equal(t, 1, report.Pushed)
			assert.NoError(t, err)
		})
	}
	syncing.Wait()
	assert.False(t, tm.holds("door code"))
}
