package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

type access bool

const (
	reading access = false
	writing access = true
)

// lock waits until the bank may be opened, and returns the function that lets it go.
//
// bbolt polls for its own lock, so overlapping readers would starve a writer.
// Here everyone passes one at a time through a gate, and a writer keeps it shut
// while the readers before it finish. Both locks are on side files, which
// outlive a replacement of the bank's file.
func (s *Store) lock(ctx context.Context, mode access) (unlock func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if mode == writing && !s.NoNewDir {
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return nil, s.cannotWrite(err)
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.Wait,
		fmt.Errorf("%w: another process has held %s for %s", ErrBusy, s.Path(), s.Wait))
	defer cancel()

	openGate, err := acquire(ctx, filepath.Join(s.dir, "gate"), writing)
	if err == nil {
		defer openGate()
		unlock, err = acquire(ctx, filepath.Join(s.dir, "lock"), mode)
	}
	var unusable *os.PathError
	switch {
	case !errors.As(err, &unusable):
		return unlock, err
	case mode == reading:
		return func() {}, nil // a read-only folder: bbolt's own lock has to do
	}
	return nil, s.cannotWrite(err)
}

// lockUpkeep lets one backup, scrub, check or repair run at a time. It holds up
// no reader or writer. As these jobs take long, it waits longer than lock does.
func (s *Store) lockUpkeep(ctx context.Context) (unlock func(), err error) {
	wait := 12 * s.Wait
	ctx, cancel := context.WithTimeoutCause(ctx, wait,
		fmt.Errorf("%w: another process has been tending %s for %s", ErrBusy, s.Path(), wait))
	defer cancel()
	unlock, err = acquire(ctx, filepath.Join(s.dir, "upkeep"), writing)
	var unusable *os.PathError
	if errors.As(err, &unusable) {
		return func() {}, nil // a read-only folder, in which no job can get in another's way
	}
	return unlock, err
}

// acquire locks a file, sleeping in the kernel rather than polling, and returns the function that releases it.
func acquire(ctx context.Context, path string, mode access) (func(), error) {
	file := flock.New(path, flock.SetPermissions(0o600))
	try, wait := file.TryRLock, file.RLock
	if mode == writing {
		try, wait = file.TryLock, file.Lock
	}
	release := func() { _ = file.Close() } // the lock goes with the process at the latest
	if locked, err := try(); locked || err != nil {
		return release, err
	}

	locked := make(chan error)
	go func() {
		select {
		case locked <- wait():
		case <-ctx.Done():
			release()
		}
	}()
	select {
	case err := <-locked:
		return release, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
