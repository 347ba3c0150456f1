// Package patterns reads a whole history for what no one incident shows: what
// recurs, what goes together, what is getting worse and which files are dangerous.
//
// Start with [New]. Everything here is arithmetic that cites its incidents: it
// does no I/O, gives the same answer for the same incidents in any order, and only ever proposes.
package patterns

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"dejavu/incident"
)

const (
	// maxItems is the length of a section at most.
	maxItems = 5
	// maxCited is how many of the incidents behind a claim are named.
	maxCited = 20
)

// Options says how a history is read. The zero value is ready to use.
type Options struct {
	// Zone is where weekdays and times of day are told. Nil is UTC.
	Zone *time.Location
	// Kinds holds the signatures of each kind's profiles. Any other profile is a kind of its own.
	Kinds [][]incident.Signature
	// Actions holds what people have said about which wordings are one action.
	Actions []incident.ActionRule
}

// A History is a bank's incidents, ready to be counted. It is safe for concurrent use.
type History struct {
	zone *time.Location
	// troubles leaves out duplicates and look-ups that nobody followed up. Oldest first.
	troubles []*trouble
	// dated is the part of troubles whose start is known.
	dated      []*trouble
	unattended []*incident.Incident
	// kinds is in order of first appearance.
	kinds []*kind
}

// A trouble is an incident that counts.
type trouble struct {
	*incident.Incident
	// number is its place in [History.troubles].
	number int
	kind   *kind
	// tries holds the verdicts that count, in the order of first tries.
	tries []try
	// day numbers the local date on which it began, from 1970-01-01, a Thursday.
	day  int
	hour int
	// lot decides which of a day's incidents speaks for it, whatever their times.
	lot uint64
}

// A try is a verdict with its action's key.
type try struct {
	incident.Verdict
	key string
}

type kind struct {
	name string
	// troubles is oldest first.
	troubles []*trouble
}

// noHour is the hour of an incident whose record gives only its date.
const noHour = -1

// New prepares incidents, given in any order. It keeps them and does not change them.
func New(incidents []incident.Incident, opts Options) *History {
	h := &History{zone: cmp.Or(opts.Zone, time.UTC)}
	actions, kindOf := incident.NewActions(opts.Actions), sorter(opts.Kinds)
	for _, in := range episodes(incidents) {
		if in.Unattended {
			h.unattended = append(h.unattended, in)
			continue
		}
		key := in.ImportKey()
		t := &trouble{Incident: in, number: len(h.troubles), kind: kindOf(in), lot: binary.BigEndian.Uint64(key[:])}
		if len(t.kind.troubles) == 0 {
			h.kinds = append(h.kinds, t.kind)
		}
		for _, verdict := range actions.Outcomes(in.Actions) {
			t.tries = append(t.tries, try{verdict, actions.Key(verdict.Action)})
		}
		t.kind.troubles, h.troubles = append(t.kind.troubles, t), append(h.troubles, t)
	}
	for _, k := range h.kinds {
		k.name = commonest(k.troubles, func(t *trouble) string { return cmp.Or(t.Labels[incident.NameLabel], t.Title) })
	}
	h.dated = slices.DeleteFunc(slices.Clone(h.troubles), func(t *trouble) bool { return t.OpenedAt.IsZero() })
	h.placeInTime()
	return h
}

// A Span says how much history there is.
type Span struct {
	Incidents int       `json:"incidents"`
	First     time.Time `json:"first,omitzero"`
	Last      time.Time `json:"last,omitzero"`
}

// Span returns the number of incidents that count, and when the first and the last began.
func (h *History) Span() Span {
	span := Span{Incidents: len(h.troubles)}
	if len(h.dated) > 0 {
		span.First, span.Last = h.dated[0].OpenedAt.In(h.zone), h.dated[len(h.dated)-1].OpenedAt.In(h.zone)
	}
	return span
}

