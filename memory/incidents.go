package memory

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// The errors of [Reader.Find] and [Reader.FindFact].
var (
	ErrNotFound  = errors.New("not found")
	ErrAmbiguous = errors.New("ambiguous id")
)

// Incident returns the incident with a key, or the one that it has become part of.
func (r *Reader) Incident(key incident.Key) (incident.Incident, bool) {
	f, ok := fold(r.story(r.members(key)...))
	return f.Incident, ok
}

// indexed returns an incident that a derived row points at.
func (r *Reader) indexed(key incident.Key) incident.Incident {
	in, ok := r.Incident(key)
	if !ok {
		panic(corruption("its index names an incident that its log lacks"))
	}
	return in
}

// Find returns the incident that a person means by an id: an exact id, else a
// unique prefix, in any letter case and with or without "INC-". A key works too.
func (r *Reader) Find(id string) (incident.Incident, error) {
	var key incident.Key
	if key.UnmarshalText([]byte(id)) == nil {
		if in, ok := r.Incident(key); ok {
			return in, nil
		}
	}
	for _, prefix := range []string{id + "\x00", "INC-" + id + "\x00", id, "INC-" + id} {
		found := r.withIDPrefix(prefix)
		if exact := slices.DeleteFunc(slices.Clone(found), func(in incident.Incident) bool { return in.ID != id }); len(exact) == 1 {
			found = exact
		}
		switch {
		case id == "" || len(found) == 0:
		case len(found) == 1:
			return found[0], nil
		default:
			return incident.Incident{}, fmt.Errorf("%w: %q could be %s", ErrAmbiguous, id, tellApart(found))
		}
	}
	return incident.Incident{}, fmt.Errorf("incident %q %w", id, ErrNotFound)
}

// withIDPrefix returns the first few incidents whose ids start with a prefix.
func (r *Reader) withIDPrefix(prefix string) []incident.Incident {
	const few = 4
	var found []incident.Incident
	for rowKey := range r.tables[idsTable].scan(idPrefix(prefix)) {
		key := trailingKey(rowKey)
		if !slices.ContainsFunc(found, func(in incident.Incident) bool { return in.Key == key }) {
			if found = append(found, r.indexed(key)); len(found) == few {
				break
			}
		}
	}
	return found
}

// tellApart lists incidents by id, or by key where two sources issued the same id.
func tellApart(found []incident.Incident) string {
	var names []string
	for _, in := range found {
		if strings.EqualFold(found[0].ID, found[1].ID) {
			names = append(names, fmt.Sprintf("%s (%s)", in.Key, cmp.Or(in.Source, in.Title)))
		} else {
			names = append(names, in.ID)
		}
	}
	return strings.Join(names, " or ")
}

// IDs yields the ids that start with a prefix, in any letter case, in order.
func (r *Reader) IDs(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, id := range r.tables[idsTable].scan(idPrefix(prefix)) {
			if !yield(string(id)) {
				return
			}
		}
	}
}

// ByEpisode returns the incident that holds an episode.
func (r *Reader) ByEpisode(episode incident.Episode) (incident.Incident, bool) {
	key := episode.Key()
	if holder := r.tables[episodesTable].get(key[:]); holder != nil {
		return r.Incident(incident.Key(holder))
	}
	return incident.Incident{}, false
}

// ByIdentity returns the incident last touched among those with an alert of this identity.
func (r *Reader) ByIdentity(identity string) (incident.Incident, bool) {
	for key := range r.tables[identitiesTable].scanBack(identityPrefix(identity)) {
		return r.indexed(trailingKey(key)), true
	}
	return incident.Incident{}, false
}

// OpenOn yields the open incidents of a service, or of none if it is empty,
// that were touched since a time, the most recently touched first.
func (r *Reader) OpenOn(service string, since time.Time) iter.Seq[incident.Incident] {
	return func(yield func(incident.Incident) bool) {
		for key, value := range r.tables[openTable].scanBack(nil) {
			row := wire.NewDecoder(value)
			if decodeTimeKey(key).Before(since) || row.Text() == service && !yield(r.indexed(trailingKey(key))) {
				return
			}
		}
	}
}

// OpenServices returns the services of the open incidents that were touched since a time, sorted.
func (r *Reader) OpenServices(since time.Time) []string {
	var services []string
	for _, value := range r.tables[openTable].scanFrom(nil, timeKey(since)) {
		row := wire.NewDecoder(value)
		if service := row.Text(); service != "" {
			services = append(services, service)
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// AwaitingReview yields the incidents with proposals that nobody has decided on.
func (r *Reader) AwaitingReview() iter.Seq[incident.Incident] { return r.roster(reviewRoster) }

func (r *Reader) roster(name byte) iter.Seq[incident.Incident] {
	return func(yield func(incident.Incident) bool) {
		for key := range r.tables[rosterTable].scan([]byte{name}) {
			if !yield(r.indexed(trailingKey(key))) {
				return
			}
		}
	}
}

// Keys returns the keys of all incidents, oldest first.
func (r *Reader) Keys() []incident.Key {
	var keys []incident.Key
	for key := range r.tables[timelineTable].scan(nil) {
		keys = append(keys, trailingKey(key))
	}
	return keys
}

// A Step is one event in the life of an incident.
type Step struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
	// Type is the event's type, such as "incident.resolved".
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
}

// Steps returns the events in effect on an incident, a fact or a finding, in the order of writing.
func (r *Reader) Steps(key incident.Key) []Step {
	var steps []Step
	for _, e := range r.story(r.members(key)...) {
		if !e.isBookkeeping() {
			steps = append(steps, Step{At: e.says.At, By: e.Author, Type: e.Type, Text: e.gist()})
		}
	}
	return steps
}

// Revisions returns what was known of an incident at each moment of its life,
// oldest first. An import counts as known at the times within it.
func (r *Reader) Revisions(key incident.Key) []incident.Revision {
	story := r.story(r.members(key)...)
	whole, ok := fold(story)
	if !ok {
		return nil
	}
	if len(story) == 1 && story[0].Type == imported {
		return whole.Revisions()
	}
	var moments []time.Time
	for _, revision := range whole.Revisions() {
		moments = append(moments, revision.At)
	}
	for _, e := range story {
		at := e.says.At
		if e.Type == imported { // a later reopening or edit does not change when the record's outcome was known
			at = e.says.Record.ResolvedAt
		}
		if at.After(whole.OpenedAt) {
			moments = append(moments, at)
		}
	}
	slices.SortFunc(moments, time.Time.Compare)
	var revisions []incident.Revision
	for _, at := range slices.CompactFunc(moments, time.Time.Equal) {
		then, _ := fold(slices.DeleteFunc(slices.Clone(story), func(e *entry) bool {
			return e.Type != imported && e.Type != opened && e.says.At.After(at)
		}))
		revisions = append(revisions, incident.Revision{At: at, Incident: then.AsOf(at)})
	}
	return revisions
}
