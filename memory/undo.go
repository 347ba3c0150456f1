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
// still stands, and returns its events, oldest first. An incident that the
// command started stays if someone has since recorded something on it.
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
	var kept *entry
	var command uint64
	for _, row := range w.tables[chainsTable].scanBack(w.head.origin[:]) {
		position := Position(binary.BigEndian.Uint64(row))
		event := w.event(position)
		if command != 0 && event.Seq < command {
			break
		}
		if event.Author != w.author || event.Type == retracted {
			continue
		}
		if command == 0 && event.isBookkeeping() {
			return nil, fmt.Errorf("%w: your last command was forget, which is permanent", ErrNothingToUndo)
		}
		standing := inEffect(w.entries(event.Subject))
		i := slices.IndexFunc(standing, func(e *entry) bool { return e.position == position })
		if i < 0 || command != 0 && standing[i].says.Command != command {
			continue
		}
		if command = standing[i].says.Command; w.isBuiltOn(standing[i]) {
			kept = standing[i]
		} else {
			events = append(events, standing[i])
		}
	}
	switch {
	case len(events) > 0:
		return events, nil
	case kept != nil:
		in, _ := w.Incident(kept.Subject)
		return nil, fmt.Errorf("%w: your last command started %s, and others have added to it since", ErrNothingToUndo, in.ID)
	}
	return nil, ErrNothingToUndo
}

// isBuiltOn reports whether retracting an event would take away an incident in
// which a later command recorded more than a look-up.
func (w *Writer) isBuiltOn(start *entry) bool {
	if start.Type != opened && start.Type != imported {
		return false
	}
	rest := slices.DeleteFunc(w.story(w.members(start.Subject)...), func(e *entry) bool {
		return e.Origin == start.Origin && e.says.Command == start.says.Command
	})
	if _, remains := fold(rest); remains {
		return false
	}
	return slices.ContainsFunc(rest, func(e *entry) bool {
		return e.Clock > start.Clock && e.Type != alerted && e.Type != offered && !e.isBookkeeping()
	})
}

func (e *entry) gist() string {
	switch says := e.says; e.Type {
	case opened:
		return says.Alert.Title
	case imported:
		return says.Record.Title
	case judged:
		return says.Verdict.Action + ": " + string(says.Verdict.Outcome())
	case proposed:
		if len(says.Proposals) == 0 {
			return ""
		}
		return says.Proposals[0].Action + ": " + string(says.Proposals[0].Verdict().Outcome())
	case reviewed, findingReviewed:
		return string(says.Decision)
	case factAdded:
		return says.Fact.Text
	case factMarked:
		return string(says.Status)
	case factPinned:
		return map[bool]string{true: "pinned", false: "unpinned"}[says.Yes]
	case findingProposed:
		return says.Finding.Text
	case actionsRuled:
		return strings.TrimSuffix(says.Rule.Action+" into "+says.Rule.Into, " into ")
	default:
		return says.Text
	}
}
