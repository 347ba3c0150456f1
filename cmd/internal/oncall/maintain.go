package oncall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"dejavu/memory"
)

const (
	// syncPause and backupPause let a person's next commands go first, and several writes share one sync.
	syncPause   = 250 * time.Millisecond
	backupPause = 3 * time.Second
	// backupRetry is how long a backup that failed is not tried again.
	backupRetry = 10 * time.Minute
)

const (
	maintenanceLockFile = "maintenance"
	// backupFailedFile holds why the last backup or scrub failed.
	backupFailedFile = "backup.failed"
)

// MaintenanceDue reports whether [Desk.Maintain] has work that no process is doing already.
// It looks at a few files' times, and never opens the bank or waits.
func (d *Desk) MaintenanceDue() bool {
	if !d.maintained() || !d.syncDue() && !d.backupDue() {
		return false
	}
	if d.shared() { // a newcomer's bank has no folder yet, and Maintain makes none
		_ = os.MkdirAll(d.Store.Dir(), 0o700)
	}
	release, _ := d.claimMaintenance() // where the claim cannot be made, neither can the work be done
	if release != nil {
		release()
	}
	return release != nil
}

// Maintain does what is due: it syncs, scrubs what others have erased, and backs up.
// One process at a time does so for a bank, and goes on while writes keep coming; for
// the others it returns at once. It never brings back a bank's folder that was deleted.
func (d *Desk) Maintain(ctx context.Context) error {
	if !d.maintained() {
		return nil
	}
	tender := *d
	options := d.Store.Options
	options.NoNewDir = true
	tender.Store = memory.New(d.Store.Dir(), options)
	for {
		release, err := d.claimMaintenance()
		if release == nil {
			return err
		}
		written := modified(d.Store.Path())
		err = tender.maintainOnce(ctx)
		release()
		// A command that wrote meanwhile found the claim taken, and counts on this look after the release.
		if ctx.Err() != nil || !d.writtenSinceSync() || modified(d.Store.Path()).Equal(written) {
			return err
		}
	}
}

func (d *Desk) maintained() bool { return d.Config.Maintenance && !d.Demo() }

// claimMaintenance returns nil if another process has the claim, or the bank's folder is gone.
func (d *Desk) claimMaintenance() (release func(), err error) {
	lock := flock.New(d.bankFile(maintenanceLockFile), flock.SetPermissions(0o600))
	switch locked, err := lock.TryLock(); {
	case locked:
		return func() { _ = lock.Close() }, nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("maintain the bank: %w", err)
	}
	return nil, nil
}

// maintainOnce goes on syncing while it waits to back up.
func (d *Desk) maintainOnce(ctx context.Context) (err error) {
	start := time.Now()
	for due := d.syncDue() || d.backupDue(); due && pause(ctx, syncPause); due = d.backupDue() {
		if modified(d.Store.Dir()).IsZero() { // it was deleted meanwhile
			break
		}
		if d.syncDue() {
			err = d.syncUnasked(ctx)
		}
		if time.Since(start) >= backupPause && d.backupDue() {
			return cmp.Or(d.backUp(ctx), err)
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (d *Desk) backupDue() bool {
	return d.Store.BackupDue() && time.Since(modified(d.bankFile(backupFailedFile))).Abs() >= backupRetry
}

// backUp first finishes a scrub that was cut short, which renews the backups by itself.
func (d *Desk) backUp(ctx context.Context) error {
	err := d.scrubIfNeeded(ctx)
	if err == nil && d.Store.BackupDue() {
		err = d.Store.Backup(ctx)
	}
	if err == nil {
		_ = os.Remove(d.bankFile(backupFailedFile))
	} else if ctx.Err() == nil {
		_ = os.WriteFile(d.bankFile(backupFailedFile), []byte(err.Error()+"\n"), 0o600)
	}
	return err
}

// pause reports false if it was interrupted.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
