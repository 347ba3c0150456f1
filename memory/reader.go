package memory

import (
	"encoding/binary"
	"slices"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// A Reader is a snapshot of a bank, valid until the function that received it returns.
//
// Its methods return no errors: on meeting damage they abandon the transaction,
// and [Store.View] or [Store.Update] returns [ErrDamaged].
type Reader struct {
	tables [tableCount]table
	// cached holds the entries of the subjects that a writer has looked at. A plain reader has none.
	cached map[incident.Key][]*entry
}

func newReader(tx *txn) *Reader {
	r := &Reader{}
	for i := range r.tables {
		r.tables[i] = table{number: i, tx: tx}
	}
	return r
}

// A Position is an event's place in this bank's own order of arrival, from 1.
type Position uint64

func (p Position) key() []byte { return binary.BigEndian.AppendUint64(nil, uint64(p)) }

// End returns the position of the last event, which is also their number.
func (r *Reader) End() Position {
	for key := range r.tables[logTable].scanBack(nil) {
		return Position(binary.BigEndian.Uint64(key))
	}
	return 0
}

// Events returns up to limit events that arrived after a position, and the position of the last.
func (r *Reader) Events(after Position, limit int) ([]Event, Position) {
	var events []Event
	for key, row := range r.tables[logTable].scanFrom(nil, (after + 1).key()) {
		if len(events) == limit {
			break
		}
		events, after = append(events, decodeEvent(row)), Position(binary.BigEndian.Uint64(key))
	}
	return events, after
}

func (r *Reader) event(at Position) Event {
	return decodeEvent(r.tables[logTable].get(at.key()))
}

func decodeEvent(row []byte) Event {
	var event Event
	if event.UnmarshalBinary(row) != nil {
		panic(corruption("an event is missing or cannot be read"))
	}
	return event
}

// entries returns the events of one subject, in order of arrival.
func (r *Reader) entries(subject incident.Key) []*entry {
	entries, ok := r.cached[subject]
	if ok {
		return entries
	}
	for row := wire.NewDecoder(r.tables[subjectsTable].get(subject[:])); !row.Done(); {
		position := Position(row.Uint())
		entries = append(entries, newEntry(r.event(position), position))
	}
	if r.cached != nil {
		r.cached[subject] = entries
	}
	return entries
}

// story returns the events in effect on some subjects, in the order in which they apply.
func (r *Reader) story(subjects ...incident.Key) []*entry {
	var story []*entry
	for _, subject := range subjects {
		story = append(story, inEffect(r.entries(subject))...)
	}
	slices.SortFunc(story, inClockOrder)
	return story
}

// members returns the subjects that are one incident with this one, itself included.
func (r *Reader) members(subject incident.Key) []incident.Key {
	if row := r.tables[mergedTable].get(subject[:]); row != nil {
		return decodeKeys(row)
	}
	return []incident.Key{subject}
}

func encodeKeys(keys []incident.Key) []byte {
	var row []byte
	for _, key := range keys {
		row = append(row, key[:]...)
	}
	return row
}

func decodeKeys(row []byte) []incident.Key {
	var keys []incident.Key
	for key := range slices.Chunk(row, len(incident.Key{})) {
		keys = append(keys, incident.Key(key))
	}
	return keys
}

// trailingKey returns the key with which a row's key ends.
func trailingKey(rowKey []byte) incident.Key {
	return incident.Key(rowKey[len(rowKey)-len(incident.Key{}):])
}
