package memory

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// A Salvage is what [Store.Repair] made of a damaged bank.
type Salvage struct {
	// Kept is where the damaged file now is. It is empty if the file was missing.
	Kept string `json:"kept,omitempty"`
	// Events counts the events of the rebuilt bank.
	Events int `json:"events"`
	// Lost counts the events that the bank is known to have had, and that neither the file nor a backup gave back.
	Lost int `json:"lost"`
	// Affected holds the ids of the incidents that lost events, as far as the old index tells.
	Affected []string `json:"affected"`
	// EndKnown is false when the file no longer said how long its log was. Events
	// written after Newest, the time of the last one recovered, may then be lost too.
	EndKnown bool      `json:"end_known"`
	Newest   time.Time `json:"newest,omitzero"`
}

// Repair mends what [Store.Check] finds, and returns the problems that it found.
//
// It closes the bank's files to other users, replaces spoiled backups and finishes
// a scrub that was cut short. A damaged bank is rebuilt from every event that its file and its backups still
// hold, and the old file is kept; otherwise the salvage is nil. A crash leaves the old bank or the new.
func (s *Store) Repair(ctx context.Context) (found []Problem, salvage *Salvage, err error) {
	if !s.Exists() {
		return nil, nil, nil
	}
	unlock, err := s.lockUpkeep(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	health, err := s.check(ctx)
	if err != nil {
		return nil, nil, err
	}
	has := func(part Part) bool {
		return slices.ContainsFunc(health.Problems, func(p Problem) bool { return p.Part == part })
	}
	if has(PartPermissions) {
		err = s.eachExposed(func(path string, mode fs.FileMode) error { return os.Chmod(path, mode&0o700) })
	}
	if err == nil && health.Damaged() {
		salvage, err = s.rebuild(ctx)
	}
	if err == nil && has(PartBackups) {
		err = s.renewBackups(ctx)
	}
	if err == nil && has(PartErasure) && salvage == nil { // a scrub would delete the file that was just kept
		err = s.scrub(ctx)
	}
	return health.Problems, salvage, err
}

func (s *Store) rebuild(ctx context.Context) (*Salvage, error) {
	unlock, err := s.lock(ctx, writing)
	if err != nil {
		return nil, err
	}
	defer unlock()
	backups, err := s.backups()
	if err != nil {
		return nil, err
	}
	salvage := &Salvage{Affected: []string{}}
	err = s.replace(func(draft *Store) error {
		// The backups go first, so that a forget in the file marks their text as lingering.
		for _, b := range backups {
			if _, err := b.read(batchSize, draft.receiver(ctx)); err != nil {
				return err
			}
		}
		end, err := s.salvageFile(draft.receiver(ctx), salvage)
		if err != nil {
			return err
		}
		if err := draft.Update(ctx, &Command{}, func(w *Writer) error { return s.takeStock(w, end, salvage) }); err != nil {
			return err
		}
		salvage.Kept, err = s.keepDamaged()
		return err
	})
	if err != nil {
		return nil, err
	}
	return salvage, nil
}

// glean reads what it can from the damaged file, and reports whether read got to its end.
func (s *Store) glean(read func(*Reader)) bool {
	return s.inFile(reading, func(tx *txn) error {
		read(newReader(tx))
		return nil
	}) == nil
}

// gleanIndex is glean for the derived tables, whose rows another release may have laid out otherwise.
func (s *Store) gleanIndex(read func(*Reader)) bool {
	return s.inFile(reading, checkIndex) == nil && s.glean(read)
}

// salvageFile passes the events of the damaged file to use, and returns how many it is known to have had.
func (s *Store) salvageFile(use func([]Event) error, salvage *Salvage) (end Position, err error) {
	// A log that was cut short at a page's edge looks whole, but the chains still count every event.
	salvage.EndKnown = s.gleanIndex(func(r *Reader) {
		for range r.tables[chainsTable].scan(nil) {
			end++
		}
	})
	salvage.EndKnown = s.glean(func(r *Reader) { end = max(end, r.End()) }) || salvage.EndKnown

	var read Position
	err = s.readLog(s.inFile, batchSize, wholeLog, func(events []Event) error {
		read += Position(len(events))
		return nil
	})
	if err == nil && read == end {
		return end, s.readLog(s.inFile, batchSize, wholeLog, use)
	}

	file, err := os.Open(s.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	for fragments := range slices.Chunk(carve(file, info.Size()), batchSize) {
		var events []Event
		for _, f := range fragments {
			if event, ok := f.read(file); ok && (f.position <= end || !salvage.EndKnown) { // the rest were never committed
				events, end = append(events, event), max(end, f.position)
			}
		}
		if err := use(events); err != nil {
			return 0, err
		}
	}
	return end, nil
}

// takeStock compares the rebuilt bank with what the damaged file says that it had.
func (s *Store) takeStock(rebuilt *Writer, end Position, salvage *Salvage) error {
	salvage.Events = int(rebuilt.End())
	salvage.Lost = max(0, int(end)-salvage.Events)
	if salvage.Events > int(end) { // the file was an older copy, and a backup need not be the last word either
		salvage.EndKnown = false
	}
	if salvage.Events > 0 {
		salvage.Newest = time.Unix(0, int64(rebuilt.head.clock)).UTC()
	}
	s.glean(func(old *Reader) {
		if old.NeedsScrub() {
			rebuilt.markUnscrubbed()
		}
	})
	if salvage.Lost == 0 {
		return nil
	}
	affected := map[incident.Key]bool{}
	s.gleanIndex(func(old *Reader) {
		for subject, positions := range old.tables[subjectsTable].scan(nil) {
			if countNumbers(positions) > countNumbers(rebuilt.tables[subjectsTable].get(subject)) {
				affected[incident.Key(subject)] = true
			}
		}
	})
	s.gleanIndex(func(old *Reader) {
		for key, id := range old.tables[idsTable].scan(nil) {
			if affected[trailingKey(key)] {
				salvage.Affected = append(salvage.Affected, string(id))
			}
		}
	})
	return nil
}

func countNumbers(row []byte) (n int) {
	for numbers := wire.NewDecoder(row); !numbers.Done(); n++ {
		numbers.Uint()
	}
	return n
}

// keepDamaged copies the bank's file aside, and returns where. Moving it would leave a moment without a bank.
func (s *Store) keepDamaged() (string, error) {
	file, err := os.Open(s.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	dir := filepath.Join(s.dir, damagedDir)
	if err := makeDir(dir); err != nil {
		return "", s.cannotWrite(err)
	}
	kept, err := os.CreateTemp(dir, s.Now().UTC().Format("20060102T150405Z")+"-*.db")
	if err != nil {
		return "", s.cannotWrite(err)
	}
	_, err = io.Copy(kept, file)
	if err := cmp.Or(err, kept.Sync(), kept.Close(), syncDir(dir)); err != nil {
		_ = os.Remove(kept.Name())
		return "", s.cannotWrite(err)
	}
	return kept.Name(), nil
}
