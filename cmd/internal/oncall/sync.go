package oncall

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"dejavu/memory"
	"dejavu/memory/postgres"
)

// Synced says what a sync did.
type Synced struct {
	Bank string `json:"bank"`
	// Remote names the server and the database, without the password.
	Remote string `json:"remote"`
	// Pushed and Pulled count events.
	Pushed int `json:"pushed"`
	Pulled int `json:"pulled"`
	// Warnings tells of forks and gaps, also those that automatic syncs have met since the last [Desk.Sync].
	Warnings []string `json:"warnings"`
}

// Sync exchanges events with the remote at an address or, if that is empty,
// with the one in the settings. With an error it still says what was moved. Progress may be nil.
func (d *Desk) Sync(ctx context.Context, address string, progress func(pushed, pulled int)) (Synced, error) {
	address = cmp.Or(address, d.Config.Remote)
	switch {
	case d.Demo():
		return Synced{}, Invalid("the demo bank is never synced")
	case address == "":
		return Synced{}, Invalid("no remote is set; pass --remote URL, set DEJAVU_REMOTE, or add \"remote: URL\" to %s", d.Config.Path())
	}
	remote, err := postgres.Parse(address)
	if err != nil {
		return Synced{}, InputError{err}
	}
	remote.Progress = progress
	if address != d.Config.Remote { // it says nothing of how fresh the replica is
		return d.exchange(ctx, remote)
	}

	_ = os.MkdirAll(d.Store.Dir(), 0o700) // if it matters, the store says so
	d.beginSync()
	synced, err := d.exchange(ctx, remote)
	d.endSync(ctx, err, func(state *syncState) {
		synced.Warnings, state.Untold = append(synced.Warnings, state.Untold...), nil
	})
	return synced, err
}

// unaskedBatch is small because a command waits while a batch is stored, and that goes at low priority.
const unaskedBatch = 250

// syncUnasked is [Desk.Sync] with nobody there to read its warnings, which it keeps for later.
func (d *Desk) syncUnasked(ctx context.Context) error {
	var synced Synced
	d.beginSync()
	remote, err := postgres.Parse(d.Config.Remote)
	if err == nil {
		remote.Batch = unaskedBatch
		synced, err = d.exchange(ctx, remote)
	}
	d.endSync(ctx, err, func(state *syncState) { state.Untold = append(state.Untold, synced.Warnings...) })
	return err
}

func (d *Desk) exchange(ctx context.Context, remote *postgres.Remote) (Synced, error) {
	report, err := remote.Sync(ctx, d.Store, d.Bank())
	synced := Synced{Bank: d.Bank(), Remote: remote.String(), Pushed: report.Pushed, Pulled: report.Pulled, Warnings: []string{}}
	for _, at := range report.Forks {
		synced.Warnings = append(synced.Warnings, fmt.Sprintf(
			"the log of store %s forks at event %d, so that store was copied or restored; both branches are kept", at.Origin.Short(), at.Seq))
	}
	for _, at := range report.Gaps {
		synced.Warnings = append(synced.Warnings, fmt.Sprintf(
			"the log of store %s is broken before event %d: what came before it is missing or was altered; a replica that has it mends this when it syncs",
			at.Origin.Short(), at.Seq))
	}
	scrubbing := d.scrubIfNeeded(ctx) // even a sync that was cut may have brought a tombstone
	return synced, cmp.Or(err, scrubbing)
}

// scrubIfNeeded removes from the disk the text that tombstones have erased.
func (d *Desk) scrubIfNeeded(ctx context.Context) error {
	var needed bool
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		needed = r.NeedsScrub()
		return nil
	})
	if err != nil || !needed {
		return err
	}
	return d.Store.Scrub(ctx)
}
