package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"dejavu/incident"
)

const (
	maxDoFirst = 5
	maxAvoid   = 5
	maxLeads   = 4
)

// A tally is one action's verdicts over the incidents of a kind.
type tally struct {
	key string
	// worked and failed are newest first.
	worked, failed []outcome
	// fixed and missed are the summed weights of the cases in which it worked and failed.
	fixed, missed float64
	triedToday    bool
}

type outcome struct {
	in      *pastCase
	verdict *incident.Verdict
}

// A record is the track record of every action for one kind, best first.
type record struct {
	tallies []*tally
	actions *incident.Actions
	today   *today
	// total is the summed weight of the cases with verdicts.
	total float64
}

func newRecord(past *history, actions *incident.Actions) *record {
	r := &record{actions: actions, today: &past.today}
	byKey := map[string]*tally{}
	for _, c := range past.cases {
		verdicts := actions.Outcomes(c.Verdicts)
		if len(verdicts) > 0 {
			r.total += c.weight
		}
		for i := range verdicts {
			key := actions.Key(verdicts[i].Action)
			t := byKey[key]
			if t == nil {
				t = &tally{key: key, triedToday: r.triedToday(verdicts[i].Action)}
				byKey[key], r.tallies = t, append(r.tallies, t)
			}
			if verdicts[i].Worked {
				t.worked, t.fixed = append(t.worked, outcome{c, &verdicts[i]}), t.fixed+c.weight
			} else {
				t.failed, t.missed = append(t.failed, outcome{c, &verdicts[i]}), t.missed+c.weight
			}
		}
	}
	slices.SortStableFunc(r.tallies, func(a, b *tally) int { return cmp.Compare(b.merit(), a.merit()) })
	return r
}

func (r *record) triedToday(action string) bool {
	return slices.ContainsFunc(r.today.tried, func(v incident.Verdict) bool { return r.actions.Same(v.Action, action) })
}

// merit is the weight of the cases that the action fixed, marked down for those in which it failed.
// It is not worked ÷ tried, which flatters a fallback that is tried only when all else has failed.
func (t *tally) merit() float64 {
	return t.fixed * (t.fixed + p("mk", 0.5)*t.missed) / (t.fixed + t.missed)
}

// useless reports whether the action (almost) never worked.
func (t *tally) useless() bool {
	return float64(len(t.worked)) <= p("almost", 0.2)*float64(len(t.worked)+len(t.failed)) && t.fixed <= p("almostw", 0.25)*(t.fixed+t.missed)
}

func (t *tally) harmful() bool {
	return slices.ContainsFunc(t.failed, func(o outcome) bool { return o.verdict.Worse })
}

// suggestions returns what to do first and what to avoid. No action is in both.
func (r *record) suggestions() (doFirst, avoid []Suggestion) {
	doFirst, avoid = []Suggestion{}, []Suggestion{}
	var good, bad []*tally
	for _, t := range r.tallies {
		switch {
		case t.useless() || t.harmful() && len(t.worked) < len(t.failed):
			if t.harmful() || t.missed >= p("minmiss", 0)*r.total {
				bad = append(bad, t)
			}
		case !t.triedToday:
			good = append(good, t)
		}
	}
	good = good[:min(len(good), maxDoFirst)]
	for i, t := range good {
		s := t.suggestion(t.worked)
		s.Command, s.Why = t.command(), r.qualify(t, good[i+1:])
		doFirst = append(doFirst, s)
	}
	slices.SortStableFunc(bad, func(a, b *tally) int {
		return cmp.Or(trueFirst(a.harmful(), b.harmful()), cmp.Compare(b.missed, a.missed))
	})
	for i, t := range bad {
		if i < maxAvoid || t.harmful() {
			s := t.suggestion(t.failed)
			s.Why = r.warn(t)
			avoid = append(avoid, s)
		}
	}
	return doFirst, avoid
}

