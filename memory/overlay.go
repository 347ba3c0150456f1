package memory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"dejavu/incident"
)

// importsInOrder returns a story's imports, the newest source record last.
func importsInOrder(story []*entry) []*entry {
	var imports []*entry
	for _, e := range story {
		if e.Type == imported {
			imports = append(imports, e)
		}
	}
	slices.SortStableFunc(imports, func(a, b *entry) int { return recordDate(a.says.Record).Compare(recordDate(b.says.Record)) })
	return imports
}

// recordDate returns when the source last changed a record, or else a time that it must be newer than.
// The times that a person may correct in a sheet do not count, lest the correction look older.
func recordDate(record *incident.Incident) time.Time {
	if record.UpdatedAt.IsZero() && record.Status != incident.Open {
		return time.Time{}.Add(time.Second) // a resolved record is newer than an open one
	}
	return record.UpdatedAt
}

// overlay takes every field that an imported record has.
// A record without a title only adds notes, and what was read from them.
func (f *folded) overlay(record incident.Incident, importedAt time.Time) {
	f.addNotes(record.Notes)
	f.addProposals(record.Proposed)
	if record.Title == "" {
		return
	}
	f.Title, f.Status, f.Resolution = record.Title, cmp.Or(record.Status, incident.Resolved), record.Resolution
	f.Unattended = f.Unattended && record.Unattended
	for _, field := range [][2]*string{
		{&f.ID, &record.ID}, {&f.Source, &record.Source}, {&f.Description, &record.Description},
		{&f.Service, &record.Service}, {&f.Severity, &record.Severity}, {&f.URL, &record.URL},
		{&f.Runbook, &record.Runbook}, {&f.RootCause, &record.RootCause},
	} {
		*field[0] = cmp.Or(*field[1], *field[0])
	}
	f.OpenedAt = cmp.Or(record.OpenedAt, f.OpenedAt, record.ResolvedAt)
	f.UpdatedAt = cmp.Or(record.UpdatedAt, f.UpdatedAt)
	if f.ResolvedAt = cmp.Or(record.ResolvedAt, f.ResolvedAt); f.Status == incident.Open {
		f.ResolvedAt = time.Time{}
	}
	if len(record.Files) > 0 {
		f.Files = record.Files
	}
	if len(record.Actions) > 0 {
		f.Actions = slices.Clone(record.Actions)
	}
	f.setLabels(record.Labels)
	f.addChanges(record.Changes, false)
	f.addEpisodes(record.Episodes)
	f.addLinks(record.Links)
	f.touched = latest(f.touched, cmp.Or(latest(f.OpenedAt, f.UpdatedAt), importedAt))
}

func (f *folded) setLabels(labels map[string]string) {
	if f.Labels == nil && len(labels) > 0 {
		f.Labels = make(map[string]string, len(labels))
	}
	maps.Copy(f.Labels, labels)
}

func (f *folded) addNotes(notes []incident.Note) {
	f.Notes = merge(f.Notes, notes,
		func(a, b incident.Note) bool { return a.Text == b.Text && a.At.Equal(b.At) },
		func(kept *incident.Note, next incident.Note) { kept.By = cmp.Or(next.By, kept.By) })
}

func (f *folded) addProposals(proposals []incident.Proposal) {
	f.Proposed = merge(f.Proposed, proposals,
		func(a, b incident.Proposal) bool {
			return a.Action == b.Action && a.Quote == b.Quote && a.Verdict().Outcome() == b.Verdict().Outcome()
		},
		func(kept *incident.Proposal, next incident.Proposal) {
			kept.Decision = cmp.Or(next.Decision, kept.Decision)
		})
}

func (f *folded) addEpisodes(episodes []incident.Episode) {
	f.Episodes = merge(f.Episodes, episodes,
		func(a, b incident.Episode) bool { return a.Identity == b.Identity && a.Start.Unix() == b.Start.Unix() },
		func(kept *incident.Episode, next incident.Episode) { kept.End = latest(kept.End, next.End) })
}

func (f *folded) addChanges(changes []incident.Change, culprits bool) {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Culprit = changes[i].Culprit || culprits
	}
	f.Changes = merge(f.Changes, changes,
		func(a, b incident.Change) bool { return a.Ref == b.Ref && a.Summary == b.Summary },
		func(kept *incident.Change, next incident.Change) { kept.Culprit = kept.Culprit || next.Culprit })
}

func (f *folded) addLinks(links []incident.Link) {
	f.Links = merge(f.Links, links,
		func(a, b incident.Link) bool { return a.To == b.To },
		func(kept *incident.Link, next incident.Link) { *kept = next })
}

// merge appends the items that a list does not have, and lets the others update their twins.
// Items that come together are never taken for twins of each other.
func merge[T any](list, items []T, same func(a, b T) bool, update func(kept *T, next T)) []T {
	known := len(list)
	for _, item := range items {
		if i := slices.IndexFunc(list[:known], func(kept T) bool { return same(kept, item) }); i >= 0 {
			update(&list[i], item)
		} else {
			list = append(list, item)
		}
	}
	return list
}
