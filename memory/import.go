package memory

import (
	"bytes"
	"encoding/json"
	"slices"

	"dejavu/incident"
	"dejavu/incident/redact"
)

// An Effect is what importing one record does to a bank.
type Effect uint8

// The effects of an import.
const (
	Added Effect = iota
	Updated
	Unchanged
	// WasForgotten means that the incident was erased for good, and the record is left out.
	WasForgotten
)

// Import stores the records that are new or say something new, one event each,
// and returns the effect of each. A record without a title adds its notes to the incident with its key.
func (w *Writer) Import(records []incident.Incident) []Effect {
	effects := make([]Effect, len(records))
	for i, record := range records {
		key, record := w.store.prepare(record)
		record = withoutErased(record, erasedDigests(w.story(key)))
		if effects[i] = w.effect(key, record); effects[i] == Added || effects[i] == Updated {
			w.append(imported, key, payload{Record: &record})
		}
	}
	w.index.settle()
	return effects
}

// Preview returns the effect that importing a record would have on a snapshot
// of this bank, and the record as it would be stored.
func (s *Store) Preview(r *Reader, record incident.Incident) (incident.Incident, Effect) {
	key, record := s.prepare(record)
	effect := r.effect(key, record)
	record.Key = key
	return record, effect
}

// prepare returns a record's subject and the record as an event holds it.
func (s *Store) prepare(record incident.Incident) (incident.Key, incident.Incident) {
	record = redact.Copy(s.Redactor, record)
	key := record.ImportKey()
	record.Key, record.Offers = incident.Key{}, nil
	return key, record
}

func (r *Reader) effect(key incident.Key, record incident.Incident) Effect {
	if r.Forgotten(key) {
		return WasForgotten
	}
	story := r.story(r.members(key)...)
	before, exists := fold(story)
	switch {
	case slices.ContainsFunc(story, func(e *entry) bool { return e.Type == imported && sameJSON(*e.says.Record, record) }):
		return Unchanged
	case !exists:
		return Added
	}
	next := &entry{Event: Event{Type: imported, Subject: key}, says: &payload{Record: &record}}
	if after, _ := fold(append(story, next)); sameJSON(before.Incident, after.Incident) {
		return Unchanged
	}
	return Updated
}

// sameJSON compares incidents as an export shows them.
func sameJSON(a, b incident.Incident) bool {
	first, err1 := json.Marshal(a)
	second, err2 := json.Marshal(b)
	return err1 == nil && err2 == nil && bytes.Equal(first, second)
}
