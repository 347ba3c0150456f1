package memory

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	keptBackups = 3
	// backupName is the layout of a backup's name, which sorts by time.
	backupName = "20060102T150405Z.jsonl"
	// partialName is a backup's name until it is complete.
	partialName = "partial"
)

// A backup is a copy of the log, one event a line, as `dejavu export --events` writes it.
type backup struct {
	path string
	at   time.Time
}

// backups returns the bank's backups, newest first.
func (s *Store) backups() ([]backup, error) {
	dir := filepath.Join(s.dir, backupsDir)
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var backups []backup
	for _, file := range slices.Backward(files) {
		if at, err := time.Parse(backupName, file.Name()); err == nil {
			backups = append(backups, backup{filepath.Join(dir, file.Name()), at})
		}
	}
	return backups, err
}

// BackupDue reports whether the bank has changed since its last backup, and that
// one is ten minutes old, plus a minute for each of its megabytes. It opens no file.
func (s *Store) BackupDue() bool {
	file, err := os.Stat(s.Path())
	if err != nil {
		return false
	}
	backups, err := s.backups()
	if err != nil || len(backups) == 0 {
		return err == nil
	}
	newest, err := os.Stat(backups[0].path)
	return err == nil && !file.ModTime().Equal(newest.ModTime()) &&
		s.Now().Sub(backups[0].at).Abs() >= time.Duration(10+newest.Size()>>20)*time.Minute
}

// Backup copies the log into the bank's backups folder, in transactions so short
// that others do not notice. A damaged log is not copied. Of the backups past the
// newest three it removes those that hold nothing that the bank lacks.
func (s *Store) Backup(ctx context.Context) error {
	if !s.Exists() {
		return nil
	}
	unlock, err := s.lockUpkeep(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	older, err := s.addBackup(ctx)
	if err != nil {
		return err
	}
	for _, old := range older[min(len(older), keptBackups-1):] {
		lacking := 0
		if _, err := s.compareBackup(ctx, old, func(events []Event) error {
			lacking += len(events)
			return nil
		}); err != nil {
			return err
		}
		if lacking == 0 {
			if err := os.Remove(old.path); err != nil {
				return err
			}
		}
	}
	return nil
}

// addBackup writes a backup, and returns those that were there before. The caller holds the upkeep lock.
func (s *Store) addBackup(ctx context.Context) (older []backup, err error) {
	if older, err = s.backups(); err != nil {
		return nil, err
	}
	source, err := os.Stat(s.Path())
	if err != nil {
		return nil, s.fileError(err)
	}
	dir, at := filepath.Join(s.dir, backupsDir), s.Now().UTC()
	if len(older) > 0 {
		at = latest(at, older[0].at.Add(time.Second))
	}
	partial := filepath.Join(dir, partialName)
	defer func() { _ = os.Remove(partial) }()
	if err := s.writeLog(ctx, partial); err != nil {
		return nil, err
	}
	// A backup bears the time of the file that it copied, by which BackupDue sees a change.
	if err := os.Chtimes(partial, time.Time{}, source.ModTime()); err != nil {
		return nil, err
	}
	if err := os.Rename(partial, filepath.Join(dir, at.Format(backupName))); err != nil {
		return nil, err
	}
	return older, syncDir(dir)
}

func (s *Store) writeLog(ctx context.Context, path string) error {
	if err := makeDir(filepath.Dir(path)); err != nil {
		return s.cannotWrite(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return s.cannotWrite(err)
	}
	out := bufio.NewWriterSize(file, 1<<20)
	lines := json.NewEncoder(out)
	err = s.readLog(s.lockingEach(ctx), sipSize, wholeLog, func(events []Event) error {
		for _, event := range events {
			if err := lines.Encode(eventLine{event.Hash(), plainEvent(event)}); err != nil {
				return s.cannotWrite(err)
			}
		}
		// One sync of the whole at the end would hold up a writer's own.
		if err := cmp.Or(out.Flush(), file.Sync()); err != nil {
			return s.cannotWrite(err)
		}
		return nil
	})
	if closing := file.Close(); err == nil && closing != nil {
		return s.cannotWrite(closing)
	}
	return err
}

// read passes the backup's sound events to use, in batches, and returns how many lines were not.
func (b backup) read(size int, use func([]Event) error) (spoiled int, err error) {
	file, err := os.Open(b.path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	var batch []Event
	for lines, done := bufio.NewReaderSize(file, 1<<20), false; !done; {
		line, err := lines.ReadBytes('\n')
		if done = errors.Is(err, io.EOF); err != nil && !done {
			return spoiled, err
		}
		var event Event
		if event.UnmarshalJSON(line) == nil {
			batch = append(batch, event)
		} else if len(line) > 0 {
			spoiled++
		}
		if len(batch) == size || done && len(batch) > 0 {
			if err := use(batch); err != nil {
				return spoiled, err
			}
			batch = nil
		}
	}
	return spoiled, nil
}

// compareBackup passes to use the events that a backup has and the bank lacks,
// as it does once its file has been swapped for an older one.
func (s *Store) compareBackup(ctx context.Context, b backup, use func(lacking []Event) error) (spoiled int, err error) {
	return b.read(sipSize, func(events []Event) error {
		err := s.View(ctx, func(r *Reader) error {
			events = slices.DeleteFunc(events, func(e Event) bool {
				_, known := r.position(Link{e.Origin, e.Seq, e.Hash()})
				return known
			})
			return nil
		})
		if err != nil || len(events) == 0 {
			return err
		}
		return use(events)
	})
}

// renewBackups puts one new backup in the place of all that there are, having
// merged into the bank what only they held. The caller holds the upkeep lock.
func (s *Store) renewBackups(ctx context.Context) error {
	older, err := s.backups()
	if err != nil || len(older) == 0 {
		return err
	}
	for _, old := range older {
		if _, err := s.compareBackup(ctx, old, s.receiver(ctx)); err != nil {
			return err
		}
	}
	if _, err := s.addBackup(ctx); err != nil {
		return err
	}
	for _, old := range older {
		if err := os.Remove(old.path); err != nil {
			return err
		}
	}
	return syncDir(filepath.Join(s.dir, backupsDir))
}
