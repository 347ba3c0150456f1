package oncall

import (
	"context"
	"iter"
	"slices"

	"dejavu/incident"
	"dejavu/memory"
)

// readBatch is how much is read at a time, so that no writer waits for whoever consumes it.
const readBatch = 1000

// Incidents yields every incident, oldest first. An error ends the sequence.
func (d *Desk) Incidents(ctx context.Context) iter.Seq2[incident.Incident, error] {
	return func(yield func(incident.Incident, error) bool) {
		var keys []incident.Key
		if err := d.Store.View(ctx, func(r *memory.Reader) error { keys = r.Keys(); return nil }); err != nil {
			yield(incident.Incident{}, err)
			return
		}
		for some := range slices.Chunk(keys, readBatch) {
			batch := make([]incident.Incident, 0, len(some))
			err := d.Store.View(ctx, func(r *memory.Reader) error {
				for _, key := range some {
					if in, ok := r.Incident(key); ok && in.Key == key {
						batch = append(batch, in)
					}
				}
				return nil
			})
			if !yieldAll(yield, batch, err) {
				return
			}
		}
	}
}

// Events yields the whole log, by origin and number, which is the same order on every replica.
func (d *Desk) Events(ctx context.Context) iter.Seq2[memory.Event, error] {
	return func(yield func(memory.Event, error) bool) {
		var links []memory.Link
		err := d.Store.View(ctx, func(r *memory.Reader) error {
			for _, head := range r.Heads() {
				links = slices.AppendSeq(links, r.Chain(head.Origin, 1))
			}
			return nil
		})
		if err != nil {
			yield(memory.Event{}, err)
			return
		}
		for some := range slices.Chunk(links, readBatch) {
			batch := make([]memory.Event, 0, len(some))
			err := d.Store.View(ctx, func(r *memory.Reader) error {
				for _, link := range some {
					if event, ok := r.Event(link); ok {
						batch = append(batch, event)
					}
				}
				return nil
			})
			if !yieldAll(yield, batch, err) {
				return
			}
		}
	}
}

// yieldAll yields a batch, or else the error in reading it, and reports whether to go on.
func yieldAll[T any](yield func(T, error) bool, batch []T, err error) bool {
	if err != nil {
		var none T
		yield(none, err)
		return false
	}
	for _, item := range batch {
		if !yield(item, nil) {
			return false
		}
	}
	return true
}
