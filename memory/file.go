package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"unsafe"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"dejavu/memory/internal/pages"
)

// A txn is a transaction, with the file and the pages that it is on.
type txn struct {
	*bolt.Tx
	file  *os.File
	pages *pages.File
}

// inFile opens the bank's file and runs one transaction. The caller holds the lock.
// However the file is damaged, the result is an error and not a crash.
func (s *Store) inFile(mode access, run func(*txn) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			how, ok := blameFile(cause)
			if !ok {
				panic(cause)
			}
			err = s.damaged(how)
		}
	}()

	db, file, err := s.open(mode)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // a commit has synced before this
	tx := &txn{file: file}
	if tx.Tx, err = db.Begin(mode == writing); err != nil {
		return s.fileError(err)
	}
	defer func() { _ = tx.Rollback() }() // it fails only after a commit
	// These are the bytes that bbolt has mapped. They move only during a commit.
	if tx.pages, err = pages.Map(unsafe.Slice((*byte)(unsafe.Add(nil, db.Info().Data)), tx.Size())); err != nil {
		return s.fileError(err)
	}
	if err := s.checkFormat(tx); err != nil {
		return err
	}
	if err := run(tx); err != nil || mode == reading {
		return err
	}
	if err := tx.Commit(); err != nil {
		return s.cannotWrite(err)
	}
	return nil
}

// open hands the file to bbolt, having checked what bbolt reads on opening it.
func (s *Store) open(mode access) (db *bolt.DB, file *os.File, err error) {
	flag := os.O_RDONLY
	if mode == writing {
		flag = os.O_RDWR
	}
	opened, err := os.OpenFile(s.Path(), flag, 0)
	if err != nil {
		return nil, nil, s.fileError(err)
	}
	defer func() {
		if db == nil { // also on a panic, after which the file stays mapped and so would stay locked
			unlockFile(opened)
			_ = opened.Close()
		}
	}()
	size, err := s.inspect(opened, mode)
	if err != nil {
		return nil, nil, err
	}

	opts := &bolt.Options{
		ReadOnly: mode == reading, Timeout: s.Wait, NoStatistics: true,
		OpenFile: func(string, int, fs.FileMode) (*os.File, error) { return opened, nil },
	}
	if mode == writing && runtime.GOOS != "windows" { // Windows grows the file to fit the map
		opts.InitialMmapSize = size + 8<<20 // remapping copies every page that the transaction touched
	}
	if db, err = bolt.Open(s.Path(), 0o600, opts); err != nil {
		return nil, nil, s.fileError(err)
	}
	db.AllocSize = min(db.AllocSize, size/16) // a small bank stays a small file
	return db, opened, nil
}

// inspect checks a file's header and size, and for a writer its free pages. It returns the size.
func (s *Store) inspect(file *os.File, mode access) (int, error) {
	header, headerErr := pages.ReadHeader(file)
	info, err := file.Stat()
	switch {
	case err != nil:
		return 0, s.fileError(err)
	case info.Size() == 0: // bbolt would silently start afresh
		return 0, s.damaged("it is empty")
	case headerErr != nil:
		return 0, s.fileError(headerErr)
	case info.Size() < header.Size():
		return 0, s.damaged(fmt.Sprintf("it has %d of its %d bytes", info.Size(), header.Size()))
	case mode == writing:
		if err := header.CheckFreelist(file); err != nil {
			// A later format may keep no such list.
			if refusal := s.inFile(reading, func(*txn) error { return nil }); refusal != nil {
				return 0, refusal
			}
			return 0, s.fileError(err)
		}
	}
	return int(info.Size()), nil
}

// fileError tells a file that is damaged from one that is merely out of reach.
func (s *Store) fileError(err error) error {
	var errno syscall.Errno
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%w: another program holds %s", ErrBusy, s.Path())
	case errors.Is(err, fs.ErrNotExist):
		return s.damaged("it is missing; to start afresh instead, remove its folder")
	case errors.As(err, &errno) && errno != syscall.EIO:
		return fmt.Errorf("open the store: %w", err)
	}
	return s.damaged(err.Error())
}

func (s *Store) damaged(how string) error {
	return fmt.Errorf("%w: %s: %s", ErrDamaged, s.Path(), how)
}

// cannotWrite explains a failure of the disk. bbolt does not always keep the cause's type.
func (s *Store) cannotWrite(err error) error {
	return fmt.Errorf("cannot write to %s, whose disk may be full or read-only; what the store held is unharmed: %w", s.dir, err)
}

// A corruption is the panic with which a reader abandons a transaction on
// meeting a row that cannot be. Store.inFile turns it into ErrDamaged.
type corruption string

// mustBeSound abandons the transaction if a check of its pages failed.
func mustBeSound(err error) {
	if err != nil {
		panic(corruption(err.Error()))
	}
}

// blameFile says how the file's content caused the panic being recovered.
// It reports false for a bug, which must not be passed off as damage.
func blameFile(cause any) (how string, ok bool) {
	const unreadable = "one of its pages cannot be read"
	switch cause := cause.(type) {
	case corruption:
		return string(cause), true
	case interface{ Addr() uintptr }:
		return unreadable, true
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
			return unreadable, strings.HasPrefix(frame.Function, "go.etcd.io/bbolt")
		}
	}
	return "", false
}
