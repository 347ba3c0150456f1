package memory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"dejavu/incident"
)

// A folded incident is what its events add up to.
type folded struct {
	incident.Incident
	// touched is when anything last happened to it.
	touched time.Time
	// closed and reopenedAt are a person's last word on its status.
	closed     bool
	reopenedAt time.Time
}

// fold adds up the story of an incident. It reports false when no event in effect starts one.
//
// The alert comes first, imports lie over it, and people's events over those.
func fold(story []*entry) (folded, bool) {
	first := slices.IndexFunc(story, func(e *entry) bool {
		return e.Type == opened || e.Type == imported && e.says.Record.Title != ""
	})
	if first < 0 {
		return folded{}, false
	}
	var f folded
	f.Key, f.Status, f.Unattended = story[first].Subject, incident.Open, true
	if start := story[first]; start.Type == opened {
		f.open(*start.says.Alert, start.says.At)
	}
	for _, e := range importsInOrder(story) {
		f.overlay(withoutErased(*e.says.Record, erasedDigests(story)), e.says.At)
	}
	fromImports := len(f.Actions)
	for _, e := range story {
		if e.Type != imported && !e.isBookkeeping() {
			f.apply(e)
		}
	}
	f.finish(story, fromImports)
	return f, true
}

func (f *folded) open(alert incident.Alert, at time.Time) {
	f.OpenedAt = cmp.Or(alert.StartedAt, at)
	f.Title, f.Description, f.Service, f.Severity = alert.Title, alert.Description, alert.Service, alert.Severity
	f.URL, f.Runbook, f.Labels, f.Files = alert.URL, alert.Runbook, maps.Clone(alert.Labels), alert.Files
}

func (f *folded) apply(e *entry) {
	says := e.says
	switch e.Type {
	case opened:
		f.addEpisodes(says.Episodes)
		f.addChanges(says.Alert.Changes, false)
	case alerted:
		f.addEpisodes(says.Episodes)
		f.addChanges(says.Changes, false)
	case offered:
		for _, offer := range says.Offers {
			offer.By = e.Author
			f.Offers = append(f.Offers, offer)
		}
	case judged:
		verdict := *says.Verdict
		verdict.At, verdict.By = says.At, e.Author
		f.Actions = append(f.Actions, verdict)
	case noted:
		f.addNotes([]incident.Note{{At: says.At, By: e.Author, Text: says.Text}})
		f.addProposals(says.Proposals)
	case proposed:
		f.addProposals(says.Proposals)
	case resolved:
		f.resolve(says)
	case reopened:
		f.Status, f.Resolution, f.ResolvedAt = incident.Open, "", time.Time{}
		f.closed, f.reopenedAt = false, says.At
	case edited:
		f.edit(*says.Edit)
	case linked:
		f.addLinks([]incident.Link{{To: says.Other, Relation: says.Relation, At: says.At, By: e.Author}})
	case reviewed: // finish applies it, once every proposal is known
	default:
		return
	}
	f.Unattended = f.Unattended && (e.Type == opened || e.Type == alerted || e.Type == offered || e.Type == proposed || e.Type == reviewed)
	f.touched = latest(f.touched, says.At)
}

func (f *folded) resolve(says *payload) {
	if f.Status != incident.Resolved { // resolving again only adds to the record
		f.ResolvedAt = says.At
	}
	f.Status, f.closed = incident.Resolved, true
	f.Resolution, f.RootCause = cmp.Or(says.Resolution, f.Resolution), cmp.Or(says.Text, f.RootCause)
	f.addChanges(says.Changes, true)
}

func (f *folded) edit(edit Edit) {
	assign(&f.Title, edit.Title)
	assign(&f.Description, edit.Description)
	assign(&f.Service, edit.Service)
	assign(&f.Severity, edit.Severity)
	assign(&f.RootCause, edit.RootCause)
	assign(&f.OpenedAt, edit.OpenedAt)
	assign(&f.ResolvedAt, edit.ResolvedAt)
	assign(&f.Files, edit.Files)
	f.setLabels(edit.Labels)
	maps.DeleteFunc(f.Labels, func(name, value string) bool {
		_, named := edit.Labels[name]
		return named && value == ""
	})
}

// finish settles what depends on the whole story.
func (f *folded) finish(story []*entry, fromImports int) {
	f.ID = cmp.Or(f.ID, shortID(f.Key))
	recorded := f.Actions[fromImports:]
	slices.SortStableFunc(recorded, func(a, b incident.Verdict) int { return a.At.Compare(b.At) })
	if len(recorded) > 0 { // an export of this bank may have been imported into it
		f.Actions = append(slices.DeleteFunc(slices.Clone(f.Actions[:fromImports]), func(v incident.Verdict) bool {
			return slices.ContainsFunc(recorded, func(own incident.Verdict) bool {
				return v.Action == own.Action && v.Worked == own.Worked && v.At.Equal(own.At)
			})
		}), recorded...)
	}
	slices.SortStableFunc(f.Notes, func(a, b incident.Note) int { return a.At.Compare(b.At) })
	for _, e := range story {
		for i := range f.Proposed {
			if e.Type == reviewed && f.Proposed[i].Digest() == e.says.Digests[0] {
				f.Proposed[i].Decision = e.says.Decision
			}
		}
	}
	f.closeWithAlerts()
	if f.Resolution == incident.Cleared && !f.WantsVerdict() {
		f.Resolution = ""
	}
}

// closeWithAlerts resolves an incident once all its alerts have, unless someone reopened it since.
func (f *folded) closeWithAlerts() {
	var ended time.Time
	for _, episode := range f.Episodes {
		if episode.End.IsZero() {
			return
		}
		ended = latest(ended, episode.End)
	}
	switch {
	case !ended.After(f.reopenedAt):
	case f.Status == incident.Open:
		f.Status, f.Resolution, f.Unattended = incident.Resolved, incident.Cleared, false
		f.ResolvedAt = cmp.Or(f.ResolvedAt, ended)
	case f.closed && ended.Before(f.ResolvedAt): // the trouble ended before anyone wrote that down
		f.ResolvedAt = ended
	}
}

func shortID(key incident.Key) string { return "INC-" + key.Short() }

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
