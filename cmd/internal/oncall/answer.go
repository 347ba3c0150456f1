package oncall

import (
	"slices"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// Effect is what an alert did to its incident.
type Effect string

// The effects. An alert that has no incident has none.
const (
	Opened   Effect = "opened"
	Rejoined Effect = "rejoined"
	Closed   Effect = "closed"
)

// An Answer is advice, with the incident that it belongs to.
type Answer struct {
	// Incident is empty when nothing was recorded.
	Incident string `json:"incident"`
	analyzer.Advice
	// Tried holds the verdicts so far in this incident.
	Tried    []incident.Verdict `json:"tried"`
	Facts    []incident.Fact    `json:"facts"`
	Warnings []string           `json:"warnings"`

	Bank string `json:"bank"`
	Demo bool   `json:"demo"`
	// Remembered is the number of incidents that the advice could draw on.
	Remembered int `json:"remembered"`
	// Alerts is how many alerts of the input this answers.
	Alerts int             `json:"alerts"`
	Effect Effect          `json:"effect,omitempty"`
	Status incident.Status `json:"incident_status,omitempty"`
	Key    incident.Key    `json:"-"`
	// Amnesic is set when memory was not consulted, by choice or because it is unavailable.
	Amnesic bool `json:"no_memory,omitempty"`
	// Model is what [Desk.Enrich] added, if anything.
	Model *Opinion `json:"model,omitempty"`
}

// NewAnswer wraps advice that belongs to no incident.
func NewAnswer(advice analyzer.Advice) Answer {
	return Answer{Advice: advice, Tried: []incident.Verdict{}, Facts: []incident.Fact{}, Warnings: []string{}, Alerts: 1}
}

// answer asks the analyzer. A nil reader gives the generic answer.
func (d *Desk) answer(r *memory.Reader, q analyzer.Question) Answer {
	q.Now = d.Now()
	var a Answer
	in := q.Current
	if r == nil {
		a = NewAnswer(analyzer.Advise(nil, q))
		a.Amnesic = true
	} else {
		if in != nil {
			q.Tried = d.awaitingReview(*in)
			if fixOf(*in, incident.NewActions(r.ActionRules())) != "" {
				q.Current = nil // once fixed it is a precedent, even for its own alert
			}
		}
		a = NewAnswer(analyzer.Advise(r, q))
		a.Remembered = r.Census().Incidents
		a.Warnings = append(a.Warnings, d.Staleness()...)
		a.Facts = append(a.Facts, d.relevantFacts(r, a.Advice)...)
	}
	a.Bank, a.Demo = d.Bank(), d.Demo()
	if in != nil {
		a.Incident, a.Key, a.Status = in.ID, in.Key, in.Status
		a.Tried = append(a.Tried, slices.Concat(in.Actions, q.Tried)...)
		if q.Current != nil && !in.Unattended {
			a.Remembered--
		}
	}
	return a
}

// awaitingReview returns the verdicts that this author gave and a person has yet to accept.
func (d *Desk) awaitingReview(in incident.Incident) []incident.Verdict {
	var verdicts []incident.Verdict
	for _, proposal := range in.Proposed {
		if proposal.By == d.Author && proposal.Decision == "" {
			verdicts = append(verdicts, proposal.Verdict())
		}
	}
	return verdicts
}

// adviseOn answers for an incident as it stands, numbered as this author has seen it.
// It returns the offers that recording this answer would add.
func (d *Desk) adviseOn(r *memory.Reader, in incident.Incident, q analyzer.Question) (Answer, []incident.Offer) {
	q.Current = &in
	a := d.answer(r, q)
	return a, d.menu(r, in).number(&a)
}

// offer answers for an incident and records what it shows for the first time.
func (d *Desk) offer(w *memory.Writer, in incident.Incident, q analyzer.Question) Answer {
	a, fresh := d.adviseOn(w.Reader, in, q)
	if len(fresh) > 0 {
		w.Offer(in.Key, fresh)
	}
	return a
}
