package history

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"dejavu/incident"
	"dejavu/incident/internal/textfile"
)

// A source is a file or a folder, and how to read it.
type source struct {
	Options
	path   string
	mapped []mapping
}

// A reader is one pass over one file. The syntaxes hand it values, and it emits records.
type reader struct {
	source
	emit     func(Record) error
	trackers []tracker
	calendar calendar
	sheet    bool // the values are rows of a table

	entry    entry // reused, as it is large
	count    int
	lastLine int
	held     *Record // may still grow by the records that follow
	heldSize int
	// rowPerAction is set while a sheet's rows each hold one action.
	rowPerAction bool

	bindings map[string]binding
	shape    []byte
	mapSeen  map[string]bool
	seen     map[incident.Key]int
	unread   []string
	warned   map[string]bool
}

func newReader(src source, emit func(Record) error) *reader {
	r := &reader{
		source: src, emit: emit, trackers: trackers(),
		bindings: map[string]binding{}, mapSeen: map[string]bool{},
		seen: map[incident.Key]int{}, warned: map[string]bool{},
	}
	r.calendar = calendar{order: src.DateOrder, survey: r.surveyDates}
	return r
}

func (r *reader) read() error {
	file, err := os.Open(r.path)
	if err != nil {
		return cannotOpen(r.Name, err)
	}
	defer func() { _ = file.Close() }() // only read
	return r.readFrom(file)
}

func (r *reader) readFrom(file io.Reader) error {
	decoded, err := textfile.NewReader(file)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	in := bufio.NewReaderSize(decoded, headSize)
	head, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	if strings.TrimSpace(string(head)) == "" && len(head) < headSize {
		return fmt.Errorf("%s is %w: check the export that wrote it", r.Name, errEmpty)
	}
	if err := r.syntax(string(head))(in); err != nil {
		return err
	}
	if err := r.release(); err != nil {
		return err
	}
	for _, m := range r.mapped {
		if m.column != "" && r.count > 0 && !r.mapSeen[m.column] {
			return fmt.Errorf("%s has no field %q: check --map", r.Name, m.column)
		}
	}
	if len(r.unread) > 0 {
		r.warn("ignored %s; --map FIELD=NAME reads one that matters", quoteAll(r.unread))
	}
	return nil
}

// surveyDates reads the file once more, only to see how it orders day and month.
func (r *reader) surveyDates() evidence {
	quiet := r.source
	quiet.Warn = nil
	survey := newReader(quiet, func(Record) error { return nil })
	survey.calendar.survey = nil
	_ = survey.read() // the pass that asked will meet the same error
	return survey.calendar.evidence
}

// record reads the value that starts on a line.
func (r *reader) record(v value, line int) error {
	if v.kind != object {
		return r.bad(line, fmt.Errorf("%q is %w: expected fields such as title", excerpt(v.String()), errNotRecord))
	}
	e := &r.entry
	*e = entry{value: v, reader: r, line: line}
	e.Where = r.locate(line)
	e.build()
	switch {
	case errors.Is(e.err, errDateOrder):
		return r.fatal(line, e.err)
	case e.err != nil:
		e.Record = Record{Where: e.Where, Format: e.Format, Bad: e.err}
	case e.Skipped != "":
		e.Supplement = false
	}
	r.rowPerAction = r.sheet && !e.cells.action.empty()
	return r.pass(e.Record, line)
}

// bad reports a record that could not be parsed, when the next one still can.
func (r *reader) bad(line int, err error) error {
	return r.pass(Record{Where: r.locate(line), Format: r.fallback(), Bad: err}, line)
}

func (r *reader) fatal(line int, err error) error {
	return fmt.Errorf("%s line %d: %w", r.Name, line, err)
}

func (r *reader) fallback() string {
	if r.sheet {
		return formatSheet
	}
	return formatNative
}

