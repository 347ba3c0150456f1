package oncall

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// The use cases in this file are for forms, which may be sent twice and from a page that is out of date.

// The types of the steps that they look for.
const (
	openedStep   = "incident.opened"
	verdictStep  = "incident.verdict"
	noteStep     = "incident.noted"
	resolvedStep = "incident.resolved"
)

// VerdictOnce is [Desk.Verdict] for an action in words. It records nothing, and
// reports false, if the action's last verdict is already this one by this author.
func (d *Desk) VerdictOnce(ctx context.Context, report Report) (recorded bool, err error) {
	if strings.TrimSpace(report.Action) == "" {
		return false, Invalid("say what you did")
	}
	_, err = d.amend(ctx, Occasion{Incident: report.Incident}, func(w *memory.Writer, in incident.Incident) error {
		verdict, err := d.verdictOf(w.Reader, in, report)
		if err != nil {
			return err
		}
		wouldResolve := report.Outcome == incident.Worked && in.Status == incident.Open
		if recorded = wouldResolve || !d.stands(w.Reader, in, verdict); recorded {
			d.recordVerdict(w, in, verdict, report)
		}
		return nil
	})
	return recorded && err == nil, err
}

// stands reports whether a verdict would only repeat the last one on its action.
func (d *Desk) stands(r *memory.Reader, in incident.Incident, verdict incident.Verdict) bool {
	actions := incident.NewActions(r.ActionRules())
	verdict = d.asRecorded(verdict, time.Time{})
	for _, last := range slices.Backward(in.Actions) {
		if actions.Same(last.Action, verdict.Action) {
			return last.By == verdict.By && last.Outcome() == verdict.Outcome() && last.Note == verdict.Note && last.Command == verdict.Command
		}
	}
	return false
}

// NoteOnce is [Desk.Note], unless the incident's last note is already this one by this author.
func (d *Desk) NoteOnce(ctx context.Context, id, text string) error {
	if text = strings.TrimSpace(d.Redactor.Text(text)); text == "" {
		return Invalid("the note is empty")
	}
	_, err := d.amend(ctx, Occasion{Incident: id}, func(w *memory.Writer, in incident.Incident) error {
		if n := len(in.Notes); n == 0 || in.Notes[n-1].Text != text || in.Notes[n-1].By != d.signature() {
			w.Note(in.Key, text, proposalsFrom(in, text))
		}
		return nil
	})
	return err
}

// ResolveOnce is [Desk.Resolve], unless the incident already ended in this way.
func (d *Desk) ResolveOnce(ctx context.Context, id string, how incident.Resolution) error {
	_, err := d.amend(ctx, Occasion{Incident: id}, func(w *memory.Writer, in incident.Incident) error {
		if in.Resolution != how {
			w.Resolve(in.Key, how, "", nil)
		}
		return nil
	})
	return err
}

// signature returns the author as the bank records it.
func (d *Desk) signature() string { return d.Redactor.Text(d.Author) }

// A LastWord is the latest verdict, note or ending in an incident.
type LastWord struct {
	Text string
	// Mark names it for [Desk.Retract].
	Mark string
}

// LastWord returns what was last said in an incident, if this author said it within the hour.
func (d *Desk) LastWord(t Timeline) (LastWord, bool) {
	said := saidIn(t.Steps)
	if len(said) == 0 {
		return LastWord{}, false
	}
	last := said[len(said)-1]
	word := LastWord{Text: last.Text, Mark: incident.Digest(fmt.Sprint(len(said), last.At.Unix(), last.By, last.Type, last.Text))}
	switch {
	case last.Type == noteStep:
		word.Text = "your note"
	case last.Type == verdictStep:
	case t.Resolution == incident.SelfHealed || t.Resolution == incident.FalseAlarm:
		word.Text = string(t.Resolution)
	case len(said) > 1 && said[len(said)-2].Type == verdictStep && last.At.Sub(said[len(said)-2].At) <= time.Second:
		word.Text = said[len(said)-2].Text // the fix that resolved it
		word.Mark = incident.Digest(word.Mark + word.Text)
	default:
		word.Text = "resolved"
	}
	return word, last.By == d.signature() && d.Now().Sub(last.At) < time.Hour
}

func saidIn(steps []memory.Step) []memory.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s memory.Step) bool {
		return s.Type != verdictStep && s.Type != noteStep && s.Type != resolvedStep
	})
}

// Retract is [Desk.Undo] for one command only: the one behind the [LastWord] with this mark.
// Several people may share a name, so it refuses when their last command is any other.
func (d *Desk) Retract(ctx context.Context, id, mark string) error {
	_, err := d.amend(ctx, Occasion{Incident: id}, func(w *memory.Writer, in incident.Incident) error {
		before := w.Steps(in.Key)
		if word, own := d.LastWord(Timeline{Incident: in, Steps: before}); !own || word.Mark != mark {
			return Invalid("nothing was undone: that is already undone, or no longer the last thing recorded here")
		}
		if _, err := w.Undo(); err != nil {
			return err
		}
		was, now := saidIn(before), saidIn(w.Steps(in.Key))
		if len(now) >= len(was) || !slices.Equal(now, was[:len(now)]) {
			return Invalid("nothing was undone: %s has recorded something else since; give the right verdict instead, as an action counts by its last one", d.signature())
		}
		return nil
	})
	return err
}
