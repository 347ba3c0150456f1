package web

import (
	"context"
	"errors"
	"fmt"

	"dejavu/cmd/internal/oncall"
	"dejavu/memory"
)

// maxBatch is how many alerts one transaction gathers. It bounds how long other processes wait for the bank.
const maxBatch = 32

// An intake is the one writer of webhooks. Those that arrive while it writes share
// its next transaction, so a storm costs few disk syncs and has one place in the queue for the bank.
type intake struct {
	store storeFunc
	queue chan parcel
}

type storeFunc func(context.Context, []oncall.Inquiry) ([][]oncall.Arrival, error)

// A parcel is a webhook whose sender waits.
type parcel struct {
	webhook oncall.Inquiry
	done    chan<- outcome
}

type outcome struct {
	arrivals []oncall.Arrival
	err      error
}

func newIntake(store storeFunc) *intake { return &intake{store, make(chan parcel)} }

// submit returns once a webhook is on the disk. After an error it may be there or not, and can be sent again.
func (in *intake) submit(ctx context.Context, webhook oncall.Inquiry) ([]oncall.Arrival, error) {
	done := make(chan outcome, 1)
	for queue := in.queue; ; {
		select {
		case queue <- parcel{webhook, done}:
			queue = nil
		case result := <-done:
			return result.arrivals, result.err
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (in *intake) run(ctx context.Context) {
	for {
		select {
		case first := <-in.queue:
			in.write(ctx, in.gather(first))
		case <-ctx.Done():
			return
		}
	}
}

// gather adds the parcels that are already waiting to the first.
func (in *intake) gather(first parcel) []parcel {
	batch := []parcel{first}
	for size := len(first.webhook.Alerts); size < maxBatch && len(batch) < maxBatch; {
		select {
		case next := <-in.queue:
			batch, size = append(batch, next), size+len(next.webhook.Alerts)
		default:
			return batch
		}
	}
	return batch
}

func (in *intake) write(ctx context.Context, batch []parcel) {
	arrivals, err := in.try(ctx, batch)
	for i, p := range batch {
		switch {
		case err == nil:
			p.done <- outcome{arrivals: arrivals[i]}
		case len(batch) > 1 && !errors.Is(err, memory.ErrBusy): // the fault may lie with one of them
			in.write(ctx, batch[i:i+1])
		default:
			p.done <- outcome{err: err}
		}
	}
}

// try turns a panic into an error, as net/http would if this ran in the request.
func (in *intake) try(ctx context.Context, batch []parcel) (arrivals [][]oncall.Arrival, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	webhooks := make([]oncall.Inquiry, len(batch))
	for i, p := range batch {
		webhooks[i] = p.webhook
	}
	return in.store(ctx, webhooks)
}
