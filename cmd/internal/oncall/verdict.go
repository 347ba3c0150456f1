package oncall

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// A Report says how an action went.
type Report struct {
	// Incident is an id, or empty for the current incident.
	Incident string
	Outcome  incident.Outcome
	// Number is one from the advice, and Action a wording. With neither, it is the first untried suggestion.
	Number int
	Action string
	Note   string
	// Commands are the steps that were run.
	Commands []string
	// At is when it happened, if not now.
	At time.Time
	// Used and Unused name facts that did and did not help.
	Used, Unused []string
	// ForReview records a proposal for a person to accept, and not a verdict.
	ForReview bool
}

// A Receipt is what a report recorded.
type Receipt struct {
	Incident string          `json:"incident"`
	Title    string          `json:"title"`
	Status   incident.Status `json:"status"`
	incident.Verdict
	Outcome incident.Outcome `json:"outcome"`
	// Reopened is set when the verdict took back the one that had resolved the incident.
	Reopened     bool `json:"reopened,omitempty"`
	AwaitsReview bool `json:"awaits_review,omitempty"`
	// Meant is the number of a suggestion that the action's words may have been short for.
	Meant int `json:"-"`
	// Next is what is left to try, unless the trouble is over.
	Next *Answer      `json:"next,omitempty"`
	Key  incident.Key `json:"-"`
	// OpenedAt is when the incident began.
	OpenedAt time.Time `json:"-"`
}

// Verdict records a report. One that says that an action worked resolves the incident.
func (d *Desk) Verdict(ctx context.Context, report Report) (Receipt, error) {
	var receipt Receipt
	err := d.updateTarget(ctx, Occasion{report.Incident, report.At}, func(w *memory.Writer, in incident.Incident) error {
		verdict, err := d.verdictOf(w.Reader, in, report)
		if err != nil {
			return err
		}
		if err := useFacts(w, in, report); err != nil {
			return err
		}
		if receipt = d.recordVerdict(w, in, verdict, report); verdict.Suggested == 0 {
			receipt.Meant = d.menu(w.Reader, in).perhaps(verdict.Action)
		}
		return nil
	})
	if err == nil {
		d.keepCurrent(receipt.Key)
	}
	return receipt, err
}

// verdictOf works out which action a report means, and refuses to guess.
func (d *Desk) verdictOf(r *memory.Reader, in incident.Incident, report Report) (incident.Verdict, error) {
	verdict := incident.NewVerdict(strings.Join(strings.Fields(report.Action), " "), report.Outcome)
	verdict.Note, verdict.Command = strings.TrimSpace(report.Note), strings.Join(report.Commands, "\n")
	offered := d.menu(r, in)
	var item *menuItem
	switch {
	case verdict.Action != "":
		if err := checkAction(r, verdict.Action); err != nil {
			return verdict, err
		}
		item = offered.byAction(verdict.Action)
	case report.Number != 0:
		if item = offered.byNumber(report.Number); item == nil || item.action == "" {
			return verdict, Invalid("the advice for %s has no action %d; use one of its numbers, or name the action in words", in.ID, report.Number)
		}
		verdict.Action = item.action
	default:
		var err error
		if item, err = d.firstUntried(r, in, offered); err != nil {
			return verdict, err
		}
		verdict.Action = item.action
	}
	if item != nil {
		verdict.Suggested = item.number
	}
	return verdict, nil
}

// checkAction refuses words that were not meant as an action, such as an incident's id in the wrong place.
func checkAction(r *memory.Reader, action string) error {
	for word := range strings.FieldsSeq(action) {
		if !strings.ContainsFunc(word, unicode.IsLetter) {
			continue
		}
		if isID(r, word) {
			return Invalid("%s is an incident, not an action; name it with --incident %s", word, word)
		}
		return nil
	}
	return Invalid("%q is not an action; give one number from the advice, or say in words what you did", action)
}

// isID reports whether a word is an incident's whole id, or starts as dejavu's own do.
func isID(r *memory.Reader, word string) bool {
	in, err := r.Find(word)
	return err == nil && strings.EqualFold(in.ID, word) && strings.ContainsFunc(word, unicode.IsDigit) || strings.HasPrefix(strings.ToUpper(word), "INC-")
}

