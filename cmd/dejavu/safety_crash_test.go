//go:build unix

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/memory"
)

// The writers also race to create the bank.
func testCrowd(t *testing.T, r *rig) {
	const writers, readers = 32, 4
	history, verdicts := r.history(3), rounds(3, 25)
	written, stop := context.WithCancel(t.Context())
	var writing, reading sync.WaitGroup
	succeeds := func(args ...string) {
		result := r.try(args...)
		assert.Zero(t, result.code, "%q: %s", args, result.stderr)
	}
	for range readers {
		reading.Go(func() {
			for written.Err() == nil {
				succeeds("investigate", "--dry-run", "Disk almost full")
				succeeds("list")
			}
		})
	}
	want := []string{"Drain the standby"}
	for writer := range writers {
		var actions []string
		for i := range verdicts {
			actions = append(actions, fmt.Sprintf("Try plan %d of writer %d", i, writer))
		}
		want = append(want, actions...)
		writing.Go(func() {
			succeeds("import", history)
			for _, action := range actions {
				succeeds("verdict", "--failed", action, "--incident", "T-1")
			}
		})
	}
	writing.Wait()
	stop()
	reading.Wait()

	assert.ElementsMatch(t, want, r.actions("T-1"))
	assert.Contains(t, r.must("doctor"), "in 1 whole hash chain")
}

func testBusyStore(t *testing.T, r *rig) {
	r.must("import", r.history(3))
	const note = "it's \"done\"; 100%\nsee C:\\new"
	var busy run
	require.NoError(t, r.store().Update(t.Context(), &memory.Command{}, func(*memory.Writer) error {
		busy = r.try("verdict", "--worked", "Clear  the 'old' $LOGS", "--note", note, "--incident", "T-2")
		return nil
	}))
	assert.Equal(t, 3, busy.code)
	assert.Contains(t, busy.stderr, "the store is busy")
	assert.Len(t, r.actions("T-2"), 1)

	_, retry, found := strings.Cut(busy.stderr, "retry with: ")
	require.True(t, found, busy.stderr)
	require.Zero(t, r.shell(retry).code, retry)
	assert.Equal(t, []string{"Drain the standby", "Clear the 'old' $LOGS"}, r.actions("T-2"))
	assert.Contains(t, r.must("show", "T-2", "--json"), strconv.Quote(note))
}

// killAtRandom runs a command once undisturbed, to time it, and then kills it at a different moment in each
// round. Before a round it calls prepare, which gives the arguments, and after it verify.
func (r *rig) killAtRandom(rounds int, prepare func(round int) []string, verify func(round int, finished bool)) {
	random := rand.New(rand.NewPCG(1, 2))
	var length time.Duration
	killed := 0
	for round := 0; round <= rounds || killed == 0; round++ {
		args := prepare(round)
		start := time.Now()
		process, wait := r.start("", r.program(), args...)
		if round > 0 {
			// Each round takes its own share of the time, so that few rounds still cover all of it.
			share := (float64(round%rounds) + random.Float64()) / float64(rounds)
			time.AfterFunc(time.Duration(share*float64(length)), func() { _ = process.Kill() }) // it may have ended
		}
		result := wait()
		if result.code == -1 {
			killed++
		} else {
			require.Zero(r.t, result.code, result.stderr)
			length = time.Since(start)
		}
		verify(round, result.code == 0)
	}
	r.t.Logf("killed %d of %d", killed, rounds)
}

func testKilledVerdict(t *testing.T, r *rig) {
	r.must("import", r.history(30))
	action := func(round int) string { return fmt.Sprint("Try plan ", round) }
	var acknowledged []string
	r.killAtRandom(rounds(40, 500), func(round int) []string {
		return []string{"verdict", "--failed", action(round), "--incident", "T-1"}
	}, func(round int, finished bool) {
		stored := r.actions("T-1")
		if finished || slices.Contains(stored, action(round)) { // what was once seen must stay too
			acknowledged = append(acknowledged, action(round))
		}
		require.Equal(t, acknowledged, append([]string(nil), stored[1:]...))
	})
	r.must("doctor")
}

func testKilledImport(t *testing.T, r *rig) {
	size := rounds(5000, 12000) // more than one batch
	history := r.history(size)
	r.killAtRandom(rounds(3, 10), func(int) []string {
		require.NoError(t, os.RemoveAll(r.home))
		return []string{"import", history}
	}, func(_ int, finished bool) {
		if stored := r.incidents(); !finished {
			assert.Contains(t, r.must("import", history), fmt.Sprintf("%d added, 0 updated, %d unchanged", size-stored, stored))
		}
		require.Equal(t, size, r.incidents())
	})
	r.must("doctor")
}

func testKilledReindex(t *testing.T, r *rig) {
	r.must("import", r.history(rounds(500, 5000)))
	want := r.must("export", "--events")
	r.killAtRandom(rounds(6, 20), func(int) []string {
		r.setVersion("index", "0")
		return []string{"list"}
	}, func(int, bool) {
		require.Equal(t, want, r.must("export", "--events"))
	})
	r.must("doctor")
}

func testKilledForget(t *testing.T, r *rig) {
	const size = 200
	r.must("import", r.history(size))
	r.killAtRandom(rounds(8, 100), func(int) []string {
		r.must("note", private, "--incident", "T-1")
		require.NoError(t, r.store().Backup(t.Context()))
		return []string{"forget", "T-1", "--note", "1", "--yes"}
	}, func(_ int, finished bool) {
		switch {
		case strings.Contains(r.must("show", "T-1"), private):
			require.False(t, finished)
			r.must("forget", "T-1", "--note", "1", "--yes")
		case !finished:
			assert.NotContains(t, r.must("doctor", "--repair"), "Rebuilt")
		}
		require.Empty(t, r.holders(private))
		require.Equal(t, size, r.incidents())
	})
	r.must("doctor")
}

func testKilledRepair(t *testing.T, r *rig) {
	const size = 200
	r.must("import", r.history(size))
	spoiled := r.storeBytes()
	clear(spoiled[:2*os.Getpagesize()])
	r.killAtRandom(rounds(6, 50), func(int) []string {
		r.setStoreBytes(spoiled)
		return []string{"doctor", "--repair"}
	}, func(int, bool) {
		r.must("doctor", "--repair")
		require.Equal(t, size, r.incidents())
	})
}
