package oncall

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/incident/prose"
	"dejavu/memory"
)

// An Occasion says which incident a command is about, and when it happened.
type Occasion struct {
	// Incident is an id, or empty for the current incident.
	Incident string
	// At is zero for now.
	At time.Time
}

// amend changes one incident and returns it as it then stands.
func (d *Desk) amend(ctx context.Context, t Occasion, change func(*memory.Writer, incident.Incident) error) (incident.Incident, error) {
	var in incident.Incident
	err := d.updateTarget(ctx, t, func(w *memory.Writer, before incident.Incident) error {
		if err := change(w, before); err != nil {
			return err
		}
		in, _ = w.Incident(before.Key)
		return nil
	})
	if err == nil {
		d.keepCurrent(in.Key)
	}
	return in, err
}

// Note adds a remark to an incident's timeline. A fix that it speaks of becomes a proposal.
func (d *Desk) Note(ctx context.Context, t Occasion, text string) (incident.Incident, error) {
	if text = strings.TrimSpace(d.Redactor.Text(text)); text == "" {
		return incident.Incident{}, Invalid("the note is empty")
	}
	return d.amend(ctx, t, func(w *memory.Writer, in incident.Incident) error {
		w.Note(in.Key, text, proposalsFrom(in, text))
		return nil
	})
}

// proposalsFrom returns the outcomes that a new note states, less those that the incident has a verdict on.
func proposalsFrom(in incident.Incident, text string) []incident.Proposal {
	actions := incident.NewActions(nil)
	var proposals []incident.Proposal
next:
	for _, proposal := range prose.Propose(incident.Incident{Status: incident.Open, Notes: []incident.Note{{Text: text}}}) {
		for _, verdict := range in.Actions {
			if actions.Same(verdict.Action, proposal.Action) {
				continue next
			}
		}
		proposals = append(proposals, proposal)
	}
	return proposals
}

// An Ending says how an incident ended. All of it may be empty.
type Ending struct {
	Resolution incident.Resolution
	Cause      string
	// Change is the ref of the commit that caused it, looked for in Repos or the configured ones.
	Change string
	Repos  []string
}

// Resolve closes an incident without crediting any action. On a resolved one it adds to the record.
func (d *Desk) Resolve(ctx context.Context, t Occasion, ending Ending) (incident.Incident, error) {
	var culprits []incident.Change
	if ending.Change != "" {
		timeline, err := d.Show(ctx, t.Incident)
		if err != nil {
			return incident.Incident{}, err
		}
		change, err := d.findChange(ctx, timeline.Incident, ending.Change, ending.Repos)
		if err != nil {
			return incident.Incident{}, err
		}
		culprits = append(culprits, change)
	}
	return d.amend(ctx, t, func(w *memory.Writer, in incident.Incident) error {
		if in.Status == incident.Open || ending.Resolution != "" || ending.Cause != "" || culprits != nil {
			w.Resolve(in.Key, ending.Resolution, strings.TrimSpace(ending.Cause), culprits)
		}
		return nil
	})
}

// Reopen opens a resolved incident again and makes it current.
func (d *Desk) Reopen(ctx context.Context, t Occasion) (incident.Incident, error) {
	in, err := d.amend(ctx, t, func(w *memory.Writer, in incident.Incident) error {
		if in.Status != incident.Open {
			w.Reopen(in.Key)
		}
		return nil
	})
	if err != nil {
		return in, err
	}
	return in, d.MakeCurrent(in.Key)
}

// Edit corrects an incident's fields.
func (d *Desk) Edit(ctx context.Context, t Occasion, edit memory.Edit) (incident.Incident, error) {
	switch {
	case reflect.ValueOf(edit).IsZero():
		return incident.Incident{}, Invalid("say what to change, such as --title or --service")
	case edit.Title != nil && strings.TrimSpace(*edit.Title) == "":
		return incident.Incident{}, Invalid("the title cannot be empty")
	}
	return d.amend(ctx, t, func(w *memory.Writer, in incident.Incident) error {
		if edit.ResolvedAt != nil && in.Status == incident.Open {
			return Invalid("%s is open; resolve it with --at instead", in.ID)
		}
		opened, resolved := *cmp.Or(edit.OpenedAt, &in.OpenedAt), *cmp.Or(edit.ResolvedAt, &in.ResolvedAt)
		if cmp.Or(edit.OpenedAt, edit.ResolvedAt) != nil && !resolved.IsZero() && resolved.Before(opened) {
			return Invalid("%s would end before it began; give both --opened-at and --resolved-at", in.ID)
		}
		w.Edit(in.Key, edit)
		return nil
	})
}

// An Undoing is what [Desk.Undo] took back.
type Undoing struct {
	Events []UndoneEvent `json:"undone"`
	// Count includes the events that are left out of Events when there are many.
	Count int `json:"count"`
}

// An UndoneEvent is a retracted event, with the id of what it was about.
type UndoneEvent struct {
	ID string `json:"id,omitempty"`
	memory.Undone
}

// Undo retracts the author's own last command.
func (d *Desk) Undo(ctx context.Context) (Undoing, error) { return d.undo(ctx, nil) }

// WouldUndo returns what [Desk.Undo] would take back, and changes nothing.
func (d *Desk) WouldUndo(ctx context.Context) (Undoing, error) {
	rollBack := errors.New("only asking")
	undoing, err := d.undo(ctx, rollBack)
	if errors.Is(err, rollBack) {
		err = nil
	}
	return undoing, err
}

// undo ends its transaction with the given result.
func (d *Desk) undo(ctx context.Context, result error) (Undoing, error) {
	const most, longest = 20, 160
	var undoing Undoing
	if !d.Store.Exists() {
		return undoing, memory.ErrNothingToUndo
	}
	err := d.update(ctx, time.Time{}, func(w *memory.Writer) error {
		events, err := w.Undo()
		undoing.Count = len(events)
		for _, event := range events[:min(len(events), most)] {
			event.Text = gist(event.Text, longest)
			undone := UndoneEvent{Undone: event}
			if in, ok := w.Incident(event.Subject); ok {
				undone.ID = in.ID
			} else if fact, ok := w.Fact(event.Subject); ok {
				undone.ID = fact.ID
			}
			undoing.Events = append(undoing.Events, undone)
		}
		return cmp.Or(err, result)
	})
	return undoing, err
}