func (d *Desk) firstUntried(r *memory.Reader, in incident.Incident, offered *menu) (*menuItem, error) {
	if fix := fixOf(in, offered.actions); fix != "" {
		return nil, Invalid("%s is already resolved by %q; to add to it, give a number or name the action", in.ID, fix)
	}
	for _, step := range d.answerFor(r, in).Steps() {
		item := offered.byAction(step.Action)
		switch {
		case item == nil || step.Failed:
		case step.Generic:
			return nil, Invalid("the advice for %s is generic, so say what you did: its number (%d is %q) or your own words", in.ID, item.number, item.action)
		default:
			return item, nil
		}
	}
	return nil, Invalid("no suggestion for %s is left untried, so say in words what you did", in.ID)
}

func (d *Desk) answerFor(r *memory.Reader, in incident.Incident) *Answer {
	a := d.answer(r, analyzer.Question{Alert: in.Alert(), Current: &in})
	return &a
}

// fixOf returns the action that ended an incident, or "".
func fixOf(in incident.Incident, actions *incident.Actions) string {
	for _, verdict := range actions.Outcomes(in.Actions) {
		if verdict.Outcome() == incident.Worked && in.Status == incident.Resolved {
			return verdict.Action
		}
	}
	return ""
}

func useFacts(w *memory.Writer, in incident.Incident, report Report) error {
	for _, id := range slices.Concat(report.Used, report.Unused) {
		fact, err := w.FindFact(id)
		if err != nil {
			return err
		}
		if slices.Contains(report.Used, id) && slices.Contains(report.Unused, id) {
			return Invalid("%s cannot be both used and unused", fact.ID)
		}
		if !report.ForReview {
			w.UseFact(fact.Key, in.Key, slices.Contains(report.Used, id))
		}
	}
	return nil
}

func (d *Desk) recordVerdict(w *memory.Writer, in incident.Incident, verdict incident.Verdict, report Report) Receipt {
	receipt := Receipt{Incident: in.ID, Key: in.Key, Title: in.Title, OpenedAt: in.OpenedAt, Outcome: report.Outcome, AwaitsReview: report.ForReview}
	if report.ForReview {
		w.Propose(in.Key, d.proposalOf(verdict))
	} else {
		receipt.Reopened = settle(w, in, verdict)
	}
	in, _ = w.Incident(in.Key)
	receipt.Status, receipt.Verdict = in.Status, d.asRecorded(verdict, report.At)
	if report.Outcome != incident.Worked && in.Status == incident.Open {
		next := d.offer(w, in, analyzer.Question{Alert: in.Alert()})
		receipt.Next = &next
	}
	return receipt
}

// settle records a verdict and what follows from it: a fix resolves the
// incident, and taking back its only fix opens it again, which settle reports.
func settle(w *memory.Writer, in incident.Incident, verdict incident.Verdict) (reopened bool) {
	actions := incident.NewActions(w.ActionRules())
	w.Verdict(in.Key, verdict)
	after, _ := w.Incident(in.Key)
	switch {
	case verdict.Outcome() == incident.Worked && in.Status == incident.Open:
		w.Resolve(in.Key, "", "", nil)
	case fixOf(in, actions) != "" && fixOf(after, actions) == "" && len(in.Offers) > 0:
		w.Reopen(in.Key)
		return true
	}
	return false
}

func (d *Desk) proposalOf(verdict incident.Verdict) incident.Proposal {
	quote := []rune(verdict.Note)
	return incident.Proposal{
		Action: verdict.Action, Worked: verdict.Worked, Mitigated: verdict.Mitigated, Worse: verdict.Worse,
		Command: verdict.Command, Quote: string(quote[:min(len(quote), incident.MaxQuote)]), By: d.Author,
	}
}

// asRecorded returns a verdict as the bank now holds it.
func (d *Desk) asRecorded(verdict incident.Verdict, at time.Time) incident.Verdict {
	if at.IsZero() {
		at = d.Now()
	}
	verdict.At, verdict.By = at.UTC().Truncate(time.Second), d.Author
	return redact.Copy(d.Redactor, verdict)
}
