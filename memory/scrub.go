package memory

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"dejavu/incident"
	"dejavu/memory/internal/pages"
)

// unscrubbedKey is set in the state table while erased text may linger on the
// disk. Its value changes with each erasure, so that a scrub notices one that it has missed.
const unscrubbedKey = "unscrubbed"

func (w *Writer) markUnscrubbed() {
	mark := incident.NewKey()
	w.tables[stateTable].put([]byte(unscrubbedKey), mark[:])
}

func (r *Reader) scrubMark() []byte { return r.tables[stateTable].get([]byte(unscrubbedKey)) }

// NeedsScrub reports whether text that was erased, here or by an event from
// elsewhere, may still be on the disk. It stays true until [Store.Scrub] has finished.
func (r *Reader) NeedsScrub() bool { return r.scrubMark() != nil }

// Scrub removes erased text from the bank's folder. It replaces the backups by
// a new one, deletes the cache folder and the files that repairs kept or crashes
// left, and overwrites the file's free pages. It may be interrupted and run again.
func (s *Store) Scrub(ctx context.Context) error {
	if !s.Exists() {
		return nil
	}
	unlock, err := s.lockUpkeep(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return s.scrub(ctx)
}

// scrub is Scrub for a caller that holds the upkeep lock.
func (s *Store) scrub(ctx context.Context) (err error) {
	for clean := false; !clean; {
		if clean, err = s.scrubOnce(ctx); err != nil {
			return fmt.Errorf("remove erased text from the disk: %w", err)
		}
	}
	return nil
}

// scrubOnce reports false if more was erased meanwhile.
func (s *Store) scrubOnce(ctx context.Context) (clean bool, err error) {
	var mark []byte
	if err := s.View(ctx, func(r *Reader) error {
		mark = bytes.Clone(r.scrubMark())
		return nil
	}); err != nil {
		return false, err
	}
	if err := s.renewBackups(ctx); err != nil {
		return false, err
	}
	s.preload()
	err = s.Update(ctx, &Command{}, func(w *Writer) error {
		state := &w.tables[stateTable]
		if clean = bytes.Equal(mark, w.scrubMark()); !clean {
			return nil
		}
		if err := wipeUnused(state.tx); err != nil {
			return s.cannotWrite(err)
		}
		for _, name := range []string{damagedDir, cacheDir, draftDir, scratchDir, filepath.Join(backupsDir, partialName)} {
			if err := os.RemoveAll(filepath.Join(s.dir, name)); err != nil {
				return err
			}
		}
		state.delete([]byte(unscrubbedKey))
		return syncDir(s.dir)
	})
	return clean, err
}

// preload reads the file without the lock, so that a walk over all its pages
// under the lock does not wait for the disk. It is only an optimisation.
func (s *Store) preload() {
	if file, err := os.Open(s.Path()); err == nil {
		_, _ = io.Copy(io.Discard, file)
		_ = file.Close()
	}
}

// wipeUnused zeroes every byte that the last commit does not use, so a crash
// midway harms nothing. The transaction is a writer's, and has not committed.
func wipeUnused(tx *txn) error {
	unused, err := tx.pages.Unused()
	mustBeSound(err)
	info, err := tx.file.Stat()
	if err != nil {
		return err
	}
	// Past the last page lies what interrupted commits wrote.
	unused = append(unused, pages.Extent{Offset: tx.pages.Size(), Size: info.Size() - tx.pages.Size()})

	block, zeros := make([]byte, 1<<16), make([]byte, 1<<16)
	for _, extent := range unused {
		for at, end := extent.Offset, extent.Offset+extent.Size; at < end; at += int64(len(block)) {
			n, err := tx.file.ReadAt(block[:min(int64(len(block)), end-at)], at)
			if err == nil && !bytes.Equal(block[:n], zeros[:n]) { // writing to a hole would take space
				_, err = tx.file.WriteAt(zeros[:n], at)
			}
			if err != nil {
				return err
			}
		}
	}
	return tx.file.Sync()
}
