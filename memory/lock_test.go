package memory

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestUpkeepBesideWritersLosesNothing(t *testing.T) {
	const writers, rounds = 8, 6
	b := newBank(t)
	b.Wait = time.Minute
	var writing, tending sync.WaitGroup
	done, stop := context.WithCancel(t.Context())
	check := func(ctx context.Context) error {
		health, err := b.Check(ctx)
		assert.False(t, health.Damaged(), health.Problems)
		return err
	}
	view := func(ctx context.Context) error { return b.View(ctx, func(r *Reader) error { r.Facts(); return nil }) }
	for _, job := range []func(context.Context) error{b.Backup, b.Scrub, check, view} {
		tending.Go(func() {
			for ; done.Err() == nil; time.Sleep(time.Millisecond) {
				assert.NoError(t, job(t.Context()))
			}
		})
	}
	for writer := range writers {
		writing.Go(func() {
			for round := range rounds {
				doomed := key(fmt.Sprint(writer, round))
				for _, write := range []func(*Writer){
					func(w *Writer) {
						w.AddFact(incident.NewKey(), NewFact{Text: "kept"})
						w.AddFact(doomed, NewFact{Text: private})
					},
					func(w *Writer) { w.Forget(doomed) },
				} {
					assert.NoError(t, b.Update(t.Context(), &Command{}, func(w *Writer) error { write(w); return nil }))
				}
			}
		})
	}
	writing.Wait()
	stop()
	tending.Wait()

	assert.Len(t, read(b, (*Reader).Facts), writers*rounds)
	if read(b, (*Reader).NeedsScrub) {
		require.NoError(t, b.Scrub(t.Context()))
	}
	assert.Empty(t, b.holders(private))
}

func TestWaitingEndsAtTheDeadlineOrOnAnInterrupt(t *testing.T) {
	b := usedBank(t)
	impatient := New(b.dir, Options{Wait: 20 * time.Millisecond})
	b.write(func(*Writer) {
		require.ErrorIs(t, impatient.Update(t.Context(), &Command{}, addFact), ErrBusy)
		require.ErrorIs(t, impatient.View(t.Context(), func(*Reader) error { return nil }), ErrBusy)

		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, interrupt)
		require.ErrorIs(t, b.Update(ctx, &Command{}, addFact), context.Canceled)
	})
	assert.NoError(t, b.Update(t.Context(), &Command{}, addFact), "those who gave up keep no lock")
}

func TestAFailedUpdateWritesNothing(t *testing.T) {
	b, failure := usedBank(t), errors.New("changed my mind")
	require.ErrorIs(t, b.Update(t.Context(), &Command{}, func(w *Writer) error { return errors.Join(addFact(w), failure) }), failure)
	assert.Len(t, b.events(), 40)
}