// suggestion returns the action's counts, with the latest note among some of its outcomes.
func (t *tally) suggestion(noted []outcome) Suggestion {
	s := Suggestion{Worked: len(t.worked), Tried: len(t.worked) + len(t.failed), WorkedIn: ids(t.worked), FailedIn: ids(t.failed)}
	s.Action, s.From = t.wording()
	for _, o := range slices.Concat(t.worked, t.failed) {
		if o.verdict.Worse {
			s.WorseIn = append(s.WorseIn, o.in.ID)
		}
		if o.verdict.Worked && o.verdict.Mitigated {
			s.Mitigated++
		}
	}
	if i := slices.IndexFunc(noted, func(o outcome) bool { return o.verdict.Note != "" }); i >= 0 {
		s.Note = noted[i].verdict.Note
	}
	return s
}

func ids(outcomes []outcome) []string {
	list := make([]string, len(outcomes))
	for i, o := range outcomes {
		list[i] = o.in.ID
	}
	return list
}

// wording returns the spelling to show, and an incident that has it: one that
// reads as an order, if any does; of those the commonest, then the oldest.
func (t *tally) wording() (string, incident.Key) {
	counts := map[string]int{}
	all := slices.Concat(t.worked, t.failed)
	for _, o := range all {
		counts[o.verdict.Action]++
	}
	imperative := make(map[string]bool, len(counts))
	for action := range counts {
		verb, _, _ := strings.Cut(action, " ")
		imperative[action] = !strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "ing")
	}
	best := slices.MinFunc(all, func(a, b outcome) int {
		x, y := a.verdict.Action, b.verdict.Action
		if x == y {
			return 0
		}
		return cmp.Or(trueFirst(imperative[x], imperative[y]), cmp.Compare(counts[y], counts[x]), incident.NewestFirst(b.in.Precedent, a.in.Precedent))
	})
	return best.verdict.Action, best.in.Key
}

// command returns what was run in the weightiest case in which the action worked, or nil.
func (t *tally) command() *Command {
	var best *outcome
	for i, o := range t.worked {
		if o.verdict.Command != "" && (best == nil || o.in.weight > best.in.weight) {
			best = &t.worked[i]
		}
	}
	if best == nil {
		return nil
	}
	in := best.in
	return &Command{Text: best.verdict.Command, Incident: in.ID, Service: in.service, Environment: in.Environment, At: in.OpenedAt}
}

// leads returns the proposals of the matches that the record says nothing about:
// those said to have worked first, and of those the most often said.
func (r *record) leads(past *history) []Lead {
	type mentioned struct {
		Lead
		weight float64
	}
	var all []*mentioned
	byKey := map[string]*mentioned{}
	for _, c := range past.cases {
		for i, proposal := range c.Leads {
			key := r.actions.Key(proposal.Action)
			if r.triedToday(proposal.Action) || slices.ContainsFunc(r.tallies, func(t *tally) bool { return t.key == key }) {
				continue
			}
			lead := Lead{Action: proposal.Action, Worked: proposal.Worked, Quote: proposal.Quote, Incident: c.ID, From: c.Key}
			if byKey[key] == nil {
				byKey[key] = &mentioned{Lead: lead}
				all = append(all, byKey[key])
			}
			byKey[key].weight += c.score() / float64(1+i) // an incident's proposals come best first
		}
	}
	slices.SortStableFunc(all, func(a, b *mentioned) int {
		return cmp.Or(trueFirst(a.Worked, b.Worked), cmp.Compare(b.weight, a.weight))
	})
	leads, shown := []Lead{}, map[bool]int{}
	for _, lead := range all {
		if shown[lead.Worked]++; lead.Worked && shown[true] <= maxLeads || !lead.Worked && shown[false] <= maxLeads/2 {
			leads = append(leads, lead.Lead)
		}
	}
	return leads
}

// rulesOut returns a test for the generic steps that the record, today's verdicts or a lead already speak of.
func (r *record) rulesOut(leads []Lead) func(action string) bool {
	return func(action string) bool {
		key := r.actions.Key(action)
		return r.triedToday(action) ||
			slices.ContainsFunc(r.tallies, func(t *tally) bool { return t.key == key }) ||
			slices.ContainsFunc(leads, func(l Lead) bool { return r.actions.Same(l.Action, action) })
	}
}
