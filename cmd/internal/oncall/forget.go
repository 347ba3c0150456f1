package oncall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// An Erasure asks for text to be erased for good.
type Erasure struct {
	// ID names an incident or a fact.
	ID string
	// Note or Verdict, from 1, narrows it to one of the incident's.
	Note, Verdict int
	// Unconfirmed says that nobody will look at the target first, so a prefix of an id will not do.
	Unconfirmed bool
}

// An Erasable is what an erasure would take. It holds the text itself rather than
// its number, so that what is erased is what was confirmed.
type Erasable struct {
	ID string `json:"id"`
	// What is "incident", "fact", "note" or "verdict", and Number that of a note or verdict.
	What   string `json:"forgotten"`
	Number int    `json:"number,omitempty"`
	// Text is its gist, for the person who confirms.
	Text string `json:"-"`

	erase func(*memory.Writer)
}

// String names the target without quoting it.
func (t Erasable) String() string {
	if t.Number > 0 {
		return fmt.Sprintf("%s %d of %s", t.What, t.Number, t.ID)
	}
	return t.ID
}

// Aim returns what an erasure would take.
func (d *Desk) Aim(ctx context.Context, e Erasure) (target Erasable, err error) {
	unfinished := false
	err = d.Store.View(ctx, func(r *memory.Reader) (err error) {
		unfinished = r.NeedsScrub()
		target, err = aim(r, e)
		return err
	})
	if unfinished && err != nil { // this may be the repeat of one that was interrupted
		return Erasable{}, cmp.Or(d.Store.Scrub(ctx), err)
	}
	return target, err
}

func aim(r *memory.Reader, e Erasure) (target Erasable, err error) {
	in, err := r.Find(e.ID)
	key := in.Key
	if errors.Is(err, memory.ErrNotFound) {
		fact, factErr := r.FindFact(e.ID)
		switch {
		case errors.Is(factErr, memory.ErrNotFound) && !strings.HasPrefix(strings.ToUpper(e.ID), "FACT-"):
			return Erasable{}, err
		case factErr != nil:
			return Erasable{}, factErr
		case e.Note != 0 || e.Verdict != 0:
			return Erasable{}, Invalid("%s is a fact, which has no notes or verdicts", fact.ID)
		}
		key = fact.Key
		target, err = Erasable{ID: fact.ID, What: "fact", Text: fact.Text, erase: func(w *memory.Writer) { w.Forget(key) }}, nil
	} else if err == nil {
		target, err = aimWithin(in, e)
	}
	if err == nil && e.Unconfirmed && !isWholeID(e.ID, target.ID) && !strings.EqualFold(e.ID, key.String()) {
		return Erasable{}, Invalid("%q is not a whole id, and forgetting cannot be undone; if you mean %s, say so", e.ID, target.ID)
	}
	return target, err
}

func isWholeID(typed, id string) bool {
	return strings.EqualFold(typed, id) || strings.EqualFold("INC-"+typed, id) || strings.EqualFold("FACT-"+typed, id)
}

func aimWithin(in incident.Incident, e Erasure) (Erasable, error) {
	switch {
	case e.Note < 0 || e.Note > len(in.Notes):
		return Erasable{}, Invalid("%s has no note %d; dejavu show %s numbers them", in.ID, e.Note, in.ID)
	case e.Verdict < 0 || e.Verdict > len(in.Actions):
		return Erasable{}, Invalid("%s has no verdict %d; dejavu show %s numbers them", in.ID, e.Verdict, in.ID)
	case e.Note > 0:
		note := in.Notes[e.Note-1]
		return Erasable{in.ID, "note", e.Note, note.Text, func(w *memory.Writer) { w.ForgetNote(in.Key, note) }}, nil
	case e.Verdict > 0:
		verdict := in.Actions[e.Verdict-1]
		gist := strings.TrimSpace(fmt.Sprintf("%s: %s. %s", verdict.Action, verdict.Outcome(), verdict.Note))
		return Erasable{in.ID, "verdict", e.Verdict, gist, func(w *memory.Writer) { w.ForgetVerdict(in.Key, verdict); forgetQuotes(w, in) }}, nil
	}
	return Erasable{ID: in.ID, What: "incident", Text: in.Title, erase: func(w *memory.Writer) { w.Forget(in.Key); forgetQuotes(w, in) }}, nil
}

// Forget erases a target that [Desk.Aim] returned. Once it returns nil, the text is nowhere in the bank's folder.
func (d *Desk) Forget(ctx context.Context, target Erasable) error {
	err := d.update(ctx, time.Time{}, func(w *memory.Writer) error {
		target.erase(w)
		return nil
	})
	if err != nil {
		return err
	}
	if err := d.Store.Scrub(ctx); err != nil {
		// Repeating the command is no way to finish: the number now means the next note or verdict.
		return fmt.Errorf("%s is forgotten, but its text may be on the disk until you run dejavu doctor --repair: %w", target, err)
	}
	return nil
}
