// Package memory keeps a bank: an append-only, hash-chained log of events and
// the index that derives from it, in one bbolt file.
//
// Start with [New]. A [Store] holds no file open: each [Store.View] and
// [Store.Update] opens the bank, does its work in one transaction and closes it,
// so that many processes can share it. Every store written by a released
// version opens in every later one; docs/store-format.md specifies the file.
package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"dejavu/incident/redact"
)

// The errors that a caller can test for with [errors.Is].
var (
	// ErrBusy means that other processes held the bank for the whole of [Options.Wait].
	ErrBusy = errors.New("the store is busy")
	// ErrDamaged means that the file is not what dejavu wrote. It is left as it is.
	ErrDamaged = errors.New("the store is damaged")
	// ErrTooNew means that a later release wrote the file. It is left as it is.
	ErrTooNew = errors.New("the store was written by a newer dejavu")
	// ErrBadEvent means that an event from elsewhere does not agree with its hashes.
	ErrBadEvent = errors.New("bad event")
)

// DefaultWait is how long a busy store is waited for.
const DefaultWait = 10 * time.Second

// What a bank's folder holds, besides the lock files.
const (
	fileName   = "memory.db"
	backupsDir = "backups"
	damagedDir = "damaged" // the files that repairs replaced
	cacheDir   = "cache"   // whatever callers derive from the bank's text and can do without
	draftDir   = "draft"   // a bank that is about to replace this one
	scratchDir = "scratch" // a bank that a check compares with this one
)

// Options adjusts a [Store]. The zero value is ready to use.
type Options struct {
	// Redactor cleans every event before it is written. Nil applies the built-in rules.
	Redactor *redact.Redactor
	// Wait replaces [DefaultWait].
	Wait time.Duration
	// Now replaces the system's clock.
	Now func() time.Time
	// NoNewDir makes a write fail rather than create the bank's folder, so that work in the background does not bring back a deleted bank.
	NoNewDir bool
}

// A Store is one bank. It is safe for concurrent use.
type Store struct {
	dir string
	Options
}

// New returns the bank in a folder. Nothing is read or created until it is used.
func New(dir string, opts Options) *Store {
	if opts.Wait == 0 {
		opts.Wait = DefaultWait
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Store{dir: dir, Options: opts}
}

// Dir returns the bank's folder.
func (s *Store) Dir() string { return s.dir }

// Path returns the bank's file.
func (s *Store) Path() string { return filepath.Join(s.dir, fileName) }

// Exists reports whether anything was ever written to the bank. One whose file
// is gone while copies of it remain exists and is damaged, and one that cannot be looked at is taken to exist.
func (s *Store) Exists() bool {
	if _, err := os.Lstat(s.Path()); !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	backups, _ := s.backups() // without its folder there are none
	return len(backups) > 0
}

// View calls read with a snapshot of the bank. A bank that does not exist reads as empty.
// Writers wait meanwhile, so read must not wait for a person, a pipe or the network.
func (s *Store) View(ctx context.Context, read func(*Reader) error) error {
	if !s.Exists() {
		return read(newReader(nil))
	}
	return s.transact(ctx, reading, func(tx *txn) error { return read(newReader(tx)) })
}

// Update calls write and commits all that it wrote, durably, or none of it if it
// fails. The events are credited to the command, which may span several updates.
func (s *Store) Update(ctx context.Context, command *Command, write func(*Writer) error) error {
	first := command.first
	err := s.transact(ctx, writing, func(tx *txn) error {
		w := s.newWriter(tx, command)
		if err := write(w); err != nil {
			return err
		}
		return w.commit()
	})
	if err != nil {
		command.first = first
	}
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

// errUnchanged rolls back a transaction that wrote nothing, which spares the disk a sync.
var errUnchanged = errors.New("nothing was written")

// transact runs one transaction, first bringing the index up to date if another release built it.
func (s *Store) transact(ctx context.Context, mode access, run func(*txn) error) error {
	indexed := func(tx *txn) error {
		if err := checkIndex(tx); err != nil {
			return err
		}
		return run(tx)
	}
	if err := s.locked(ctx, mode, indexed); !errors.Is(err, errStaleIndex) {
		return err
	}
	switch err := s.reindex(ctx); {
	case err == nil:
		return s.locked(ctx, mode, indexed)
	case mode == writing, ctx.Err() != nil, errors.Is(err, ErrBusy), errors.Is(err, ErrDamaged):
		return err
	}
	// The folder is read-only or full. A reader is answered from an index built elsewhere.
	return s.withTemporaryBank(func(rebuilt *Store) error {
		if err := s.readLog(s.lockingEach(ctx), batchSize, wholeLog, rebuilt.receiver(ctx)); err != nil {
			return err
		}
		return rebuilt.locked(ctx, reading, run)
	})
}

// locked runs one transaction under the lock, whatever release built the index. A writer creates the bank.
func (s *Store) locked(ctx context.Context, mode access, run func(*txn) error) error {
	unlock, err := s.lock(ctx, mode)
	if err != nil {
		return err
	}
	defer unlock()
	if mode == writing && !s.Exists() {
		if err := s.create(); err != nil {
			return err
		}
	}
	return s.inFile(mode, run)
}
