package memory

import (
	"iter"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// A Filter chooses incidents. The zero value chooses all.
type Filter struct {
	// Text holds words that must all occur in an incident, in any field and inflection.
	Text    string
	Service string
	Status  incident.Status
	// WantsVerdict chooses those for which [incident.Incident.WantsVerdict] holds.
	WantsVerdict bool
	// Since and Until bound when an incident opened. Until is not included.
	Since, Until time.Time
}

// List returns the newest incidents that a filter chooses, up to limit, newest first.
func (r *Reader) List(filter Filter, limit int) []incident.Incident {
	filter.Service = incident.ServiceKey(filter.Service)
	wanted := parseSearch(filter.Text)
	candidates := r.newestFirst(filter)
	if len(wanted.terms) > 0 {
		candidates = r.withTerms(wanted.terms, filter)
	}
	var found []incident.Incident
	for in := range candidates {
		if len(found) == limit {
			break
		}
		if filter.passes(summarise(in), in.OpenedAt) && wanted.foundIn(in) {
			found = append(found, in)
		}
	}
	return found
}

func (f Filter) passes(s summary, opened time.Time) bool {
	return (f.Service == "" || f.Service == s.service) &&
		(f.Status == "" || (f.Status == incident.Open) == s.open) &&
		(!f.WantsVerdict || s.wantsVerdict) &&
		!opened.Before(f.Since) && (f.Until.IsZero() || opened.Before(f.Until))
}

// newestFirst walks the timeline, reading only the incidents that pass the filter.
func (r *Reader) newestFirst(filter Filter) iter.Seq[incident.Incident] {
	return func(yield func(incident.Incident) bool) {
		for key, row := range r.tables[timelineTable].scanBack(nil) {
			opened := decodeTimeKey(key)
			if opened.Before(filter.Since) || filter.passes(decodeSummary(row), opened) && !yield(r.indexed(trailingKey(key))) {
				return
			}
		}
	}
}

// withTerms yields, newest first, the incidents that may have all the terms:
// those of the profiles that have them, and the look-ups that no profile holds.
func (r *Reader) withTerms(terms []string, filter Filter) iter.Seq[incident.Incident] {
	hits := make([]int, len(r.Census().Lengths))
	for _, term := range terms {
		for posting := range r.Postings(term) {
			hits[posting.Profile]++
		}
	}
	var places []string // as keys of the timeline
	for in := range r.roster(unattendedRoster) {
		places = append(places, string(timeKey(in.OpenedAt))+string(in.Key[:]))
	}
	for id, count := range hits {
		if count < len(terms) {
			continue
		}
		signature := incident.Signature(r.tables[profilesTable].get(profileKey(incident.ProfileID(id))))
		for _, shelf := range []incident.Shelf{incident.Judged, incident.Unjudged} {
			prefix := shelfPrefix(signature, shelf)
			for key := range r.tables[precedentsTable].scan(prefix) {
				place := slices.Clone(key[len(prefix):])
				for i := range timeKeySize {
					place[i] = ^place[i]
				}
				places = append(places, string(place))
			}
		}
	}
	slices.Sort(places)
	return func(yield func(incident.Incident) bool) {
		for _, place := range slices.Backward(places) {
			key := []byte(place)
			if filter.passes(decodeSummary(r.tables[timelineTable].get(key)), decodeTimeKey(key)) && !yield(r.indexed(trailingKey(key))) {
				return
			}
		}
	}
}

const timeKeySize = 8

// A search is the terms that the index knows, and the words that it masks, such as addresses.
type search struct{ terms, literals []string }

func parseSearch(text string) search {
	var s search
	for word := range strings.FieldsSeq(text) {
		terms := incident.Terms(word)
		if len(terms) == 0 || strings.ContainsAny(word, "0123456789") {
			s.literals = append(s.literals, strings.ToLower(word))
		} else {
			s.terms = append(s.terms, terms...)
		}
	}
	if len(s.terms) > 0 { // beside real terms, "the" need not occur
		s.literals = slices.DeleteFunc(s.literals, func(word string) bool { return !strings.ContainsAny(word, "0123456789") })
	}
	return s
}

func (s search) foundIn(in incident.Incident) bool {
	if len(s.terms)+len(s.literals) == 0 {
		return true
	}
	parts := []string{in.ID, in.Title, in.Description, in.Service, in.RootCause}
	for _, value := range in.Labels {
		parts = append(parts, value)
	}
	for _, verdict := range in.Actions {
		parts = append(parts, verdict.Action, verdict.Note, verdict.Command)
	}
	for _, note := range in.Notes {
		parts = append(parts, note.Text)
	}
	text := strings.Join(parts, "\n")
	terms, lower := incident.Terms(text), strings.ToLower(text)
	return !slices.ContainsFunc(s.terms, func(term string) bool { return !slices.Contains(terms, term) }) &&
		!slices.ContainsFunc(s.literals, func(word string) bool { return !strings.Contains(lower, word) })
}
