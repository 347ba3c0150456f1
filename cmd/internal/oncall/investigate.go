package oncall

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/incident/alerts"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// An Inquiry asks what to do about some alerts.
type Inquiry struct {
	Alerts []incident.Alert
	// Notes are remarks that came in with the alerts, for incidents that are already known.
	Notes []alerts.Note
	// Service overrides the one that the alerts name.
	Service string
	// Repos replaces the repositories that the settings name.
	Repos []string
	// At is when the alerts came, if not now.
	At time.Time
	// DryRun writes nothing. NoMemory reads nothing either, and gives the generic answer.
	DryRun, NoMemory bool
	Explain          bool
	// Warnings are repeated in each answer.
	Warnings []string
}

// Investigate answers once for each kind and service among the alerts. It
// opens, rejoins or closes their incidents, and makes those current.
//
// When the bank fails, it returns the best answers that it can along with the
// error, and nothing was recorded. A bank that is merely read-only costs a warning.
func (d *Desk) Investigate(ctx context.Context, inquiry Inquiry) ([]Answer, error) {
	d.prepare(ctx, &inquiry)
	if inquiry.NoMemory {
		return d.lookUp(nil, inquiry), nil
	}
	var failure error
	if !inquiry.DryRun {
		answers, err := d.admitAll(ctx, inquiry)
		if err == nil || ctx.Err() != nil {
			return answers, err
		}
		_ = d.MakeCurrent() // a verdict must not go to the incident before this one
		if failure = err; errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
			failure, inquiry.Warnings = nil, append(inquiry.Warnings, "the bank is read-only, so no incident was opened")
		}
	}

	var answers []Answer
	err := failure
	if !errors.Is(failure, memory.ErrBusy) { // it has been waited for long enough
		err = d.Store.View(ctx, func(r *memory.Reader) error {
			answers = d.lookUp(r, inquiry)
			return nil
		})
	}
	if err != nil && ctx.Err() == nil {
		inquiry.Warnings = append(inquiry.Warnings, "MEMORY IS UNAVAILABLE: these steps are generic, not your team's record")
		answers = d.lookUp(nil, inquiry)
	}
	return answers, cmp.Or(err, failure)
}

// prepare does all that must not be done while holding the bank.
func (d *Desk) prepare(ctx context.Context, inquiry *Inquiry) {
	inquiry.Alerts = slices.Clone(inquiry.Alerts)
	for i := range inquiry.Alerts {
		alert := &inquiry.Alerts[i]
		alert.Service = cmp.Or(inquiry.Service, alert.Service)
	}
	if !inquiry.NoMemory {
		d.addChanges(ctx, inquiry)
	}
	inquiry.Alerts = redact.Copy(d.Redactor, inquiry.Alerts)
	inquiry.Warnings = redact.Copy(d.Redactor, slices.Clip(inquiry.Warnings))
}

// lookUp answers without writing. A nil reader gives generic answers.
func (d *Desk) lookUp(r *memory.Reader, inquiry Inquiry) []Answer {
	var answers []Answer
	for _, g := range groupAlerts(r, inquiry.Alerts, d.Now()) {
		q := analyzer.Question{Alert: g.lead(), Explain: inquiry.Explain}
		var a Answer
		if in, ok := d.incidentOf(r, g); ok {
			a, _ = d.adviseOn(r, in, withChangesOf(in, q))
			a.Incident, a.Key, a.Status = "", incident.Key{}, ""
		} else {
			a = d.answer(r, q)
		}
		answers = append(answers, finish(a, g, inquiry))
	}
	return answers
}

func (d *Desk) admitAll(ctx context.Context, inquiry Inquiry) ([]Answer, error) {
	var answers []Answer
	err := d.update(ctx, inquiry.At, func(w *memory.Writer) error {
		for _, g := range groupAlerts(w.Reader, inquiry.Alerts, d.Now()) {
			q := analyzer.Question{Alert: g.lead(), Explain: inquiry.Explain}
			in, effect := d.admit(w, g)
			var a Answer
			if effect == "" {
				a = d.answer(w.Reader, q)
			} else {
				a = d.offer(w, in, withChangesOf(in, q))
			}
			a.Effect = effect
			answers = append(answers, finish(a, g, inquiry))
		}
		addNotes(w, inquiry.Notes)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(answers) > 0 { // even with no incident, lest its numbers be taken for those of the one before
		if err := d.MakeCurrent(keysOf(answers)...); err != nil {
			answers[0].Warnings = append(answers[0].Warnings, err.Error())
		}
	}
	return answers, nil
}

func keysOf(answers []Answer) []incident.Key {
	var keys []incident.Key
	for _, a := range answers {
		if !a.Key.IsZero() && !slices.Contains(keys, a.Key) {
			keys = append(keys, a.Key)
		}
	}
	return keys
}

func withChangesOf(in incident.Incident, q analyzer.Question) analyzer.Question {
	if len(q.Alert.Changes) == 0 {
		q.Alert.Changes = in.Changes
	}
	return q
}

func finish(a Answer, g group, inquiry Inquiry) Answer {
	a.Alerts, a.Warnings = len(g), append(a.Warnings, inquiry.Warnings...)
	return a
}

// addNotes puts each note on the incident of its alert, once however often it is delivered.
func addNotes(w *memory.Writer, notes []alerts.Note) {
	for _, note := range notes {
		text := note.Text
		if note.By != "" {
			text = note.By + ": " + text
		}
		in, ok := w.ByIdentity(note.Identity)
		if ok && !slices.ContainsFunc(in.Notes, func(n incident.Note) bool { return n.Text == text }) {
			w.Note(in.Key, text, proposalsFrom(in, note.Text))
		}
	}
}

// Advise answers again for an incident, or the current one when the id is
// empty, and records the numbers that it shows.
func (d *Desk) Advise(ctx context.Context, id string) (Answer, error) {
	var a Answer
	err := d.updateTarget(ctx, Occasion{Incident: id}, func(w *memory.Writer, in incident.Incident) error {
		a = d.offer(w, in, analyzer.Question{Alert: in.Alert()})
		return nil
	})
	return a, err
}

// Peek is [Desk.Advise] without writing. A step that was never offered has a number that nothing answers to.
func (d *Desk) Peek(ctx context.Context, id string) (Answer, error) {
	var a Answer
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		in, err := d.target(r, id)
		if err == nil {
			a, _ = d.adviseOn(r, in, analyzer.Question{Alert: in.Alert()})
		}
		return err
	})
	return a, err
}
