package oncall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// VerdictProposal is the [Pending.Type] of a proposed verdict. The others are those of findings.
const VerdictProposal = "verdict"

// A Pending is something inferred that waits for a person's decision.
type Pending struct {
	ID   string `json:"id"`
	Type string `json:"type"`

	// A proposed verdict has these. Recurrences is the size of its incident's kind.
	*incident.Proposal
	Incident    string `json:"incident,omitempty"`
	Title       string `json:"title,omitempty"`
	Recurrences int    `json:"recurrences,omitempty"`

	// A finding has these.
	Text     string   `json:"text,omitempty"`
	Evidence []string `json:"evidence,omitempty"`

	// Key is the incident's or the finding's.
	Key      incident.Key `json:"-"`
	openedAt time.Time
}

const pendingPrefix = "P-"

// Pending lists what waits for review: agents' verdicts and findings, then what was read from prose, recurring kinds first.
func (d *Desk) Pending(ctx context.Context) ([]Pending, error) {
	var pending []Pending
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		pending = listPending(r, sizesOfKinds(r))
		return nil
	})
	fromProse := func(p Pending) int {
		if p.Proposal != nil && p.By == "" {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(pending, func(a, b Pending) int {
		return cmp.Or(fromProse(a)-fromProse(b), cmp.Compare(b.Recurrences, a.Recurrences), b.openedAt.Compare(a.openedAt))
	})
	return pending, err
}

func sizesOfKinds(r *memory.Reader) map[incident.Signature]int {
	sizes := map[incident.Signature]int{}
	for range r.AwaitingReview() { // only worth it if there is any
		for _, kind := range analyzer.Kinds(r) {
			for _, signature := range kind.Profiles {
				sizes[signature] = kind.Count
			}
		}
		break
	}
	return sizes
}

func pendingFindings(r *memory.Reader) []Pending {
	var pending []Pending
	for _, finding := range r.Findings() {
		if finding.Decision != "" {
			continue
		}
		p := Pending{ID: pendingPrefix + finding.Key.Short(), Type: string(finding.Type), Text: finding.Text, Key: finding.Key}
		for _, key := range finding.Evidence {
			if in, ok := r.Incident(key); ok {
				p.Evidence = append(p.Evidence, in.ID)
			}
		}
		pending = append(pending, p)
	}
	return pending
}

func listPending(r *memory.Reader, sizes map[incident.Signature]int) []Pending {
	pending := pendingFindings(r)
	for in := range r.AwaitingReview() {
		recurrences := sizes[in.Alert().Profile().Signature]
		for _, proposal := range undecided(in) {
			pending = append(pending, Pending{
				ID: pendingPrefix + incident.KeyOf(in.Key.String(), proposal.Digest()).Short(), Type: VerdictProposal,
				Proposal: &proposal, Incident: in.ID, Title: in.Title, Recurrences: recurrences, Key: in.Key, openedAt: in.OpenedAt,
			})
		}
	}
	return pending
}

func undecided(in incident.Incident) []incident.Proposal {
	return slices.DeleteFunc(slices.Clone(in.Proposed), func(p incident.Proposal) bool { return p.Decision != "" })
}

// FindPending returns what waits for review under each id or unique prefix.
func (d *Desk) FindPending(ctx context.Context, ids []string) ([]Pending, error) {
	var found []Pending
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		pending := listPending(r, nil)
		for _, id := range ids {
			prefix := pendingPrefix + strings.TrimPrefix(strings.ToUpper(id), pendingPrefix)
			matching := slices.DeleteFunc(slices.Clone(pending), func(p Pending) bool { return id == "" || !strings.HasPrefix(p.ID, prefix) })
			if len(matching) == 0 {
				return fmt.Errorf("proposal %q %w among those that wait; dejavu review --list shows them", id, memory.ErrNotFound)
			} else if len(matching) > 1 {
				return fmt.Errorf("%w: %q could be %s or %s", memory.ErrAmbiguous, id, matching[0].ID, matching[1].ID)
			}
			found = append(found, matching[0])
		}
		return nil
	})
	return found, err
}

// A Ruling is a person's decision on something pending.
type Ruling struct {
	Pending
	Decision incident.Decision `json:"decision"`
	// Reworded replaces the action, or a rule's text. Flipped accepts a verdict with the opposite outcome.
	Reworded string `json:"reworded,omitempty"`
	Flipped  bool   `json:"flipped,omitempty"`
}

// Verdict returns what accepting a proposed verdict records.
func (r Ruling) Verdict() incident.Verdict {
	verdict := r.Proposal.Verdict()
	if r.Flipped {
		verdict = incident.Verdict{Action: verdict.Action, Worked: !verdict.Worked, Command: verdict.Command}
	}
	if r.By != "" {
		verdict.Note = r.Quote
	}
	verdict.Action = cmp.Or(strings.TrimSpace(r.Reworded), verdict.Action)
	return verdict
}

// Review records rulings and carries out the accepted ones, all or none. One undo takes them back.
func (d *Desk) Review(ctx context.Context, rulings ...Ruling) error {
	return d.update(ctx, time.Time{}, func(w *memory.Writer) error {
		for _, ruling := range rulings {
			rule := ruleOnFinding
			if ruling.Proposal != nil {
				rule = ruleOnProposal
			}
			if err := rule(w, ruling); err != nil {
				return err
			}
		}
		return nil
	})
}

func ruleOnProposal(w *memory.Writer, ruling Ruling) error {
	in, _ := w.Incident(ruling.Key)
	if !slices.ContainsFunc(undecided(in), func(p incident.Proposal) bool { return p.Digest() == ruling.Digest() }) {
		return Invalid("%s has already been decided", ruling.ID)
	}
	w.Review(in.Key, *ruling.Proposal, ruling.Decision)
	switch {
	case ruling.Decision != incident.Accepted:
	case ruling.By != "": // an agent's report on a live incident
		settle(w, in, ruling.Verdict())
	default:
		w.Verdict(in.Key, ruling.Verdict())
	}
	return nil
}

func ruleOnFinding(w *memory.Writer, ruling Ruling) error {
	finding, ok := w.Finding(ruling.Key)
	switch {
	case !ok || finding.Decision != "":
		return Invalid("%s has already been decided", ruling.ID)
	case ruling.Flipped || ruling.Reworded != "" && finding.Type != incident.RuleFinding:
		return Invalid("%s is a proposed %s, which can only be accepted or rejected", ruling.ID, finding.Type)
	}
	w.ReviewFinding(finding.Key, ruling.Decision)
	if ruling.Decision != incident.Accepted {
		return nil
	}
	switch finding.Type {
	case incident.RuleFinding:
		w.AddFact(incident.KeyOf("rule", finding.Key.String()), memory.NewFact{
			Type: incident.Rule, Text: cmp.Or(ruling.Reworded, finding.Text), When: finding.When, Evidence: finding.Evidence,
		})
	case incident.ArchiveFinding:
		w.MarkFact(finding.Fact, incident.Archived)
	case incident.MergeFinding:
		w.RuleOnAction(finding.Action, finding.Into)
	}
	return nil
}
