package memory

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// An indexer keeps the derived rows equal to what the log says.
//
// Before a subject's events change, touch takes its rows out; settle puts in
// the rows of what it has become. So no row depends on the order of arrival.
type indexer struct {
	*Reader
	dirty    []incident.Key
	isDirty  map[incident.Key]bool
	profiles map[incident.Signature]*profileChange
}

// touch must be called before any of a subject's events is added or changed.
func (x *indexer) touch(subject incident.Key) {
	if x.isDirty[subject] {
		return
	}
	if x.isDirty == nil {
		x.isDirty = map[incident.Key]bool{}
	}
	members := x.members(subject)
	x.setRows(derive(members, x.story(members...)), false)
	for _, member := range members {
		x.dirty, x.isDirty[member] = append(x.dirty, member), true
	}
}

// settle indexes the subjects that were touched.
func (x *indexer) settle() {
	// Subjects that hold one episode are one incident, and may draw in untouched ones.
	holders := map[incident.Key][]incident.Key{}
	held := map[incident.Key][]incident.Key{}
	for i := 0; i < len(x.dirty); i++ { //nolint:intrange // touch makes the list longer
		subject := x.dirty[i]
		held[subject] = episodeKeys(x.story(subject))
		for _, episode := range held[subject] {
			holders[episode] = append(holders[episode], subject)
			if other := x.tables[episodesTable].get(episode[:]); other != nil {
				x.touch(incident.Key(other))
			}
		}
	}
	var groups [][]incident.Key
	for _, subject := range x.dirty {
		if !x.isDirty[subject] {
			continue
		}
		members := []incident.Key{subject}
		delete(x.isDirty, subject)
		for i := 0; i < len(members); i++ {
			for _, episode := range held[members[i]] {
				for _, other := range holders[episode] {
					if x.isDirty[other] {
						members = append(members, other)
						delete(x.isDirty, other)
					}
				}
			}
		}
		slices.SortFunc(members, incident.Key.Compare)
		groups = append(groups, members)
	}
	for some := range slices.Chunk(groups, 256) {
		for _, d := range x.deriveAll(some) {
			x.setRows(d, true)
		}
	}
	x.dirty = nil
	x.settleProfiles()
}

// episodeKeys returns the keys of the episodes in a story.
func episodeKeys(story []*entry) []incident.Key {
	var keys []incident.Key
	for _, e := range story {
		episodes := e.says.Episodes
		if e.Type == imported {
			episodes = e.says.Record.Episodes
		} else if e.Type != opened && e.Type != alerted {
			continue
		}
		for _, episode := range episodes {
			if key := episode.Key(); !key.IsZero() {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// setRows puts in, or takes out, the rows of what some subjects add up to.
func (x *indexer) setRows(d derived, present bool) {
	members, story := d.members, d.story
	for _, episode := range episodeKeys(story) {
		x.tables[episodesTable].set(episode[:], members[0][:], present)
	}
	if len(members) > 1 {
		for _, member := range members {
			x.tables[mergedTable].set(member[:], encodeKeys(members), present)
		}
	}
	for _, e := range story {
		switch e.Type {
		case factAdded:
			x.tables[rosterTable].set(rosterKey(factRoster, e.Subject), nil, present)
		case findingProposed:
			x.tables[rosterTable].set(rosterKey(findingRoster, e.Subject), nil, present)
		}
	}
	if d.incident != nil {
		x.setIncidentRows(d, present)
	}
}

func (x *indexer) setIncidentRows(d derived, present bool) {
	f, members := d.incident, d.members
	key := f.Key[:]
	x.tables[idsTable].set(idKey(f.ID, f.Key), []byte(f.ID), present)
	if len(members) > 1 { // the ids that people saw before the merge still work
		for _, member := range members {
			x.tables[idsTable].set(idKey(shortID(member), f.Key), []byte(shortID(member)), present)
		}
	}
	x.tables[timelineTable].set(slices.Concat(timeKey(f.OpenedAt), key), encodeSummary(summarise(f.Incident)), present)
	for _, episode := range f.Episodes {
		x.tables[identitiesTable].set(slices.Concat(identityPrefix(episode.Identity), timeKey(f.touched), key), nil, present)
	}
	if f.Status == incident.Open {
		var row wire.Encoder
		row.Text(f.Alert().Subject())
		x.tables[openTable].set(slices.Concat(timeKey(f.touched), key), row, present)
	}
	if slices.ContainsFunc(f.Proposed, func(p incident.Proposal) bool { return p.Decision == "" }) {
		x.tables[rosterTable].set(rosterKey(reviewRoster, f.Key), nil, present)
	}
	if f.Unattended {
		x.tables[rosterTable].set(rosterKey(unattendedRoster, f.Key), nil, present)
		return
	}

	profile, precedent := d.profile, d.precedent
	x.changeProfile(profile, present)
	for _, member := range members {
		x.tables[signaturesTable].set(member[:], profile.Signature[:], present)
	}
	row := encodePrecedent(precedent)
	for _, shelf := range precedent.Shelves() {
		x.tables[precedentsTable].set(precedentKey(profile.Signature, shelf, precedent), row, present)
	}
	for _, link := range f.Links {
		var row wire.Encoder
		row.Time(link.At)
		row.Flags(link.Relation != incident.DifferentKind)
		x.tables[linksTable].set(slices.Concat(key, link.To[:]), row, present)
	}
}

// The rosters are short lists of subjects.
const (
	factRoster       = 'f'
	findingRoster    = 'g'
	reviewRoster     = 'r'
	unattendedRoster = 'u'
)

func rosterKey(roster byte, key incident.Key) []byte { return append([]byte{roster}, key[:]...) }

// maxIDKey bounds how much of an id is indexed, as bbolt bounds its keys.
const maxIDKey = 256

func idPrefix(id string) []byte {
	id = strings.ToUpper(id)
	return []byte(id[:min(len(id), maxIDKey)])
}

func idKey(id string, key incident.Key) []byte { return slices.Concat(idPrefix(id), []byte{0}, key[:]) }

func identityPrefix(identity string) []byte {
	key := incident.KeyOf("identity", identity)
	return key[:]
}

// timeKey sorts by time, to the second.
func timeKey(t time.Time) []byte { return binary.BigEndian.AppendUint64(nil, uint64(t.Unix())^1<<63) }

func decodeTimeKey(key []byte) time.Time {
	return time.Unix(int64(binary.BigEndian.Uint64(key)^1<<63), 0).UTC()
}
