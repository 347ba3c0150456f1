package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/memory"
)

// A Plan is what to try and what to avoid.
type Plan struct {
	Warnings []Remark `json:"warnings,omitempty"`
	DoFirst  []Step   `json:"do_first"`
	Avoid    []Step   `json:"avoid"`
	Leads    []Lead   `json:"leads,omitempty" jsonschema:"unconfirmed, and never counted"`
	Hints    []Remark `json:"hints,omitempty"`
}

func planOf(a oncall.Answer) Plan {
	return Plan{remarksOf(a.Warnings), each(a.DoFirst, stepOf), each(a.Avoid, stepOf), each(a.Leads, leadOf), remarksOf(a.Hints)}
}

// addTo makes the first fix and the first warning vital, whichever list they are in.
func (p *Plan) addTo(d *draft) {
	recorded := len(p.DoFirst) > 0 && !p.DoFirst[0].Generic
	leading := !recorded && len(p.Leads) > 0 && p.Leads[0].Worked
	vitalIf := func(condition bool, usefuls int) func(int) rank {
		if condition {
			return first(1, usefuls)
		}
		return first(0, usefuls)
	}
	add(d, "warnings", &p.Warnings, first(1, 1))
	if !recorded {
		add(d, "leads", &p.Leads, vitalIf(leading, 2))
	}
	add(d, "do first", &p.DoFirst, vitalIf(!leading, 2))
	add(d, "hints", &p.Hints, vitalIf(len(p.Avoid) == 0, 2))
	add(d, "avoid", &p.Avoid, first(1, 2))
	if recorded {
		add(d, "leads", &p.Leads, first(0, 0))
	}
}

// Advice is the answer to an alert.
type Advice struct {
	Envelope
	Incident   string `json:"incident,omitempty" jsonschema:"absent when none was opened"`
	State      string `json:"state,omitempty" jsonschema:"opened, rejoined, closed, open or resolved"`
	Known      bool   `json:"known"`
	MatchCount int    `json:"match_count"`
	Borderline bool   `json:"borderline,omitempty" jsonschema:"the match was a close call"`
	// Alert is set when others go with it.
	Alert  string   `json:"alert,omitempty"`
	Recent []Remark `json:"recent,omitempty" jsonschema:"a continued incident's last five steps, newest first"`
	Plan
	Tried   []Remark   `json:"tried,omitempty"`
	Others  []Other    `json:"other_alerts,omitempty" jsonschema:"other trouble in the same input; investigate each by its incident"`
	Facts   []Fact     `json:"facts,omitempty"`
	Matches []Incident `json:"matches,omitempty"`
	Related []Incident `json:"related,omitempty" jsonschema:"near misses, never counted"`
}

// OfAnswers fits the first of some answers, with a line for each of the others.
func OfAnswers(request Request, answers []oncall.Answer) Brief[Advice] {
	return advise(request, answers[0], each(answers[1:], otherOf), nil)
}

// OfContinuation fits the advice for an incident that is under way.
func OfContinuation(request Request, c oncall.Continuation) Brief[Advice] {
	recent := each(c.Recent, func(step memory.Step) Remark { return Remark(join(deedOf(step), trim(step.Text, oneLine))) })
	slices.Reverse(recent)
	return advise(request, c.Answer, nil, recent)
}

