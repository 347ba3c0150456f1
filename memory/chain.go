package memory

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"os"
	"slices"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// A head is the end of the chain that this store writes, and its hybrid clock.
type head struct {
	origin incident.Key
	// place is the fingerprint of the file in which the origin was chosen.
	place incident.Key
	seq   uint64
	hash  Hash
	clock uint64
}

const headKey = "head"

// readHead returns the store's head. A file that was copied, restored or
// rebuilt starts a new origin, so that two files never continue one chain.
func (r *Reader) readHead(place incident.Key) head {
	var h head
	row := wire.NewDecoder(r.tables[stateTable].get([]byte(headKey)))
	row.Fixed(h.origin[:])
	row.Fixed(h.place[:])
	row.Fixed(h.hash[:])
	h.seq, h.clock = row.Uint(), row.Uint()
	if h.place != place || h.origin.IsZero() {
		return head{origin: incident.NewKey(), place: place, clock: h.clock}
	}
	return h
}

func (w *Writer) writeHead() {
	var row wire.Encoder
	row.Fixed(w.head.origin[:])
	row.Fixed(w.head.place[:])
	row.Fixed(w.head.hash[:])
	row.Uint(w.head.seq)
	row.Uint(w.head.clock)
	w.tables[stateTable].put([]byte(headKey), row)
}

// fingerprint tells this very file from a copy of it, here or on another machine.
func (s *Store) fingerprint() incident.Key {
	host, _ := os.Hostname() // without it, the file's identity still tells most copies
	return incident.KeyOf(host, fileIdentity(s.Path()))
}

func chainKey(origin incident.Key, seq uint64, hash Hash) []byte {
	return slices.Concat(origin[:], binary.BigEndian.AppendUint64(nil, seq), hash[:])
}

// A Link is an event's place in its origin's chain.
type Link struct {
	Origin incident.Key
	Seq    uint64
	Hash   Hash
}

func decodeLink(key []byte) Link {
	const originSize = len(incident.Key{})
	return Link{incident.Key(key), binary.BigEndian.Uint64(key[originSize:]), Hash(key[originSize+8:])}
}

// Heads returns the last link of each origin, ordered by origin.
func (r *Reader) Heads() []Link {
	var heads []Link
	chains := &r.tables[chainsTable]
	for start := []byte{}; ; {
		var origin []byte
		for key := range chains.scanFrom(nil, start) {
			origin = key[:len(incident.Key{})]
			break
		}
		if origin == nil {
			return heads
		}
		for key := range chains.scanBack(origin) {
			heads, start = append(heads, decodeLink(key)), append(slices.Clone(key), 0)
			break
		}
	}
}

// Chain yields an origin's links from a number on, in order. Where the chain
// has forked, several have one number.
func (r *Reader) Chain(origin incident.Key, from uint64) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for key := range r.tables[chainsTable].scanFrom(origin[:], chainKey(origin, from, Hash{})) {
			if !yield(decodeLink(key)) {
				return
			}
		}
	}
}

// Event returns the event at a link, if the bank has it.
func (r *Reader) Event(link Link) (Event, bool) {
	position, ok := r.position(link)
	if !ok {
		return Event{}, false
	}
	return r.event(position), true
}

func (r *Reader) position(link Link) (Position, bool) {
	row := r.tables[chainsTable].get(chainKey(link.Origin, link.Seq, link.Hash))
	if row == nil {
		return 0, false
	}
	return Position(binary.BigEndian.Uint64(row)), true
}

// Receive merges events from another log into this one, in one transaction, and
// returns how many were new. Any order of arrival gives the same state.
// If one fails [Event.Verify], none is stored.
func (s *Store) Receive(ctx context.Context, events []Event) (added int, err error) {
	entries := make([]*entry, len(events))
	for i, event := range events {
		if err := event.Verify(); err != nil {
			return 0, err
		}
		entries[i] = newEntry(event, 0)
	}
	err = s.Update(ctx, &Command{}, func(w *Writer) error {
		for _, e := range entries {
			if w.receive(e) {
				added++
			}
		}
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("store events: %w", err)
	}
	return added, nil
}

// receive reports whether the event was new.
func (w *Writer) receive(e *entry) bool {
	position, known := w.position(Link{e.Origin, e.Seq, e.hash})
	switch {
	case !known:
		if e.Origin == w.head.origin { // this file is an older copy of the origin's
			w.head = head{origin: incident.NewKey(), place: w.head.place, clock: w.head.clock}
		}
		w.insert(e)
	case e.Payload != nil && w.event(position).Payload == nil && !readTombstones(w.entries(e.Subject)).cover(e):
		// It first came erased, ahead of a tombstone that this bank has not seen.
		w.replacePayload(e.Subject, position, e.Payload)
		w.applyTombstones(e.Subject)
	}
	return !known
}
