package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/incident/internal/headline"
)

var (
	errNoTitle   = errors.New("no title")
	errNotRecord = errors.New("not an incident")
)

// An entry is a value on its way to becoming a record. Its methods keep the
// first error, so that a reader is a plain list of assignments.
type entry struct {
	value
	Record
	reader *reader
	line   int
	err    error
	// exact is set for a record that dejavu wrote, whose texts need no tidying.
	exact bool
	cells loose
}

func (e *entry) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

func (e *entry) build() {
	in := &e.Incident
	if t, ok := e.reader.trackerOf(e.value); ok {
		e.Format, in.Source = t.name, t.name
		t.read(e)
		sortNotes(in.Notes)
		e.readFields(true)
	} else {
		e.Format = e.reader.fallback()
		e.readFields(false)
	}
	if !e.exact {
		tidy(in)
		e.nameRule()
	}
	switch {
	case e.Skipped != "":
	case e.Supplement && len(in.Notes) == 0:
		e.Skipped = "an update without a note"
	case e.Supplement:
	case strings.TrimSpace(in.Title) == "" && e.has("title") || in.Title == "" && e.reader.sheet:
		e.fail("the title is empty")
	case in.Title == "":
		// This comes before any other fault, as the record may be no incident at all.
		e.err = fmt.Errorf("%w: add one, or name the field that holds it with --map title=NAME", errNoTitle)
	default:
		in.Status = cmp.Or(in.Status, incident.Resolved)
		if !e.exact && !in.ResolvedAt.IsZero() && in.ResolvedAt.Before(in.OpenedAt) {
			e.reader.warn("line %d was resolved before it opened; such times are kept as they are", e.line)
		}
	}
}

func (r *reader) trackerOf(v value) (tracker, bool) {
	if r.Format == formatNative {
		return tracker{}, false
	}
	if i := slices.IndexFunc(r.trackers, func(t tracker) bool { return t.name == r.Format }); i >= 0 {
		return r.trackers[i], true
	}
	if v.has("title") && v.has("opened_at", "actions") {
		return tracker{}, false
	}
	for _, t := range r.trackers {
		if t.recognise(v) {
			return t, true
		}
	}
	return tracker{}, false
}

// time reads the first time at one of the paths.
func (e *entry) time(paths ...string) time.Time { return e.timeOf(e.get(paths...)) }

// note adds a remark to the timeline, unless it is blank.
func (e *entry) note(at time.Time, by, text string) {
	if strings.TrimSpace(text) != "" {
		e.Incident.Notes = append(e.Incident.Notes, incident.Note{At: at, By: by, Text: text})
	}
}

// resolution adds what a field says about how the incident ended.
func (e *entry) resolution(text string) {
	if !isPlaceholder(text) {
		e.note(e.Incident.ResolvedAt, "", "Resolution: "+strings.TrimSpace(text))
	}
}

// supplement marks the record as notes for the incident of that id, if one is named.
func (e *entry) supplement(id string) { e.Supplement, e.Incident.ID = true, id }

// identify gives the incident an id for people and a key from the source's own id.
func (e *entry) identify(shown, identity string) {
	e.Incident.ID = cmp.Or(shown, identity)
	if identity != "" {
		e.Incident.Key = incident.Incident{Source: e.Incident.Source, ID: identity}.ImportKey()
	}
}

// closed sets the status. An incident that is open again has not been resolved.
func (e *entry) closed(closed bool) {
	e.Incident.Status = incident.Resolved
	if !closed {
		e.Incident.Status, e.Incident.ResolvedAt = incident.Open, time.Time{}
	}
}

// status sets the status from a word that a team may have made up, and
// otherwise from whether the incident has an end.
func (e *entry) status(word string) {
	switch status, known := statusOf(word); {
	case known:
		e.closed(status == incident.Resolved)
	case word != "" || e.has("resolved_at", "resolved_on", "resolved", "closed_at"):
		e.closed(!e.Incident.ResolvedAt.IsZero())
	}
}

func (e *entry) label(name, content string) {
	if name == "" {
		return
	}
	if e.Incident.Labels == nil {
		e.Incident.Labels = map[string]string{}
	}
	e.Incident.Labels[name] = content
}

// nameRule keeps the rule that a monitor's stock title names, by which its next alert recalls the incident.
func (e *entry) nameRule() {
	if head, _ := headline.Parse(e.Incident.Title); head.Name != "" && e.Incident.Labels[incident.NameLabel] == "" {
		e.label(incident.NameLabel, head.Name)
	}
}

// sortNotes puts notes in order of time, with the undated ones last.
func sortNotes(notes []incident.Note) {
	slices.SortStableFunc(notes, func(a, b incident.Note) int {
		if a.At.IsZero() || b.At.IsZero() {
			return b.At.Compare(a.At)
		}
		return a.At.Compare(b.At)
	})
}