func advise(request Request, a oncall.Answer, others []Other, recent []Remark) Brief[Advice] {
	const worthALook = 0.25
	v := Advice{
		Incident: trimID(a.Incident), State: cmp.Or(string(a.Effect), string(a.Status)),
		Known: a.Known, MatchCount: a.MatchCount, Borderline: a.Borderline, Alert: when(len(others) > 0, trim(a.Alert.Title, stub)),
		Recent: recent, Plan: planOf(a), Others: others, Facts: each(a.Facts, factOf), Matches: each(a.Matches, matchOf),
		Tried: each(a.Tried, func(v incident.Verdict) Remark { return Remark(trim(v.Action, oneLine) + ": " + string(v.Outcome())) }),
	}
	if a.Effect == oncall.Rejoined && a.Status == incident.Resolved {
		v.State = string(incident.Resolved)
	}
	if !a.Known {
		v.Related = each(slices.DeleteFunc(slices.Clone(a.Related), func(m analyzer.Match) bool { return m.Score < worthALook }), matchOf)
	}
	slices.Reverse(v.Tried)
	if slices.ContainsFunc(recent, func(r Remark) bool { return strings.HasPrefix(string(r), "opened ") }) {
		v.Tried = nil // the steps reach back to the start, so they hold every try
	}
	d := newDraft(&v.Envelope, request, join(bare("", v.Incident, v.State), quote("", v.Alert), seen(a)))
	add(d, "recent", &v.Recent, first(0, len(recent)))
	add(d, "other alerts", &v.Others, first(0, 3))
	v.addTo(d)
	add(d, "tried", &v.Tried, first(0, 3))
	add(d, "facts", &v.Facts, first(0, len(v.Facts)))
	add(d, "matches", &v.Matches, first(0, 0))
	add(d, "related", &v.Related, first(0, 0))
	return fit(d, &v)
}

func seen(a oncall.Answer) string {
	switch {
	case a.Amnesic:
		return "(without memory)"
	case !a.Known:
		return "(never seen)"
	}
	return fmt.Sprintf("(%s)", join(when(a.Borderline, "probably"), "seen", view.Count(a.MatchCount, "time")))
}

func deedOf(step memory.Step) string { return strings.TrimPrefix(step.Type, "incident.") }

// An Other is the gist of a further answer to the same input.
type Other struct {
	Incident string `json:"incident,omitempty"`
	Title    string `json:"title,omitempty"`
	DoFirst  string `json:"do_first,omitempty"`
	Avoid    string `json:"avoid,omitempty"`
}

func otherOf(a oncall.Answer) Other {
	other := Other{Incident: trimID(a.Incident), Title: join(a.Alert.Title, when(a.Alert.Service != "", "("+a.Alert.Service+")"))}
	if len(a.DoFirst) > 0 && !a.DoFirst[0].Generic {
		other.DoFirst = a.DoFirst[0].Action
	}
	if len(a.Avoid) > 0 {
		other.Avoid = a.Avoid[0].Action
	}
	return other
}

func (o Other) at(d detail) (Other, bool) {
	if d >= idOnly {
		return Other{Incident: o.Incident}, d == idOnly && o.Incident != ""
	}
	return Other{o.Incident, trim(o.Title, d), trim(o.DoFirst, d), trim(o.Avoid, d)}, true
}

func (o Other) String() string {
	return join(bare("", o.Incident), quote("", o.Title), quote("do first", o.DoFirst), quote("avoid", o.Avoid))
}

// A Receipt is what a verdict recorded, and what is left to try.
type Receipt struct {
	Envelope
	Incident     string           `json:"incident"`
	Status       incident.Status  `json:"status"`
	Action       string           `json:"action"`
	Outcome      incident.Outcome `json:"outcome"`
	AwaitsReview bool             `json:"awaits_review" jsonschema:"it counts only once a person accepts it in dejavu review"`
	Plan
}

// OfReceipt fits a receipt.
func OfReceipt(request Request, r oncall.Receipt) Brief[Receipt] {
	v := Receipt{Incident: trimID(r.Incident), Status: r.Status, Action: trim(r.Action, oneLine), Outcome: r.Outcome, AwaitsReview: r.AwaitsReview}
	if r.Next != nil {
		v.Plan = planOf(*r.Next)
	}
	d := newDraft(&v.Envelope, request, join(quote("Recorded", v.Action), string(v.Outcome)+when(v.AwaitsReview, ", awaiting a person's review")+".",
		bare("", v.Incident), "is", string(v.Status)))
	v.addTo(d)
	return fit(d, &v)
}
