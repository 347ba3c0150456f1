package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// batchSize is how many events go into one transaction when there are many, to bound memory.
const batchSize = 4000

// replace builds a new bank beside this one and renames it into place, so that a
// crash leaves either the old file or the new. The caller holds the write lock.
func (s *Store) replace(fill func(draft *Store) error) error {
	draft := New(filepath.Join(s.dir, "draft"), s.Options)
	if err := os.RemoveAll(draft.dir); err != nil { // left by a crash
		return err
	}
	defer func() { _ = os.RemoveAll(draft.dir) }()
	if err := draft.initialise(); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return err
	}
	if err := os.Rename(draft.Path(), s.Path()); err != nil {
		return err
	}
	return syncDir(s.dir)
}

// initialise writes an empty bank.
func (s *Store) initialise() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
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
	if err := s.inFile(reading, checkIndex); !errors.Is(err, errStaleIndex) {
		return err
	}
	return s.replace(func(draft *Store) error { return s.copyLog(ctx, draft) })
}

// copyLog gives every event to another bank. The caller holds this one's lock.
func (s *Store) copyLog(ctx context.Context, to *Store) error {
	for from := Position(0); ; {
		var batch []Event
		err := s.inFile(reading, func(tx *bolt.Tx) error {
			batch, from = newReader(tx).Events(from, batchSize)
			return nil
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		if _, err := to.Receive(ctx, batch); err != nil {
			return err
		}
	}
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
