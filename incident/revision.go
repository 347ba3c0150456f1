package incident

import (
	"slices"
	"time"
)

// A Revision is an incident as it was known from one moment until the next revision.
type Revision struct {
	At       time.Time
	Incident Incident
}

// Revisions returns the states through which the incident passed, oldest
// first, as far as the times within it tell.
func (in Incident) Revisions() []Revision {
	moments := []time.Time{in.OpenedAt, in.outcomeKnownAt()}
	for _, verdict := range in.Actions {
		moments = append(moments, verdict.At)
	}
	for _, note := range in.Notes {
		moments = append(moments, note.At)
	}
	for _, link := range in.Links {
		moments = append(moments, link.At)
	}
	moments = append(moments, in.proposalsKnownAt())
	moments = slices.DeleteFunc(moments, func(at time.Time) bool { return at.Before(in.OpenedAt) })
	slices.SortFunc(moments, time.Time.Compare)

	var revisions []Revision
	for _, at := range slices.CompactFunc(moments, time.Time.Equal) {
		revisions = append(revisions, Revision{At: at, Incident: in.AsOf(at)})
	}
	return revisions
}

// AsOf returns the incident without what became known after a moment. What has
// no time of its own is taken to have been known when the incident was resolved.
func (in Incident) AsOf(moment time.Time) Incident {
	unknown := in.outcomeKnownAt().After(moment)
	later := func(at time.Time) bool { return at.After(moment) || at.IsZero() && unknown }
	if unknown || in.proposalsKnownAt().After(moment) {
		in.Proposed = nil
	}
	in.Actions = slices.DeleteFunc(slices.Clone(in.Actions), func(v Verdict) bool { return later(v.At) })
	in.Notes = slices.DeleteFunc(slices.Clone(in.Notes), func(n Note) bool { return later(n.At) })
	in.Links = slices.DeleteFunc(slices.Clone(in.Links), func(l Link) bool { return later(l.At) })
	if unknown {
		in.Status, in.ResolvedAt, in.Resolution, in.RootCause = Open, time.Time{}, "", ""
		in.Changes = slices.Clone(in.Changes)
		for i := range in.Changes {
			in.Changes[i].Culprit = false
		}
	}
	return in
}

func (in Incident) outcomeKnownAt() time.Time {
	if in.ResolvedAt.After(in.OpenedAt) {
		return in.ResolvedAt
	}
	return in.OpenedAt
}

// proposalsKnownAt returns the time of the last note, since any of them may be a proposal's source.
func (in Incident) proposalsKnownAt() time.Time {
	at := in.OpenedAt
	for _, note := range in.Notes {
		if note.At.After(at) {
			at = note.At
		}
	}
	return at
}
