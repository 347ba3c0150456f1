package oncall

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// A FactHistory is a fact with all that has happened to it.
type FactHistory struct {
	incident.Fact
	// Trail is oldest first.
	Trail []FactStep `json:"trail"`
	// Cited holds the ids of the incidents behind a rule.
	Cited []string `json:"cited"`
}

// A FactStep is one thing that someone did to a fact.
type FactStep struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
	// What is added, superseded, pinned, unpinned, used, passed over, or the status that was set.
	What string `json:"what"`
	// Text is the wording from then on.
	Text string `json:"text,omitempty"`
	// Incident is where it was used or passed over, and Confidence the value after that.
	Incident   string  `json:"incident,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`
}

// FactHistory returns a fact's wordings, changes of status and steps of confidence.
func (d *Desk) FactHistory(ctx context.Context, id string) (FactHistory, error) {
	h := FactHistory{Cited: []string{}}
	err := d.Store.View(ctx, func(r *memory.Reader) (err error) {
		if h.Fact, err = r.FindFact(id); err != nil {
			return err
		}
		h.Trail = factTrail(r, h.Fact)
		for _, key := range h.Evidence {
			if in, ok := r.Incident(key); ok {
				h.Cited = append(h.Cited, in.ID)
			}
		}
		return nil
	})
	return h, err
}

func factTrail(r *memory.Reader, fact incident.Fact) []FactStep {
	var trail []FactStep
	uses := fact.Steps // only the last word for an incident is among them
	for _, event := range r.Steps(fact.Key) {
		step := FactStep{At: event.At, By: event.By}
		switch event.Type {
		case "fact.added":
			step.What, step.Text = "added", event.Text
		case "fact.superseded":
			step.What, step.Text = "superseded", event.Text
		case "fact.marked", "fact.pinned":
			step.What = event.Text
		case "fact.used":
			if len(uses) == 0 || !uses[0].At.Equal(event.At) || uses[0].By != event.By {
				continue
			}
			step, uses = useStep(r, uses[0]), uses[1:]
		default:
			continue
		}
		trail = append(trail, step)
	}
	return trail
}

func useStep(r *memory.Reader, use incident.ConfidenceStep) FactStep {
	in, _ := r.Incident(use.Incident)
	step := FactStep{At: use.At, By: use.By, What: "passed over", Incident: cmp.Or(in.ID, "a forgotten incident"), Confidence: use.Confidence}
	if use.Used {
		step.What = "used"
	}
	return step
}

// NamesFact reports whether an id means a fact. A tracker may have given an incident such an id, and that wins.
func (d *Desk) NamesFact(ctx context.Context, id string) bool {
	if !strings.HasPrefix(strings.ToUpper(id), "FACT-") {
		return false
	}
	return errors.Is(d.Store.View(ctx, func(r *memory.Reader) error {
		_, err := r.Find(id)
		return err
	}), memory.ErrNotFound)
}
