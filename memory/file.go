package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// formatVersion changes only with the log's layout, and then needs a migration.
	formatVersion = 1
	// indexVersion changes with anything that derives from the log, terms included.
	indexVersion = 1
)

// The meta bucket and its keys hold plain text, so that any release can read the versions.
const (
	metaBucket = "meta"
	formatKey  = "format"
	indexKey   = "index"
)

var errStaleIndex = errors.New("the index was built by another release")

// inFile opens the bank's file and runs one transaction. The caller holds the lock.
// However the file is damaged, the result is an error and not a crash.
func (s *Store) inFile(mode access, run func(*bolt.Tx) error) (err error) {
	info, err := os.Stat(s.Path())
	if err != nil {
		return err
	}
	if info.Size() == 0 { // bbolt would silently start afresh
		return s.damaged("it is empty")
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if !blamesFile(cause) {
				panic(cause)
			}
			err = s.damaged(fmt.Sprint(cause))
		}
	}()

	db, err := bolt.Open(s.Path(), 0o600, s.boltOptions(mode, info.Size()))
	if err != nil {
		return s.openError(err)
	}
	defer func() { _ = db.Close() }() // a commit has synced before this
	checked := func(tx *bolt.Tx) error {
		if tx.Size() > info.Size() {
			return s.damaged(fmt.Sprintf("it has %d of its %d bytes", info.Size(), tx.Size()))
		}
		if err := s.checkFormat(tx); err != nil {
			return err
		}
		return run(tx)
	}
	if mode == reading {
		return db.View(checked)
	}
	return db.Update(checked)
}

func (s *Store) boltOptions(mode access, size int64) *bolt.Options {
	opts := &bolt.Options{ReadOnly: mode == reading, Timeout: s.Wait, FreelistType: bolt.FreelistMapType}
	if mode == writing && runtime.GOOS != "windows" { // Windows grows the file to fit the map
		opts.InitialMmapSize = int(size) + 8<<20 // remapping copies every page that the transaction touched
	}
	return opts
}

func (s *Store) openError(err error) error {
	var errno syscall.Errno
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%w: another program holds %s", ErrBusy, s.Path())
	case errors.As(err, &errno), errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("open the store: %w", err)
	}
	return s.damaged(err.Error())
}

func (s *Store) damaged(how string) error {
	return fmt.Errorf("%w: %s: %s", ErrDamaged, s.Path(), how)
}

func (s *Store) checkFormat(tx *bolt.Tx) error {
	switch version := readVersion(tx, formatKey); {
	case version > formatVersion:
		return fmt.Errorf("%w: %s has format %d and this one reads up to %d", ErrTooNew, s.Path(), version, formatVersion)
	case version < 1:
		return s.damaged("it has no format version")
	}
	return nil
}

func checkIndex(tx *bolt.Tx) error {
	if readVersion(tx, indexKey) != indexVersion {
		return errStaleIndex
	}
	return nil
}

// readVersion returns zero for a version that is missing or unreadable.
func readVersion(tx *bolt.Tx, key string) int {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(meta.Get([]byte(key))))
	return version
}

// A corruption is the panic with which a reader abandons a transaction on
// meeting a row that cannot be. Store.inFile turns it into ErrDamaged.
type corruption string

// blamesFile reports whether the panic being recovered came from the file's
// content, as opposed to a bug, which must not be passed off as damage.
func blamesFile(cause any) bool {
	switch cause.(type) {
	case corruption, interface{ Addr() uintptr }:
		return true
	}
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for panicking, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch {
		case frame.Function == "runtime.gopanic":
			panicking = true
		case panicking && !strings.HasPrefix(frame.Function, "runtime."):
			return strings.HasPrefix(frame.Function, "go.etcd.io/bbolt")
		}
	}
	return false
}
