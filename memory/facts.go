package memory

import (
	"fmt"
	"slices"
	"strings"

	"dejavu/incident"
)

// A NewFact is what a fact starts with. See [incident.Fact] for its fields.
type NewFact struct {
	Type     incident.FactType `json:"type"`
	Text     string            `json:"text"`
	Service  string            `json:"service,omitempty"`
	Pinned   bool              `json:"pinned,omitempty"`
	When     []incident.Tag    `json:"when,omitempty"`
	Evidence []incident.Key    `json:"evidence,omitempty"`
}

// AddFact starts a fact.
func (w *Writer) AddFact(key incident.Key, fact NewFact) {
	w.record(factAdded, key, payload{Fact: &fact})
}

// SupersedeFact gives a fact a new wording, and makes it live. The old one stays in its trail.
func (w *Writer) SupersedeFact(key incident.Key, text string) {
	w.record(factSuperseded, key, payload{Text: text})
}

// MarkFact sets a fact's status.
func (w *Writer) MarkFact(key incident.Key, status incident.FactStatus) {
	w.record(factMarked, key, payload{Status: status})
}

// PinFact says whether a fact's confidence is kept from falling.
func (w *Writer) PinFact(key incident.Key, pinned bool) {
	w.record(factPinned, key, payload{Yes: pinned})
}

// UseFact records whether a fact helped in an incident. The last word for an incident counts.
func (w *Writer) UseFact(key, in incident.Key, used bool) {
	w.record(factUsed, key, payload{Other: in, Yes: used})
}

// Facts returns every fact, whatever its status, oldest first.
func (r *Reader) Facts() []incident.Fact {
	var facts []incident.Fact
	for key := range r.tables[rosterTable].scan([]byte{factRoster}) {
		if fact, ok := r.Fact(trailingKey(key)); ok {
			facts = append(facts, fact)
		}
	}
	slices.SortStableFunc(facts, func(a, b incident.Fact) int { return a.At.Compare(b.At) })
	return facts
}

const factPrefix = "FACT-"

// FindFact returns the fact that a person means by an id or a unique prefix, in any letter case.
func (r *Reader) FindFact(id string) (incident.Fact, error) {
	prefix := factPrefix + strings.TrimPrefix(strings.ToUpper(id), factPrefix)
	found := slices.DeleteFunc(r.Facts(), func(f incident.Fact) bool { return id == "" || !strings.HasPrefix(f.ID, prefix) })
	switch len(found) {
	case 0:
		return incident.Fact{}, fmt.Errorf("fact %q %w", id, ErrNotFound)
	case 1:
		return found[0], nil
	}
	return incident.Fact{}, fmt.Errorf("%w: %q could be %s or %s", ErrAmbiguous, id, found[0].ID, found[1].ID)
}

// Fact returns the fact with a key.
func (r *Reader) Fact(key incident.Key) (incident.Fact, bool) {
	story := r.story(key)
	first := slices.IndexFunc(story, func(e *entry) bool { return e.Type == factAdded })
	if first < 0 {
		return incident.Fact{}, false
	}
	start, added := story[first], story[first].says.Fact
	fact := incident.Fact{
		ID: factPrefix + key.Short(), Key: key, Type: added.Type, Status: incident.Live, Text: added.Text, Service: added.Service,
		Pinned: added.Pinned, At: start.says.At, By: start.Author, When: added.When, Evidence: added.Evidence, Confidence: 1,
	}
	for i, e := range story {
		switch e.Type {
		case factSuperseded:
			fact.Superseded = append(fact.Superseded, incident.Note{At: fact.At, By: fact.By, Text: fact.Text})
			fact.Text, fact.At, fact.By, fact.Status = e.says.Text, e.says.At, e.Author, incident.Live
		case factMarked:
			fact.Status = e.says.Status
		case factPinned:
			fact.Pinned = e.says.Yes
		case factUsed:
			if !slices.ContainsFunc(story[i+1:], func(later *entry) bool { return later.Type == factUsed && later.says.Other == e.says.Other }) {
				fact.Confidence = fact.Adjusted(e.says.Yes)
				fact.Steps = append(fact.Steps, incident.ConfidenceStep{
					At: e.says.At, By: e.Author, Incident: e.says.Other, Used: e.says.Yes, Confidence: fact.Confidence,
				})
			}
		}
	}
	return fact, true
}

// ProposeFinding records a finding for review, unless it was proposed before, and reports whether it did.
// A finding without evidence fails the update.
func (w *Writer) ProposeFinding(finding incident.Finding) bool {
	if len(finding.Evidence) == 0 {
		w.fail(fmt.Errorf("propose %q: it has no evidence", finding.Text))
		return false
	}
	if _, known := w.Finding(finding.Key); known || w.Forgotten(finding.Key) {
		return false
	}
	finding.Decision = ""
	w.record(findingProposed, finding.Key, payload{Finding: &finding})
	return true
}

// ReviewFinding records the decision on a finding. Accepting it does not carry it out.
func (w *Writer) ReviewFinding(key incident.Key, decision incident.Decision) {
	w.record(findingReviewed, key, payload{Decision: decision})
}

// Findings returns every finding, decided or not, in the order of their keys.
func (r *Reader) Findings() []incident.Finding {
	var findings []incident.Finding
	for key := range r.tables[rosterTable].scan([]byte{findingRoster}) {
		if finding, ok := r.Finding(trailingKey(key)); ok {
			findings = append(findings, finding)
		}
	}
	return findings
}

// Finding returns the finding with a key.
func (r *Reader) Finding(key incident.Key) (finding incident.Finding, ok bool) {
	var decision incident.Decision
	for _, e := range r.story(key) {
		switch e.Type {
		case findingProposed:
			finding, ok = *e.says.Finding, true
		case findingReviewed:
			decision = e.says.Decision
		}
	}
	finding.Key, finding.Decision = key, decision
	return finding, ok
}
