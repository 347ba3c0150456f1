package memory

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

const (
	// batchSize is how many events go into one transaction when there are many, to bound memory.
	batchSize = 4000
	// sipSize is how many events a background job reads at once, so that nobody notices it hold the lock.
	sipSize = 500
	// wholeLog is a position that no log reaches.
	wholeLog Position = math.MaxUint64
)

// create writes an empty bank. The caller holds the write lock.
func (s *Store) create() error {
	if err := s.replace(func(*Store) error { return nil }); err != nil {
		return err
	}
	_ = syncDir(filepath.Dir(s.dir)) // the bank's folder may be new; its parent need not be ours to open
	return nil
}

// replace builds a new bank beside this one and renames it into place, so that a
// crash leaves either the old file or the new. The caller holds the write lock.
func (s *Store) replace(fill func(draft *Store) error) error {
	return s.withEmptyBank(filepath.Join(s.dir, draftDir), func(draft *Store) error {
		if err := fill(draft); err != nil {
			return err
		}
		if err := os.Rename(draft.Path(), s.Path()); err != nil {
			return s.cannotWrite(err)
		}
		return syncDir(s.dir)
	})
}

// withEmptyBank calls use with a new bank in a folder, which it empties before and removes after.
func (s *Store) withEmptyBank(dir string, use func(*Store) error) error {
	empty := New(dir, s.Options)
	if err := os.RemoveAll(dir); err != nil { // left by a crash
		return s.cannotWrite(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := empty.initialise(); err != nil {
		return s.cannotWrite(err)
	}
	return use(empty)
}

// withTemporaryBank is withEmptyBank in the system's folder for temporary files.
func (s *Store) withTemporaryBank(use func(*Store) error) error {
	dir, err := os.MkdirTemp("", "dejavu-")
	if err != nil {
		return s.cannotWrite(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return s.withEmptyBank(filepath.Join(dir, scratchDir), use)
}

// initialise writes an empty bank in place.
func (s *Store) initialise() error {
	if err := makeDir(s.dir); err != nil {
		return err
	}
	db, err := bolt.Open(s.Path(), 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		for _, name := range tableNames {
			if _, err := tx.CreateBucket([]byte(name)); err != nil {
				return err
			}
		}
		meta, err := tx.CreateBucket([]byte(metaBucket))
		if err != nil {
			return err
		}
		return errors.Join(
			meta.Put([]byte(formatKey), []byte(strconv.Itoa(formatVersion))),
			meta.Put([]byte(indexKey), []byte(strconv.Itoa(indexVersion))))
	})
	return errors.Join(err, db.Close())
}

// reindex derives everything from the log again, unless another process just has.
func (s *Store) reindex(ctx context.Context) error {
	unlock, err := s.lock(ctx, writing)
	if err != nil {
		return err
	}
	defer unlock()
	var own head
	var unscrubbed bool
	err = s.inFile(reading, func(tx *txn) error {
		r := newReader(tx)
		own, unscrubbed = r.readHead(s.fingerprint()), r.NeedsScrub()
		return checkIndex(tx)
	})
	if !errors.Is(err, errStaleIndex) {
		return err
	}
	return s.replace(func(draft *Store) error {
		if err := s.readLog(s.inFile, batchSize, wholeLog, draft.receiver(ctx)); err != nil {
			return err
		}
		return draft.Update(ctx, &Command{}, func(w *Writer) error {
			own.place = w.head.place // the new file carries on the chain, so that undo still reaches back
			w.head = own
			w.writeHead()
			if unscrubbed {
				w.markUnscrubbed()
			}
			return nil
		})
	})
}

// A transactor runs one transaction. [Store.inFile] is the one for a caller that holds the lock.
type transactor func(access, func(*txn) error) error

// lockingEach returns a transactor that holds the lock only during each transaction.
func (s *Store) lockingEach(ctx context.Context) transactor {
	return func(mode access, run func(*txn) error) error { return s.locked(ctx, mode, run) }
}

// readLog passes the log up to a position to use, in batches, each read in its
// own transaction. It needs no index, and stops with ErrDamaged at an event that is missing or altered.
func (s *Store) readLog(transact transactor, size int, end Position, use func([]Event) error) error {
	for done := Position(0); done < end; {
		var batch []Event
		var last Position
		err := transact(reading, func(tx *txn) error {
			batch, last = newReader(tx).Events(done, int(min(Position(size), end-done)))
			return nil
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		if done += Position(len(batch)); done != last {
			return s.damaged("events are missing from its log")
		}
		for _, event := range batch {
			if err := event.Verify(); err != nil {
				return s.damaged(err.Error())
			}
		}
		if err := use(batch); err != nil {
			return err
		}
	}
	return nil
}

// receiver returns a function that merges events into the bank.
func (s *Store) receiver(ctx context.Context) func([]Event) error {
	return func(events []Event) error {
		_, err := s.Receive(ctx, events)
		return err
	}
}

// makeDir makes a folder within the bank's, without bringing that back if it was deleted.
func makeDir(path string) error {
	if err := os.Mkdir(path, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// syncDir makes a rename durable.
func syncDir(path string) error {
	if runtime.GOOS == "windows" { // it cannot sync a folder, and need not
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
