package brief

import (
	"fmt"
	"slices"
	"time"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/memory"
)

// Limit returns how many entries of a list are worth finding for a budget.
func Limit(tokens int) int {
	const tokensPerID, least, most = 20, 5, 200
	return min(max(tokens/tokensPerID, least), most)
}

// Found is some incidents and facts.
type Found struct {
	Envelope
	Facts     []Fact     `json:"facts"`
	Incidents []Incident `json:"incidents"`
	More      bool       `json:"more,omitempty" jsonschema:"there are more than these and those left out"`
}

// OfRecollection fits what a search found.
func OfRecollection(request Request, c oncall.Recollection) Brief[Found] {
	return found(request, c, fmt.Sprintf("Found %s and %s%s.",
		view.Count(len(c.Facts), "fact"), view.Count(len(c.Incidents), "incident"), when(c.More, ", and there are more")))
}

// OfChange shows an incident or a fact as a change has left it.
func OfChange(request Request, c oncall.Recollection) Brief[Found] {
	return found(request, c, "Recorded.")
}

func found(request Request, c oncall.Recollection, summary string) Brief[Found] {
	v := Found{Facts: each(c.Facts, factOf), Incidents: each(c.Incidents, incidentOf), More: c.More}
	d := newDraft(&v.Envelope, request, summary)
	add(d, "facts", &v.Facts, first(1, 2))
	add(d, "incidents", &v.Incidents, first(1, 2))
	return fit(d, &v)
}

// A History is an incident or a fact, and what has happened to it.
type History struct {
	Envelope
	Incidents []Incident `json:"incidents,omitempty"`
	Facts     []Fact     `json:"facts,omitempty"`
	Events    []Event    `json:"events" jsonschema:"newest first"`
}

// OfHistory fits a history.
func OfHistory(request Request, h oncall.History) Brief[History] {
	var v History
	if h.Fact != nil {
		v.Facts = []Fact{factOf(h.Fact.Fact)}
		v.Events = each(h.Fact.Trail, func(s oncall.FactStep) Event { return Event{s.What, join(s.Text, s.Incident), s.By, moment(s.At)} })
	} else {
		v.Incidents, v.Events = []Incident{incidentOf(h.Incident.Incident)}, eventsOf(*h.Incident)
	}
	slices.Reverse(v.Events)
	d := newDraft(&v.Envelope, request, view.Count(len(v.Events), "event")+", newest first.")
	add(d, "incidents", &v.Incidents, first(1, 0))
	add(d, "facts", &v.Facts, first(1, 0))
	add(d, "events", &v.Events, first(0, len(v.Events)))
	return fit(d, &v)
}

// eventsOf takes verdicts and notes from the incident, since an import holds many in one step.
func eventsOf(t oncall.Timeline) []Event {
	steps := slices.DeleteFunc(t.Deeds(), func(s memory.Step) bool {
		return slices.Contains([]string{"verdict", "noted", "imported"}, deedOf(s))
	})
	for _, v := range t.Actions {
		text := v.Action + ": " + string(v.Outcome()) + when(v.Note != "", "; "+v.Note)
		steps = append(steps, memory.Step{At: v.At, By: v.By, Type: "verdict", Text: text})
	}
	for _, note := range t.Notes {
		steps = append(steps, memory.Step{At: note.At, By: note.By, Type: "noted", Text: note.Text})
	}
	slices.SortStableFunc(steps, func(a, b memory.Step) int { return a.At.Compare(b.At) })
	return each(steps, func(s memory.Step) Event { return Event{deedOf(s), s.Text, s.By, moment(s.At)} })
}

func moment(t time.Time) string { return when(!t.IsZero(), t.UTC().Format(time.RFC3339)) }

// Risks is what the past says about some files.
type Risks struct {
	Envelope
	Files     int    `json:"files_checked"`
	Incidents int    `json:"incidents_searched"`
	Matches   []Risk `json:"matches"`
}

// OfCheck fits the result of a check.
func OfCheck(request Request, c oncall.Checked) Brief[Risks] {
	v := Risks{Files: c.Files, Incidents: c.Incidents, Matches: each(c.Risks, riskOf)}
	d := newDraft(&v.Envelope, request, fmt.Sprintf("Checked %s against %s: %d with a past.",
		view.Count(c.Files, "file"), view.Count(c.Incidents, "incident"), len(c.Risks)))
	add(d, "matches", &v.Matches, first(1, 2))
	return fit(d, &v)
}

// Stats sets what a reader was served against what the bank holds.
type Stats struct {
	Envelope
	Incidents     int `json:"incidents"`
	Facts         int `json:"facts"`
	HistoryTokens int `json:"history_tokens" jsonschema:"an estimate of the whole history as JSON"`
	Calls         int `json:"calls" jsonschema:"earlier calls on this connection"`
	ServedTokens  int `json:"served_tokens" jsonschema:"an estimate of all that those calls returned"`
}

// OfInventory gives the size of a bank beside the tokens that some calls were served.
func OfInventory(request Request, inventory oncall.Inventory, calls, served int) Brief[Stats] {
	v := Stats{Incidents: inventory.Incidents, Facts: len(inventory.Facts), Calls: calls, ServedTokens: served}
	for _, in := range inventory.Sample {
		in.Key = incident.Key{} // no reader needs it
		v.HistoryTokens += JSONTokens(in)
	}
	v.HistoryTokens = v.HistoryTokens * inventory.Incidents / max(1, len(inventory.Sample))
	for _, fact := range inventory.Facts {
		v.HistoryTokens += JSONTokens(factOf(fact))
	}
	return fit(newDraft(&v.Envelope, request, fmt.Sprintf("%s and %s: about %d tokens. Served about %d in %s.",
		view.Count(v.Incidents, "incident"), view.Count(v.Facts, "fact"), v.HistoryTokens, served, view.Count(calls, "call"))), &v)
}
