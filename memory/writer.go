package memory

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"time"

	"dejavu/incident"
	"dejavu/incident/redact"
	"dejavu/memory/internal/wire"
)

// A Command is one thing that someone asked for. [Writer.Undo] retracts all its events together.
type Command struct {
	Author string
	// At is when the thing happened. Zero means now.
	At time.Time

	first uint64 // the number of its first event, once it has one
}

// A Writer adds events to a bank. Its reading methods see what it has written.
// Like them, its own return no errors; the first failure fails [Store.Update].
type Writer struct {
	*Reader
	store   *Store
	command *Command
	author  string // the command's, redacted
	head    head
	end     Position
	index   indexer
	err     error
}

func (s *Store) newWriter(tx *txn, command *Command) *Writer {
	w := &Writer{Reader: newReader(tx), store: s, command: command, author: s.Redactor.Text(command.Author)}
	w.cached = map[incident.Key][]*entry{}
	w.index = indexer{Reader: w.Reader}
	w.head, w.end = w.readHead(s.fingerprint()), w.End()
	return w
}

// record writes one event and brings the index up to date.
func (w *Writer) record(eventType string, subject incident.Key, says payload) {
	w.append(eventType, subject, redact.Copy(w.store.Redactor, says))
	w.index.settle()
}

// append signs a payload, already redacted, as the next event of this store's chain.
func (w *Writer) append(eventType string, subject incident.Key, says payload) {
	now := w.store.Now()
	if w.command.first == 0 {
		w.command.first = w.head.seq + 1
	}
	says.Command, says.At = w.command.first, w.command.At.UTC()
	if says.At.IsZero() {
		says.At = now.UTC().Truncate(time.Second)
	}
	body, err := says.encode()
	if err != nil {
		w.fail(fmt.Errorf("write down %s: %w", eventType, err))
		return
	}
	event := Event{
		Origin: w.head.origin, Seq: w.head.seq + 1, Previous: w.head.hash,
		Clock:  max(min(w.head.clock, math.MaxUint64-1)+1, uint64(max(0, now.UnixNano()))),
		Author: w.author, Type: eventType, Subject: subject,
		PayloadHash: sha256.Sum256(body), Payload: body,
	}
	e := &entry{Event: event, hash: event.Hash(), says: &says}
	w.head.seq, w.head.hash = e.Seq, e.hash
	w.insert(e)
}

// insert adds an event that the log does not have, whoever wrote it.
func (w *Writer) insert(e *entry) {
	w.index.touch(e.Subject)
	w.end++
	w.head.clock = max(w.head.clock, e.Clock)
	e.position = w.end

	subjects := &w.tables[subjectsTable]
	positions := wire.Encoder(slices.Clone(subjects.get(e.Subject[:])))
	positions.Uint(uint64(e.position))
	w.cached[e.Subject] = append(w.entries(e.Subject), e)
	subjects.put(e.Subject[:], positions)
	w.tables[chainsTable].put(chainKey(e.Origin, e.Seq, e.hash), e.position.key())
	w.tables[logTable].put(e.position.key(), e.encode())
	w.applyTombstones(e.Subject)
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// commit hands the staged rows to bbolt.
func (w *Writer) commit() error {
	w.index.settle()
	if w.err == nil && !slices.ContainsFunc(w.tables[:], func(t table) bool { return t.changed }) {
		return errUnchanged
	}
	w.writeHead()
	for i := range w.tables {
		w.tables[i].flush()
		w.fail(w.tables[i].err)
	}
	return w.err
}
