// Package analyzer turns an alert and a team's past incidents into advice:
// which incidents match, what to do first and what to avoid. It does no I/O.
//
// Start with [Advise]. It recalls through [Memory], which a bank and replay's
// window both serve. docs/method.md explains the arithmetic and where it fails.
package analyzer

import (
	"iter"
	"time"

	"dejavu/incident"
)

// Memory is what the analyzer recalls from. It must not change during a call.
type Memory interface {
	Census() incident.Census
	// Postings yields the profiles that have a term.
	Postings(term string) iter.Seq[incident.Posting]
	// Spread returns how many profiles have a term in their alerts.
	Spread(term string) int
	// Services returns the services on which anything has fired, sorted.
	Services() []string
	Profile(id incident.ProfileID) incident.Profile
	ProfileID(signature incident.Signature) (incident.ProfileID, bool)
	// Precedents returns the newest on one shelf of some profiles, up to limit, newest first.
	Precedents(profiles []incident.Signature, shelf incident.Shelf, limit int) []*incident.Precedent
	Corrections() incident.Corrections
}

// A Question asks what to do about an alert.
type Question struct {
	Alert incident.Alert
	// Now is when the question is asked.
	Now time.Time
	// Current is the incident being handled, as memory holds it, or nil. It does
	// not count toward its own advice, and its verdicts reorder what is left.
	Current *incident.Incident
	// Tried holds further verdicts of today's, which memory does not count, such as an agent's.
	Tried []incident.Verdict
	// Nearby holds profiles that a model found similar in meaning. They can become related, never matches.
	Nearby []Neighbour
	// Explain asks for [Advice.Explanation].
	Explain bool
}

// A Neighbour is a profile that is similar to an alert in meaning.
type Neighbour struct {
	Signature incident.Signature
	// Similarity runs from 0 to 1.
	Similarity float64
}

// Advise answers a question. With a nil memory it gives the generic answer.
func Advise(memory Memory, q Question) Advice {
	if memory == nil {
		memory = noMemory{}
	}
	c := newCorpus(memory, q.Current)
	q.Alert = WithService(c.services, q.Alert)
	found := c.recall(c.wordingOf(q.Alert))
	past := c.gather(q, found)
	record := newRecord(past, c.actions())

	advice := Advice{
		Alert: q.Alert, Known: past.count > 0, MatchCount: past.count, Borderline: found.borderline(),
		Matches: past.best(), Services: past.services(), MinutesToResolve: past.minutesToResolve(),
		Hints: hints(q, past, record),
	}
	if advice.Known {
		advice.LastSeen = past.cases[0].OpenedAt
	}
	advice.Related = c.related(found, q.Nearby, maxRelated-len(advice.Matches))
	advice.DoFirst, advice.Avoid = record.suggestions()
	advice.Leads = record.leads(past)
	if len(advice.DoFirst) == 0 {
		advice.DoFirst = playbook(q.Alert, record.rulesOut(advice.Leads))
	}
	advice.Summary = summary(advice)
	advice.number()
	if q.Explain {
		advice.Explanation = explain(found, past, record)
	}
	return advice
}

// Steps returns the number of each thing to try, in the order shown: the record's
// actions, then leads, then generic steps. The caller may renumber through them.
func (a *Advice) Steps() []Step {
	var recorded, leads, generic []Step
	for i := range a.DoFirst {
		if s := &a.DoFirst[i]; s.Generic {
			generic = append(generic, Step{Number: &s.Number, Action: s.Action, Generic: true})
		} else {
			recorded = append(recorded, Step{Number: &s.Number, Action: s.Action, From: s.From})
		}
	}
	for i := range a.Leads {
		lead := &a.Leads[i]
		leads = append(leads, Step{Number: &lead.Number, Action: lead.Action, From: lead.From, Lead: true, Failed: !lead.Worked})
	}
	return append(append(recorded, leads...), generic...)
}

// A Step is a numbered line of advice.
type Step struct {
	// Number points into the advice.
	Number *int
	Action string
	// From is an incident that holds the wording, unless the step is generic.
	From          incident.Key
	Generic, Lead bool
	// Failed marks a lead that is said not to have helped.
	Failed bool
}

func (a *Advice) number() {
	for i, step := range a.Steps() {
		*step.Number = i + 1
	}
}

// noMemory is a memory with nothing in it.
type noMemory struct{}

func (noMemory) Census() incident.Census { return incident.Census{} }
func (noMemory) Postings(string) iter.Seq[incident.Posting] {
	return func(func(incident.Posting) bool) {}
}
func (noMemory) Spread(string) int                                       { return 0 }
func (noMemory) Services() []string                                      { return nil }
func (noMemory) Profile(incident.ProfileID) incident.Profile             { return incident.Profile{} }
func (noMemory) ProfileID(incident.Signature) (incident.ProfileID, bool) { return 0, false }
func (noMemory) Corrections() incident.Corrections                       { return incident.Corrections{} }
func (noMemory) Precedents([]incident.Signature, incident.Shelf, int) []*incident.Precedent {
	return nil
}
