package oncall

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"dejavu/analyzer"
	"dejavu/incident/redact"
)

const (
	// pullEvery is how old the last sync may be before a command starts another, and retryEvery the same after a failure.
	pullEvery  = time.Minute
	retryEvery = 10 * time.Second
	// staleAfter is how old the last successful sync may be before advice says so.
	staleAfter = day
)

// The files in a bank's folder that say how syncing goes. Losing them costs one sync.
const (
	// syncBeganFile is touched as a sync begins, so its time is from the same clock as that of the bank's file.
	syncBeganFile = "sync.began"
	syncStateFile = "sync.json"
)

// syncState is the outcome of the syncs with the remote in the settings.
type syncState struct {
	Succeeded time.Time `json:"succeeded,omitzero"`
	// Failure is why the last attempt failed, if it did.
	Failure string `json:"failure,omitempty"`
	// Untold holds the warnings that nobody has read.
	Untold []string `json:"untold,omitempty"`
}

func (d *Desk) bankFile(name string) string { return filepath.Join(d.Store.Dir(), name) }

func (d *Desk) shared() bool { return d.Config.Remote != "" && !d.Demo() }

func (d *Desk) syncState() syncState {
	var state syncState
	if data, err := os.ReadFile(d.bankFile(syncStateFile)); err != nil || json.Unmarshal(data, &state) != nil {
		return syncState{}
	}
	return state
}

func (d *Desk) beginSync() { _ = os.WriteFile(d.bankFile(syncBeganFile), []byte("\n"), 0o600) }

// endSync records how a sync ended, and whatever else amend changes.
func (d *Desk) endSync(ctx context.Context, failure error, amend func(*syncState)) {
	state := d.syncState()
	switch {
	case failure == nil:
		state.Succeeded, state.Failure = d.Now(), ""
	case ctx.Err() != nil: // an interruption is no fault of the remote's, and leaves the sync due
		_ = os.Remove(d.bankFile(syncBeganFile))
	default:
		state.Failure = redact.Printable(failure.Error())
	}
	amend(&state)
	if data, err := json.Marshal(state); err == nil {
		_ = writeAtomically(d.bankFile(syncStateFile), data)
	}
}

// syncDue reports whether there is something to push, or it is time to pull.
func (d *Desk) syncDue() bool {
	if !d.shared() {
		return false
	}
	age := time.Since(modified(d.bankFile(syncBeganFile))).Abs()
	return age >= pullEvery || d.writtenSinceSync() || age >= retryEvery && d.syncState().Failure != ""
}

// writtenSinceSync reports whether the bank may have changed since the last sync began.
// File times are coarse, so a tie counts. A time in the future tells nothing, and would count for ever.
func (d *Desk) writtenSinceSync() bool {
	written, began := modified(d.Store.Path()), modified(d.bankFile(syncBeganFile))
	return d.shared() && !began.IsZero() && !written.Before(began) && time.Until(written) < retryEvery
}

// modified returns a file's time, or zero if there is no such file.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Staleness returns a warning if the bank may lack what the team has recorded, and otherwise nothing.
func (d *Desk) Staleness() []string {
	if !d.shared() {
		return nil
	}
	state := d.syncState()
	last := "it has never synced"
	if !state.Succeeded.IsZero() {
		last = "it last synced " + analyzer.Ago(d.Now(), state.Succeeded)
	}
	switch {
	case state.Failure != "":
		return []string{fmt.Sprintf("this replica may be stale: %s, and the latest try failed; dejavu sync says why", last)}
	case d.Now().Sub(state.Succeeded) > staleAfter:
		return []string{fmt.Sprintf("this replica may be stale: %s; run dejavu sync", last)}
	}
	return nil
}