// placeInTime gives each incident its local day and hour. Where many began on the
// stroke of midnight, their source kept only dates, and their hour is not known.
func (h *History) placeInTime() {
	midnight := func(t time.Time) bool { return t.Hour() == 0 && t.Minute() == 0 && t.Second() == 0 }
	onlyDate := func(t *trouble) bool { return midnight(t.OpenedAt) || midnight(t.OpenedAt.In(h.zone)) }
	datesAreCommon := len(where(h.dated, onlyDate))*10 > len(h.dated)
	for _, t := range h.dated {
		local := t.OpenedAt.In(h.zone)
		t.day, t.hour = dayOf(local), local.Hour()
		if datesAreCommon && onlyDate(t) {
			t.hour = noHour
			if midnight(t.OpenedAt) {
				t.day = dayOf(t.OpenedAt)
			}
		}
	}
}

const secondsADay = 24 * 60 * 60

func dayOf(t time.Time) int {
	year, month, day := t.Date()
	return int(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsADay)
}

func dateOf(day int) time.Time { return time.Unix(int64(day)*secondsADay, 0).UTC() }

// sorter returns a function that gives each incident its kind.
func sorter(known [][]incident.Signature) func(*incident.Incident) *kind {
	bySignature, byWording := map[incident.Signature]*kind{}, map[[2]string]*kind{}
	for _, signatures := range known {
		k := &kind{}
		for _, signature := range signatures {
			bySignature[signature] = k
		}
	}
	return func(in *incident.Incident) *kind {
		name, title := in.Labels[incident.NameLabel], in.Title
		if name != "" {
			title = ""
		}
		wording := [2]string{name, title}
		if byWording[wording] == nil {
			signature := incident.Alert{Title: title, Labels: map[string]string{incident.NameLabel: name}}.Profile().Signature
			bySignature[signature] = cmp.Or(bySignature[signature], &kind{})
			byWording[wording] = bySignature[signature]
		}
		return byWording[wording]
	}
}

// episodes returns the incidents oldest first. An episode that was recorded twice comes once, with the verdicts of both.
func episodes(incidents []incident.Incident) []*incident.Incident {
	sorted := oldestFirst(incidents)
	places, foldedInto := make(map[incident.Key]int, len(sorted)), map[int]int{}
	for i, in := range sorted {
		places[in.ImportKey()] = i
	}
	for i, in := range sorted {
		link := slices.IndexFunc(in.Links, func(l incident.Link) bool { return l.Relation == incident.Duplicate })
		if link < 0 {
			continue
		}
		at, ok := places[in.Links[link].To]
		for ok && sorted[at] == nil {
			at = foldedInto[at]
		}
		if ok && at != i {
			both := *sorted[at]
			both.Actions, both.Unattended = slices.Concat(in.Actions, both.Actions), false
			sorted[at], sorted[i], foldedInto[i] = &both, nil, at
		}
	}
	return slices.DeleteFunc(sorted, func(in *incident.Incident) bool { return in == nil })
}

func oldestFirst(incidents []incident.Incident) []*incident.Incident {
	sorted := make([]*incident.Incident, len(incidents))
	for i := range incidents {
		sorted[i] = &incidents[i]
	}
	slices.SortFunc(sorted, func(a, b *incident.Incident) int {
		if order := a.OpenedAt.Compare(b.OpenedAt); order != 0 {
			return order
		}
		return a.ImportKey().Compare(b.ImportKey())
	})
	return sorted
}

// Evidence names the newest 20 of the incidents behind a claim, newest first.
type Evidence struct {
	IDs  []string       `json:"evidence"`
	Keys []incident.Key `json:"-"`
}

// cite returns the evidence of some troubles, given oldest first.
func cite(troubles []*trouble) Evidence {
	evidence := Evidence{IDs: []string{}}
	for _, t := range slices.Backward(last(troubles, maxCited)) {
		evidence.IDs, evidence.Keys = append(evidence.IDs, t.ID), append(evidence.Keys, t.ImportKey())
	}
	return evidence
}

// commonest returns the text that most items have, the earliest to get there on a tie.
func commonest[T any](items []T, text func(T) string) string {
	seen, best, most := map[string]int{}, "", 0
	for _, item := range items {
		s := text(item)
		if seen[s]++; seen[s] > most {
			best, most = s, seen[s]
		}
	}
	return best
}

func where[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// first returns up to n items, and never nil.
func first[T any](items []T, n int) []T { return append([]T{}, items[:min(n, len(items))]...) }

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
