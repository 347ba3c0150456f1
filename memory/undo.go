package memory

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dejavu/incident"
)

// ErrNothingToUndo means that the author has no command in this bank that can be retracted.
var ErrNothingToUndo = errors.New("nothing to undo")

// An Undone is one event that [Writer.Undo] retracted.
type Undone struct {
	// Type is the event's type, such as "incident.verdict".
	Type    string       `json:"type"`
	Subject incident.Key `json:"subject"`
	// Text is the gist of what it said.
	Text string `json:"text,omitempty"`
}

// Undo retracts the last command that the author gave to this store and that
// still stands, and returns its events, oldest first.
func (w *Writer) Undo() ([]Undone, error) {
	events, err := w.lastCommand()
	if err != nil {
		return nil, err
	}
	var undone []Undone
	var subjects []incident.Key
	hashes := map[incident.Key][]Hash{}
	for _, e := range slices.Backward(events) {
		undone = append(undone, Undone{Type: e.Type, Subject: e.Subject, Text: e.gist()})
		if hashes[e.Subject] == nil {
			subjects = append(subjects, e.Subject)
		}
		hashes[e.Subject] = append(hashes[e.Subject], e.hash)
	}
	for batch := range slices.Chunk(subjects, batchSize) {
		for _, subject := range batch {
			w.append(retracted, subject, payload{Events: hashes[subject]})
		}
		w.index.settle()
		clear(w.cached)
	}
	return undone, nil
}

// lastCommand returns the events of the command to undo, newest first.
func (w *Writer) lastCommand() ([]*entry, error) {
	var events []*entry
	for _, row := range w.tables[chainsTable].scanBack(w.head.origin[:]) {
		position := Position(binary.BigEndian.Uint64(row))
		event := w.event(position)
		if len(events) > 0 && event.Seq < events[0].says.Command {
			break
		}
		if event.Author != w.command.Author || event.Type == retracted {
			continue
		}
		if len(events) == 0 && event.isBookkeeping() {
			return nil, fmt.Errorf("%w: your last command was forget, which is permanent", ErrNothingToUndo)
		}
		standing := inEffect(w.entries(event.Subject))
		i := slices.IndexFunc(standing, func(e *entry) bool { return e.position == position })
		if i >= 0 && (len(events) == 0 || standing[i].says.Command == events[0].says.Command) {
			events = append(events, standing[i])
		}
	}
	if len(events) == 0 {
		return nil, ErrNothingToUndo
	}
	return events, nil
}

func (e *entry) gist() string {
	switch says := e.says; e.Type {
	case opened:
		return says.Alert.Title
	case imported:
		return says.Record.Title
	case judged:
		return says.Verdict.Action + ": " + string(says.Verdict.Outcome())
	case reviewed, findingReviewed:
		return string(says.Decision)
	case factAdded:
		return says.Fact.Text
	case factMarked:
		return string(says.Status)
	case findingProposed:
		return says.Finding.Text
	case actionsRuled:
		return strings.TrimSuffix(says.Rule.Action+" into "+says.Rule.Into, " into ")
	default:
		return says.Text
	}
}