// locate counts a record and says where it is.
func (r *reader) locate(line int) string {
	r.count++
	where := r.Name + " line " + strconv.Itoa(line)
	if line == r.lastLine {
		where += ", record " + strconv.Itoa(r.count)
	}
	r.lastLine = line
	return where
}

// pass emits a record, after joining neighbours that belong together: the
// notes of one incident, or a sheet's rows that each hold one of its actions.
func (r *reader) pass(record Record, line int) error {
	if record.Skipped != "" {
		return r.emit(record)
	}
	if r.held != nil && (record.Supplement || r.rowPerAction) && continues(r.held, &record) && r.heldSize < maxRecord {
		in := &r.held.Incident
		in.Notes, in.Actions = append(in.Notes, record.Incident.Notes...), append(in.Actions, record.Incident.Actions...)
		if record.Incident.ResolvedAt.After(in.ResolvedAt) {
			in.ResolvedAt, in.Status = record.Incident.ResolvedAt, record.Incident.Status
		}
		in.RootCause = cmp.Or(record.Incident.RootCause, in.RootCause)
		r.heldSize += weight(&record.Incident)
		return nil
	}
	if err := r.release(); err != nil {
		return err
	}
	if record.Bad == nil && !record.Supplement {
		r.noteRepeat(&record.Incident, line)
	}
	if record.Supplement || r.rowPerAction && record.Bad == nil {
		held := record
		r.held, r.heldSize = &held, weight(&held.Incident)
		return nil
	}
	return r.emit(record)
}

func continues(held, next *Record) bool {
	a, b := &held.Incident, &next.Incident
	return next.Bad == nil && held.Supplement == next.Supplement && held.Format == next.Format &&
		a.ID == b.ID && a.Key == b.Key && a.Title == b.Title && a.Service == b.Service &&
		a.Description == b.Description && a.OpenedAt.Equal(b.OpenedAt) &&
		(held.Supplement || a.ID != "" || !a.OpenedAt.IsZero())
}

// weight estimates the memory that an incident's notes and actions take.
func weight(in *incident.Incident) int {
	const overhead = 64
	size := 0
	for _, note := range in.Notes {
		size += overhead + len(note.Text)
	}
	for _, verdict := range in.Actions {
		size += overhead + len(verdict.Action) + len(verdict.Note)
	}
	return size
}

func (r *reader) release() error {
	held := r.held
	if held == nil {
		return nil
	}
	r.held = nil
	if held.Supplement {
		sortNotes(held.Incident.Notes)
	}
	return r.emit(*held)
}

// noteRepeat warns when two records would be stored as one incident. To bound
// memory, it compares each record with the file's first ones only.
func (r *reader) noteRepeat(in *incident.Incident, line int) {
	const remembered = 20_000
	if r.Warn == nil {
		return
	}
	key := in.ImportKey()
	switch first, repeated := r.seen[key]; {
	case repeated && in.ID != "":
		r.warn("lines %d and %d share the id %q; records with one id are one incident", first, line, excerpt(in.ID))
	case repeated:
		r.warn("lines %d and %d share title, service and start, so they are one incident; give them ids to keep both", first, line)
	case len(r.seen) < remembered:
		r.seen[key] = line
	}
}

// warn passes on the first warning of each wording.
func (r *reader) warn(format string, args ...any) {
	if r.Warn != nil && !r.warned[format] {
		r.warned[format] = true
		r.Warn(r.Name + ": " + fmt.Sprintf(format, args...))
	}
}

// ignore remembers a field for the one warning that names all that were not read.
func (r *reader) ignore(key string) {
	if key = excerpt(key); len(r.unread) <= mostQuoted && !slices.Contains(r.unread, key) {
		r.unread = append(r.unread, key)
	}
}

const mostQuoted = 12

func quoteAll(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), mostQuoted)] {
		quoted = append(quoted, strconv.Quote(excerpt(name)))
	}
	if len(names) > mostQuoted {
		return strings.Join(quoted, ", ") + " and more"
	}
	return strings.Join(quoted, ", ")
}
