package replay

import (
	"slices"
	"time"

	"dejavu/incident"
)

// A past is what is known at a moment that only moves forward.
type past struct {
	history *History
	window  Window
	// pending holds the revisions that are not known yet, oldest first.
	pending []pendingRevision
	// known holds each incident's latest known revision, or nil, in the order of the history.
	known []*incident.Incident

	// actions obeys the known rules, and fixes is keyed by it.
	actions *incident.Actions
	fixes   map[string]fix
}

type pendingRevision struct {
	at             time.Time
	life, revision int
}

// A fix is one wording of an action, and the number of incidents in which the action worked.
type fix struct {
	action string
	count  int
}

func newPast(h *History) *past {
	p := &past{history: h, known: make([]*incident.Incident, len(h.lives)), actions: incident.NewActions(nil), fixes: map[string]fix{}}
	for i, l := range h.lives {
		for j, revision := range l {
			p.pending = append(p.pending, pendingRevision{revision.At, i, j})
		}
	}
	slices.SortStableFunc(p.pending, func(a, b pendingRevision) int { return a.at.Compare(b.at) })
	return p
}

// advanceTo takes in all that happened before a moment. What happened in the
// same instant stays unknown, since nothing says which came first.
func (p *past) advanceTo(moment time.Time) {
	for ; len(p.pending) > 0 && p.pending[0].at.Before(moment); p.pending = p.pending[1:] {
		next := p.pending[0]
		l := p.history.lives[next.life]
		if superseded := next.revision+1 < len(l) && l[next.revision+1].At.Before(moment); superseded {
			continue
		}
		in := &l[next.revision].Incident
		p.window.Put(*in)
		p.countFixes(p.known[next.life], -1)
		p.countFixes(in, +1)
		p.known[next.life] = in
	}

	rules := slices.DeleteFunc(slices.Clone(p.history.rules), func(rule incident.ActionRule) bool { return !rule.At.Before(moment) })
	if len(rules) > len(p.window.rules) {
		p.window.rules, p.actions = rules, incident.NewActions(rules)
		clear(p.fixes)
		for _, in := range p.known {
			p.countFixes(in, +1)
		}
	}
}

func (p *past) countFixes(in *incident.Incident, by int) {
	if in == nil || isDuplicate(in) {
		return
	}
	for _, outcome := range p.actions.Outcomes(in.Actions) {
		if outcome.Worked {
			key := p.actions.Key(outcome.Action)
			p.fixes[key] = fix{outcome.Action, p.fixes[key].count + by}
		}
	}
}

// commonestFix returns the action that has fixed most incidents, or "". Of equals it takes the first in the alphabet.
func (p *past) commonestFix() string {
	var best fix
	for _, f := range p.fixes {
		if f.count > best.count || f.count == best.count && f.action < best.action {
			best = f
		}
	}
	return best.action
}
