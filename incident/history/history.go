// Package history reads the incidents that a team already has, and writes
// them out again.
//
// [ReadFile] tells the format from the content: dejavu's own JSON and YAML, a
// tracker's export, a spreadsheet saved as CSV, or Markdown postmortems. Where
// a file can be read in two ways it says so instead of guessing. [NewWriter]
// is the way back.
package history

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// Options settle what a file cannot say for itself. The zero value detects everything.
type Options struct {
	// Name is shown instead of the path, such as "standard input".
	Name string
	// Format is one of [Formats], and overrides detection.
	Format string
	// Map names the column or JSON path that holds a field, by the field's
	// name. An empty column leaves the field unread.
	Map map[string]string
	// DateOrder is "dmy" or "mdy", for dates such as 03/02/2026.
	DateOrder string
	// Zone is where times without an offset were written. Nil is UTC.
	Zone *time.Location
	// Warn hears what was left out or assumed, once for each file. It may be nil.
	Warn func(string)
}

// A Record is one item of a history. At most one of Bad, Skipped and Supplement is set.
type Record struct {
	Incident incident.Incident
	// Where locates the record for a person, such as "incidents.csv line 12".
	Where string
	// Format names the reader: "native", "sheet", "postmortem" or a tracker.
	Format string
	// Bad says why the record is malformed. It does not repeat Where.
	Bad error
	// Skipped says why a valid record is left out, in words shared by all such records.
	Skipped string
	// Supplement means that Incident holds only notes, for the incident with
	// the same [incident.Incident.ImportKey]. Its ID is empty when the file
	// does not say which incident that is.
	Supplement bool
	// Document is the full text of a postmortem.
	Document string
}

// The limits on one record. A history may hold any number of them.
const (
	maxRecord = 4 << 20
	maxDepth  = 100
	// maxValues bounds memory, as a value of two bytes takes forty times that once parsed.
	maxValues = 400_000
)

var (
	errTooLarge = errors.New("a record is larger than the limit of 4 MiB")
	errTooDeep  = errors.New("a record is nested deeper than the limit of 100")
	errTooMany  = errors.New("a record holds more than the limit of 400,000 values")
	// errStop unwinds the readers when the caller wants no more records.
	errStop = errors.New("stopped")
)

// ReadFile streams the records of a file, or of every history in a folder.
// An error ends the sequence and means that the input or the options cannot be
// used. A file may be read more than once, so path must not be a pipe.
func ReadFile(path string, opts Options) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		err := readPath(path, opts, func(record Record) error {
			if !yield(record, nil) {
				return errStop
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStop) {
			yield(Record{}, err)
		}
	}
}

func readPath(path string, opts Options, emit func(Record) error) error {
	opts.Format, opts.DateOrder = strings.ToLower(opts.Format), strings.ToLower(opts.DateOrder)
	if opts.Format != "" && !slices.Contains(Formats(), opts.Format) {
		return fmt.Errorf("unknown format %q: use one of %s", opts.Format, strings.Join(Formats(), ", "))
	}
	if order := opts.DateOrder; order != "" && order != dayFirst && order != monthFirst {
		return fmt.Errorf("unknown date order %q: use --dates dmy or --dates mdy", order)
	}
	mapped, err := parseMap(opts.Map)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return cannotOpen(path, err)
	}
	src := source{path: path, Options: opts, mapped: mapped}
	if src.Name == "" {
		src.Name = path
	}
	switch {
	case info.IsDir():
		return src.readFolder(emit)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file or a folder: save it to a file first", src.Name)
	}
	return newReader(src, emit).read()
}

// cannotOpen drops the name of the system call from an error.
func cannotOpen(path string, err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
