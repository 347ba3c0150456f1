// Package postgres shares a bank through a PostgreSQL database.
//
// The database holds the union of the replicas' event logs and answers no
// questions: each [memory.Store] stays a full replica. Start with [Parse], then
// call [Remote.Sync]. docs/sync.md describes the protocol and the schema.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"dejavu/incident"
	"dejavu/memory"
)

// The errors that a caller can test for with [errors.Is], beside those of package memory.
var (
	// ErrBadAddress means that a connection string cannot be used.
	ErrBadAddress = errors.New("cannot use the remote's address")
	// ErrTooNew means that a later release set up the database. It is left as it is.
	ErrTooNew = errors.New("the database was set up by a newer dejavu")
	// ErrSilent means that the server took or sent nothing for the whole of [Remote.Timeout].
	ErrSilent = errors.New("the server does not answer")
)

// DefaultTimeout is how long a silent server is waited for.
const DefaultTimeout = 15 * time.Second

// A Remote is a database that holds a team's banks. Neither it nor its errors ever print the password.
type Remote struct {
	// Timeout replaces [DefaultTimeout]. It bounds a silence, not a sync that makes progress.
	Timeout time.Duration
	// Batch, if set, is how many events are stored at a time. Fewer make a long pull
	// slower, and shorten the wait of others who want the store meanwhile.
	Batch int
	// Progress, if set, hears after each batch how many events have been sent and fetched.
	Progress func(pushed, pulled int)

	config *pgx.ConnConfig
}

// A Report says what a sync did.
type Report struct {
	// Pushed and Pulled count the events that were new to the server and to the replica.
	Pushed, Pulled int
	// Forks holds, for each chain that was found to branch, the first number that two
	// events share. A store was copied or restored; both branches are kept.
	Forks []Place
	// Gaps holds, for each chain that was found broken, the first event whose predecessor
	// neither side has. It is kept, and the gap closes when a replica that has more syncs.
	Gaps []Place
}

// A Place is a number in an origin's chain.
type Place struct {
	Origin incident.Key
	Seq    uint64
}

// Sync gives the named bank on the server the events that only the store has,
// and the store those that only the server has. It sets up the database if need be.
//
// The report is valid even with an error: what was moved stays, and the next sync goes on from
// there. Events that fail verification are left out, and give a [memory.ErrBadEvent] at the end.
func (r *Remote) Sync(ctx context.Context, store *memory.Store, bank string) (Report, error) {
	var report Report
	server, err := connect(ctx, r.config, bank, cmp.Or(r.Timeout, DefaultTimeout))
	if err == nil {
		defer server.close(ctx)
		report, err = r.exchange(ctx, server, store)
	}
	if err != nil {
		return report, fmt.Errorf("sync with %s: %w", r, r.explain(err))
	}
	return report, nil
}
