package oncall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"dejavu/incident"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// MaxFactLength is the length of a fact at most, in characters.
const MaxFactLength = 500

// A Statement is a fact that someone wants kept.
type Statement struct {
	Text string
	// Type is a plain fact when empty. A rule cannot be stated: it comes from review.
	Type    incident.FactType
	Service string
	Pinned  bool
	// Force keeps it even if a live fact says nearly the same.
	Force bool
}

// AddFact keeps a statement. A near-duplicate is an [InputError] that names the fact that it repeats.
func (d *Desk) AddFact(ctx context.Context, s Statement) (fact incident.Fact, err error) {
	s.Type = cmp.Or(s.Type, incident.PlainFact)
	if !slices.Contains([]incident.FactType{incident.PlainFact, incident.DecisionFact, incident.FollowUp}, s.Type) {
		return fact, Invalid("a fact's type is fact, decision or follow-up, not %q", s.Type)
	}
	fact = incident.Fact{Key: incident.NewKey(), Service: strings.TrimSpace(s.Service)}
	if fact.Text, err = d.factText(s.Text); err != nil {
		return incident.Fact{}, err
	}
	err = d.update(ctx, time.Time{}, func(w *memory.Writer) error {
		if err := refuseRepeat(w.Reader, fact, s.Force); err != nil {
			return err
		}
		w.AddFact(fact.Key, memory.NewFact{Type: s.Type, Text: fact.Text, Service: fact.Service, Pinned: s.Pinned})
		fact, _ = w.Fact(fact.Key)
		return nil
	})
	return fact, err
}

// SupersedeFact gives a fact a new wording and makes it live. Its id and confidence stay, and so does the old wording, in its trail.
// Without force, a wording that nearly repeats another live fact is refused.
func (d *Desk) SupersedeFact(ctx context.Context, id, text string, force bool) (incident.Fact, error) {
	text, err := d.factText(text)
	if err != nil {
		return incident.Fact{}, err
	}
	return d.changeFact(ctx, id, func(w *memory.Writer, fact incident.Fact) error {
		if fact.Text == text && fact.Status == incident.Live {
			return nil
		}
		wasRepeat := refuseRepeat(w.Reader, fact, false) != nil // someone forced it once already
		fact.Text = text
		if err := refuseRepeat(w.Reader, fact, force || wasRepeat); err != nil {
			return err
		}
		w.SupersedeFact(fact.Key, text)
		return nil
	})
}

// MarkFact sets a fact's status. Only a live fact shows in advice.
func (d *Desk) MarkFact(ctx context.Context, id string, status incident.FactStatus) (incident.Fact, error) {
	if !slices.Contains([]incident.FactStatus{incident.Live, incident.Done, incident.Archived}, status) {
		return incident.Fact{}, Invalid("a fact's status is live, done or archived, not %q", status)
	}
	return d.changeFact(ctx, id, func(w *memory.Writer, fact incident.Fact) error {
		if fact.Status != status {
			w.MarkFact(fact.Key, status)
		}
		return nil
	})
}

// PinFact says whether a fact's confidence is kept from falling.
func (d *Desk) PinFact(ctx context.Context, id string, pinned bool) (incident.Fact, error) {
	return d.changeFact(ctx, id, func(w *memory.Writer, fact incident.Fact) error {
		if fact.Pinned != pinned {
			w.PinFact(fact.Key, pinned)
		}
		return nil
	})
}

// changeFact returns a fact as a change leaves it.
func (d *Desk) changeFact(ctx context.Context, id string, change func(*memory.Writer, incident.Fact) error) (fact incident.Fact, err error) {
	err = d.update(ctx, time.Time{}, func(w *memory.Writer) (err error) {
		if fact, err = w.FindFact(id); err != nil {
			return err
		}
		err = change(w, fact)
		fact, _ = w.Fact(fact.Key)
		return err
	})
	return fact, err
}

// A FactFilter chooses facts. The zero value chooses all that are live.
type FactFilter struct {
	// Text holds words that must all occur, in any inflection.
	Text    string
	Service string
	Type    incident.FactType
	// All includes those that are done or archived.
	All bool
}

// Facts returns the facts that a filter chooses, the most trusted first, and never nil.
func (d *Desk) Facts(ctx context.Context, filter FactFilter) ([]incident.Fact, error) {
	if !slices.Contains([]incident.FactType{"", incident.PlainFact, incident.DecisionFact, incident.FollowUp, incident.Rule}, filter.Type) {
		return nil, Invalid("a fact's type is fact, decision, follow-up or rule, not %q", filter.Type)
	}
	facts := []incident.Fact{}
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		facts = append(facts, slices.DeleteFunc(r.Facts(), func(fact incident.Fact) bool { return !filter.chooses(fact) })...)
		return nil
	})
	slices.SortStableFunc(facts, mostTrustedFirst)
	return facts, err
}

func (f FactFilter) chooses(fact incident.Fact) bool {
	text := fact.Text + " " + fact.Service
	for word := range strings.FieldsSeq(f.Text) {
		terms := incident.Terms(word)
		inflected := len(terms) > 0 && sharedTerms(terms, incident.Terms(text)) == len(terms)
		if !inflected && !strings.Contains(strings.ToLower(text), strings.ToLower(word)) {
			return false
		}
	}
	return (f.All || fact.Status == incident.Live) && (f.Type == "" || f.Type == fact.Type) &&
		(f.Service == "" || incident.ServiceKey(f.Service) == incident.ServiceKey(fact.Service))
}

func mostTrustedFirst(a, b incident.Fact) int {
	return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), b.At.Compare(a.At))
}

// factText returns a statement on one line, as it will be stored.
func (d *Desk) factText(text string) (string, error) {
	text = strings.Join(strings.Fields(redact.Copy(d.Redactor, text)), " ")
	switch length := utf8.RuneCountInString(text); {
	case length == 0:
		return "", Invalid("a fact needs some text")
	case length > MaxFactLength:
		return "", Invalid("a fact is %d characters at most, and this has %d; shorten it, or keep it as a note on an incident", MaxFactLength, length)
	}
	return text, nil
}

// refuseRepeat returns an error if another live fact, for the same service or for all, says nearly the same.
func refuseRepeat(r *memory.Reader, fact incident.Fact, force bool) error {
	if force {
		return nil
	}
	for _, other := range r.Facts() {
		elsewhere := fact.Service != "" && other.Service != "" && incident.ServiceKey(fact.Service) != incident.ServiceKey(other.Service)
		if other.Key != fact.Key && other.Status == incident.Live && !elsewhere && nearlySame(fact.Text, other.Text) {
			return Invalid("%s already says %q; supersede that, or use --force to keep both", other.ID, other.Text)
		}
	}
	return nil
}

// nearlySame reports whether two statements share most of their terms. Numbers are no terms,
// so a new value for the same thing is caught, and should supersede the old.
func nearlySame(a, b string) bool {
	const most = 0.7
	x, y := distinctTerms(a), distinctTerms(b)
	shared := sharedTerms(x, y)
	return strings.EqualFold(a, b) || shared > 1 && float64(shared) >= most*float64(len(x)+len(y)-shared)
}

func distinctTerms(text string) []string {
	terms := incident.Terms(text)
	slices.Sort(terms)
	return slices.Compact(terms)
}

// sharedTerms counts those of some terms that are among others.
func sharedTerms(terms, others []string) (shared int) {
	for _, term := range terms {
		if slices.Contains(others, term) {
			shared++
		}
	}
	return shared
}
