package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Part is one of the things that [Store.Check] looks at.
type Part string

// The parts, in the order in which they are checked.
const (
	// PartFile is the structure of the file's pages, and the checksum of every row.
	PartFile Part = "file"
	// PartLog is the events' hashes and the chains that they form.
	PartLog Part = "log"
	// PartIndex is the derived rows, which must equal those that the log gives afresh.
	PartIndex Part = "index"
	// PartErasure is whether all that was forgotten has left the disk.
	PartErasure     Part = "erasure"
	PartBackups     Part = "backups"
	PartPermissions Part = "permissions"
)

// A Problem is something that a check found.
type Problem struct {
	Part Part `json:"part"`
	// Damage is set when answers may be wrong or missing until [Store.Repair] has run.
	// Any other problem is a warning.
	Damage bool `json:"damage"`
	// Repairable is set when a repair mends it.
	Repairable bool   `json:"repairable"`
	Text       string `json:"text"`
}

// A Health is the result of [Store.Check].
type Health struct {
	// Checked lists the parts that could be looked at. Damage to one hides those that rest on it.
	Checked  []Part
	Problems []Problem

	Events, Origins int
	// Backups holds the time of each backup, newest first.
	Backups []time.Time
}

// Damaged reports whether any problem is damage.
func (h Health) Damaged() bool {
	return slices.ContainsFunc(h.Problems, func(p Problem) bool { return p.Damage })
}

func (h *Health) warn(part Part, format string, args ...any) {
	h.Problems = append(h.Problems, Problem{Part: part, Repairable: part != PartLog, Text: fmt.Sprintf(format, args...)})
}

// record notes that a part was checked, and the damage found there. It returns any other error.
func (h *Health) record(part Part, err error) error {
	if err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	h.Checked = append(h.Checked, part)
	if err != nil {
		h.Problems = append(h.Problems, Problem{Part: part, Damage: true, Repairable: true, Text: strings.TrimPrefix(err.Error(), ErrDamaged.Error()+": ")})
	}
	return nil
}

// Check examines the whole bank. Damage is a result, not an error; a bank that
// is too new, busy or out of reach is an error. One that does not exist has nothing to check.
func (s *Store) Check(ctx context.Context) (Health, error) {
	if !s.Exists() {
		return Health{}, nil
	}
	unlock, err := s.lockUpkeep(ctx)
	if err != nil {
		return Health{}, err
	}
	defer unlock()
	return s.check(ctx)
}

func (s *Store) check(ctx context.Context) (Health, error) {
	var h Health
	var kept snapshot
	for _, step := range []struct {
		part  Part
		check func() error
	}{
		{PartFile, func() (err error) { kept, err = s.takeSnapshot(ctx); return err }},
		{PartLog, func() error { return s.checkLog(ctx, &h) }},
		{PartIndex, func() error { return s.checkDerived(ctx, kept) }},
		{PartErasure, func() error {
			if kept.unscrubbed {
				h.warn(PartErasure, "text that was forgotten may still be in the file's free pages or in copies of it")
			}
			return nil
		}},
	} {
		if err := h.record(step.part, step.check()); err != nil {
			return Health{}, err
		}
		if h.Damaged() {
			break
		}
	}
	if err := h.record(PartBackups, s.checkBackups(ctx, &h)); err != nil {
		return Health{}, err
	}
	if runtime.GOOS == "windows" { // a file's mode says nothing of its access list
		return h, nil
	}
	return h, h.record(PartPermissions, s.eachExposed(func(path string, mode fs.FileMode) error {
		h.warn(PartPermissions, "%s is open to other users (mode %04o)", path, mode)
		return nil
	}))
}

// A snapshot is what a check notes of a bank at one moment.
type snapshot struct {
	digest     digest
	end        Position
	unscrubbed bool
}

// takeSnapshot reads every page and every row.
func (s *Store) takeSnapshot(ctx context.Context) (taken snapshot, err error) {
	s.preload()
	err = s.transact(ctx, reading, func(tx *txn) error {
		_, err := tx.pages.Unused()
		mustBeSound(err)
		r := newReader(tx)
		taken = snapshot{r.digest(), r.End(), r.NeedsScrub()}
		return nil
	})
	return taken, err
}

// checkDerived compares the bank with one built afresh from its log.
func (s *Store) checkDerived(ctx context.Context, kept snapshot) error {
	var fresh snapshot
	rebuild := func(scratch *Store) (err error) {
		if err = s.readLog(s.lockingEach(ctx), batchSize, kept.end, scratch.receiver(ctx)); err == nil {
			fresh, err = scratch.takeSnapshot(ctx)
		}
		return err
	}
	err := s.withEmptyBank(filepath.Join(s.dir, scratchDir), rebuild)
	if err != nil && ctx.Err() == nil { // the folder may be read-only or full
		err = s.withTemporaryBank(rebuild)
	}
	if err != nil {
		return err
	}
	if fresh.digest[logTable] != kept.digest[logTable] {
		if again, err := s.takeSnapshot(ctx); err != nil {
			return err
		} else if again != kept { // something was forgotten meanwhile
			return s.checkDerived(ctx, again)
		}
	}
	if tables := kept.digest.differences(fresh.digest); len(tables) > 0 {
		return s.damaged("these tables are not what its log gives: " + strings.Join(tables, ", "))
	}
	return nil
}

func (s *Store) checkBackups(ctx context.Context, h *Health) error {
	backups, err := s.backups()
	if err != nil {
		return err
	}
	var damage error
	for _, b := range backups {
		h.Backups = append(h.Backups, b.at)
		var spoiled, lacking int
		if h.Damaged() {
			spoiled, err = b.read(sipSize, func([]Event) error { return nil })
		} else {
			spoiled, err = s.compareBackup(ctx, b, func(events []Event) error {
				lacking += len(events)
				return nil
			})
		}
		if err != nil {
			return err
		}
		if spoiled > 0 {
			h.warn(PartBackups, "%s is damaged: %d of its lines cannot be read", b.path, spoiled)
		}
		if lacking > 0 && damage == nil {
			damage = s.damaged(fmt.Sprintf("it lacks %d of the events in %s", lacking, b.path))
		}
	}
	return damage
}

// eachExposed calls use with each file and folder of the bank to which other users have any access.
func (s *Store) eachExposed(use func(path string, mode fs.FileMode) error) error {
	return fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist): // another process's temporary file
			return nil
		case err != nil:
			return err
		case info.Mode()&fs.ModeSymlink == 0 && info.Mode()&0o077 != 0:
			return use(filepath.Join(s.dir, name), info.Mode().Perm())
		}
		return nil
	})
}
