package alerts

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// A reading is one call of [Read]. Readers report to it, and it keeps the first error.
type reading struct {
	result  Result
	err     error
	now     time.Time
	formats []format
	forced  *format // nil when the format is detected
	log     digest  // all log lines of the input, which become one alert
	opened  int     // envelopes around what is being read
}

const emptyList = "the list of alerts is empty"

func newReading(opts Options) (*reading, error) {
	r := &reading{now: opts.Now, formats: formats()}
	if r.now.IsZero() {
		r.now = time.Now().UTC()
	}
	if opts.Format != "" {
		i := slices.IndexFunc(r.formats, func(f format) bool { return strings.EqualFold(f.name, opts.Format) })
		if i < 0 {
			return nil, fmt.Errorf("unknown alert format %q; use one of %s", opts.Format, strings.Join(Formats(), ", "))
		}
		r.forced = &r.formats[i]
	}
	return r, nil
}

// input reads a whole input, or the message inside an envelope.
func (r *reading) input(text string) {
	text = unwrapText(text)
	switch {
	case r.forced != nil && r.forced.readJSON == nil, !looksLikeJSON(text):
		r.text(text, r.forced)
	case r.startsJSONLog(text):
		r.text(text, &format{name: logsFormat, isText: always[string], readText: readLog})
	default:
		for value, err := range jsonValues(text) {
			if r.err = cmp.Or(r.err, err); r.err != nil {
				return
			}
			r.value(value)
		}
	}
}

// startsJSONLog reports whether text is a log of JSON lines, which may have
// plain lines among them, such as a panic.
func (r *reading) startsJSONLog(text string) bool {
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if rest == "" || r.forced != nil && r.forced.name != logsFormat {
		return false
	}
	first, ok := parseObject(line)
	if !ok {
		return false
	}
	name := r.detectJSON(first).name
	return r.forced != nil || name == logsFormat || name == unknownFormat && isTimedMessage(first)
}

// text reads text in the given format, or in the detected one if that is nil.
func (r *reading) text(text string, f *format) {
	for line := range strings.Lines(text) {
		if !r.fits(line) {
			return
		}
	}
	if f == nil {
		f = r.detectText(text)
	}
	if f.readText == nil {
		r.fail("the input is not JSON, so it is not in the %s format; leave the format out to have it detected", f.name)
		return
	}
	r.run(f, r.forced == nil || f.isText(text), func() { f.readText(r, text) })
}

// value reads one JSON value: a document, or a list of them.
func (r *reading) value(value node) {
	switch {
	case value.IsArray():
		if value.isEmpty() {
			r.skip(emptyList)
		}
		for item := range value.items() {
			if r.value(item); r.err != nil {
				return
			}
		}
	case !value.IsObject():
		r.fail("expected a JSON object for an alert, found %s", clip(oneLine(value.Raw), 40))
	case r.openEnvelope(value):
	default:
		f := r.forced
		if f == nil {
			f = r.detectJSON(value)
		}
		if f.batch || r.fits(value.Raw) {
			r.run(f, r.forced == nil || f.isJSON(value), func() { f.readJSON(r, value) })
		}
	}
}

// run calls a reader. One that was forced on input that it does not recognise
// has to find an alert: its "nothing to see" would be a misreading.
func (r *reading) run(f *format, recognised bool, read func()) {
	before := len(r.result.Alerts)
	read()
	r.result.Format = cmp.Or(r.result.Format, f.name)
	if !recognised && f.name != logsFormat && len(r.result.Alerts) == before {
		r.fail("the input is not in the %s format; leave the format out to have it detected", f.name)
	}
}

func (r *reading) detectJSON(doc node) *format {
	return &r.formats[slices.IndexFunc(r.formats, func(f format) bool { return f.isJSON != nil && f.isJSON(doc) })]
}

func (r *reading) detectText(text string) *format {
	return &r.formats[slices.IndexFunc(r.formats, func(f format) bool { return f.isText != nil && f.isText(text) })]
}

// records yields the objects of a list for as long as they keep to the limits.
func (r *reading) records(list node) iter.Seq[node] {
	return func(yield func(node) bool) {
		if list.isEmpty() {
			r.skip(emptyList)
		}
		for item := range list.items() {
			if !item.IsObject() {
				r.fail("expected a JSON object for an alert, found %s", clip(oneLine(item.Raw), 40))
			}
			if r.err != nil || !r.fits(item.Raw) || !yield(item) {
				return
			}
		}
	}
}

// fits reports whether a record keeps to the size limit, and fails the reading if not.
func (r *reading) fits(record string) bool {
	if len(record) > maxRecord {
		r.fail("one record is over the limit of %d MiB; pass only the part that describes the alert", maxRecord>>20)
	}
	return len(record) <= maxRecord
}

// add records a sender's alert, filling in what its labels and its text imply.
func (r *reading) add(alert incident.Alert) {
	alert.Service = cmp.Or(alert.Service, alert.Labels["service"])
	alert.Severity = cmp.Or(alert.Severity, alert.Labels["severity"])
	alert.Runbook = cmp.Or(alert.Runbook, alert.Labels["runbook_url"], findRunbook(alert.Description))
	r.keep(alert)
}

// keep records an alert as it is, within the bounds that [Read] promises.
func (r *reading) keep(alert incident.Alert) {
	alert = tidy(alert)
	if alert.Status == incident.Firing {
		alert.EndedAt = time.Time{}
	} else if alert.EndedAt.IsZero() {
		alert.EndedAt = r.now
	}
	switch {
	case alert.Title == "" && (alert.Status == incident.Firing || alert.Identity == ""):
		r.fail("alert %d has no title or description; say what fired in a \"title\" field, or as text", len(r.result.Alerts)+1)
	case len(r.result.Alerts) == maxAlerts:
		r.fail("the input is over the limit of %d alerts; pass fewer", maxAlerts)
	default:
		r.result.Alerts = append(r.result.Alerts, alert)
	}
}

func (r *reading) note(note Note) {
	note.Text, note.By = clip(printable(note.Text), maxDescription), field(note.By)
	if len(r.result.Notes) == maxAlerts {
		r.fail("the input is over the limit of %d notes; pass fewer", maxAlerts)
	} else if note.Identity = field(note.Identity); note.Identity != "" && note.Text != "" {
		r.result.Notes = append(r.result.Notes, note)
	}
	r.skip("this is a note on an alert, not an alert")
}

// skip says why a record is no alert. It shows only if no other record is one.
func (r *reading) skip(why string) {
	r.result.Nothing = cmp.Or(r.result.Nothing, field(why))
}

func (r *reading) warn(format string, args ...any) {
	const maxWarnings = 10
	if len(r.result.Warnings) == maxWarnings {
		return
	}
	if warning := field(fmt.Sprintf(format, args...)); !slices.Contains(r.result.Warnings, warning) {
		r.result.Warnings = append(r.result.Warnings, warning)
	}
}

func (r *reading) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reading) finish() (Result, error) {
	r.log.report(r)
	switch {
	case r.err != nil:
		return Result{}, r.err
	case len(r.result.Alerts) > 0:
		r.result.Nothing = ""
	default:
		r.skip("the input holds no alert")
	}
	return r.result, nil
}
