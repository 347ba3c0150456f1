package postgres

import (
	"context"
	"fmt"
	"slices"

	"dejavu/memory"
)

// An inbox stores one batch of events while the next is being fetched.
type inbox struct {
	store  *memory.Store
	atOnce int
	batch  []memory.Event

	accepted, rejected int
	firstReject        error

	// storing yields the outcome of the batch under way, which owns the fields below until then.
	storing chan error
	added   int
	gaps    []Place
}

// add takes an event, or the reason why it failed verification.
func (in *inbox) add(event memory.Event, bad error) {
	if bad == nil {
		in.batch = append(in.batch, event)
		in.accepted++
	} else if in.rejected++; in.rejected == 1 {
		in.firstReject = bad
	}
}

// flush waits for the batch before, and starts to store this one.
func (in *inbox) flush(ctx context.Context) error {
	if err := in.wait(); err != nil || len(in.batch) == 0 {
		return err
	}
	batch, done := in.batch, make(chan error, 1)
	in.batch, in.storing = nil, done
	go func() { done <- in.receive(ctx, batch) }()
	return nil
}

func (in *inbox) wait() error {
	if in.storing == nil {
		return nil
	}
	err := <-in.storing
	in.storing = nil
	return err
}

// receive stores a batch and checks that each event follows one that the store has.
// Chains come in order, so a predecessor that is not there by now is on neither side.
func (in *inbox) receive(ctx context.Context, batch []memory.Event) error {
	for events := range slices.Chunk(batch, in.atOnce) {
		added, err := in.store.Receive(ctx, events)
		if err != nil {
			return err
		}
		in.added += added
	}
	return in.store.View(ctx, func(bank *memory.Reader) error {
		var last memory.Link
		for _, event := range batch {
			previous := memory.Link{Origin: event.Origin, Seq: event.Seq - 1, Hash: event.Previous}
			if event.Seq > 1 && previous != last {
				if _, ok := bank.Event(previous); !ok {
					in.gaps = addPlace(in.gaps, event.Origin, event.Seq)
				}
			}
			last = linkOf(event)
		}
		return nil
	})
}

// rejection returns the error that tells of the events that were left out, if any were.
func (in *inbox) rejection() error {
	if in.rejected == 0 {
		return nil
	}
	return fmt.Errorf("%w; left out %d and synced the rest; docs/sync.md says how to mend the server", in.firstReject, in.rejected)
}
