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
)

// A tally is one action's verdicts over the incidents of a kind.
type tally struct {
	key string
	// worked and failed are newest first.
	worked, failed []outcome
	// fixed and missed are the summed weights of the cases in which it worked and failed.
	fixed, missed float64
	// trust discounts its older successes for each failure since, as fixes stop working.
	trust      float64
	triedToday bool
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
				t = &tally{key: key, trust: 1, triedToday: r.triedToday(verdicts[i].Action)}
				byKey[key], r.tallies = t, append(r.tallies, t)
			}
			t.add(outcome{c, &verdicts[i]})
		}
	}
	established := slices.ContainsFunc(r.tallies, func(t *tally) bool { return len(t.worked) >= 3 && t.failedLately() == 0 })
	for _, t := range r.tallies {
		if established && len(t.worked) == 1 && !past.today.singlesOut(t.worked[0].in) {
			t.fixed *= 0.6 // once may be chance, or a slip of the finger
		}
	}
	// Not by worked ÷ tried, which flatters a fallback that is tried only when the usual fix has failed.
	slices.SortStableFunc(r.tallies, func(a, b *tally) int { return cmp.Or(cmp.Compare(b.fixed, a.fixed), cmp.Compare(a.missed, b.missed)) })
	return r
}

func (r *record) triedToday(action string) bool {
	return slices.ContainsFunc(r.today.tried, func(v incident.Verdict) bool { return r.actions.Same(v.Action, action) })
}

// add counts an outcome that is older than those before it.
func (t *tally) add(o outcome) {
	if o.verdict.Worked {
		t.worked, t.fixed = append(t.worked, o), t.fixed+o.in.weight*t.trust
		return
	}
	t.failed, t.missed = append(t.failed, o), t.missed+o.in.weight
	if !o.in.otherService {
		t.trust *= 0.8
	}
}

// useless reports whether the action (almost) never worked, by the bare counts and by weight.
func (t *tally) useless() bool {
	return 4*len(t.worked) <= len(t.failed) && 3*t.fixed <= t.missed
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
			bad = append(bad, t)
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

// rulesOut returns a test for the generic steps that the record, today's verdicts or a lead already speak of.
func (r *record) rulesOut(leads []Lead) func(action string) bool {
	return func(action string) bool {
		key := r.actions.Key(action)
		return r.triedToday(action) ||
			slices.ContainsFunc(r.tallies, func(t *tally) bool { return t.key == key }) ||
			slices.ContainsFunc(leads, func(l Lead) bool { return r.actions.Same(l.Action, action) })
	}
}
