// Package replay asks the analyzer a question as it would have been answered
// earlier, when less was known.
//
// Start with [Of] or [Read], which give a [History]. [History.Replay] puts one
// alert to growing windows of it, and [History.Backtest] puts each of its
// incidents to all that came before. Both run [analyzer.Advise] on a [Window]
// in which nothing later exists: no verdict, edit, link, rule or term weight.
package replay

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"dejavu/incident"
)

// All is a size of window that holds the whole of any history.
const All = math.MaxInt

// A History is every state through which a team's incidents have passed.
type History struct {
	// lives is in order of opening.
	lives []life
	rules []incident.ActionRule
}

// Of returns the history that the times within some incidents tell.
func Of(incidents []incident.Incident, rules ...incident.ActionRule) *History {
	h := &History{rules: rules}
	for _, in := range incidents {
		h.lives = append(h.lives, in.Revisions())
	}
	slices.SortStableFunc(h.lives, byOpening)
	return h
}

// Size returns the number of precedents: the incidents, less the look-ups that nobody followed up.
func (h *History) Size() int {
	size := 0
	for _, l := range h.lives {
		if !l.last().Unattended {
			size++
		}
	}
	return size
}

// Window returns the oldest n precedents as they were known when the next
// incident opened, and that moment. If none came next, the window has all that
// is known of them and the moment is zero.
func (h *History) Window(n int) (*Window, time.Time) {
	precedents, next := h.oldest(n)
	w := &Window{rules: h.rules}
	for _, in := range precedents {
		w.Put(*in)
	}
	if next == nil {
		return w, time.Time{}
	}
	w.rules = slices.DeleteFunc(slices.Clone(h.rules), func(rule incident.ActionRule) bool { return rule.At.After(next.opened()) })
	return w, next.opened()
}

// oldest returns what a window holds, and the incident at whose opening it ends, if any.
//
// That is the first to open once n precedents existed, even if it was a mere
// look-up: whether a look-up becomes a precedent is itself later knowledge.
func (h *History) oldest(n int) (precedents []*incident.Incident, next life) {
	collect := func(lives []life, state func(life) *incident.Incident) {
		precedents = precedents[:0]
		for _, l := range lives {
			if in := state(l); !in.Unattended && len(precedents) < n {
				precedents = append(precedents, in)
			}
		}
	}
	if n < h.Size() {
		for i := n; i < len(h.lives); i++ {
			next := h.lives[i]
			if collect(h.lives[:i], func(l life) *incident.Incident { return l.at(next.opened()) }); len(precedents) == n {
				return precedents, next
			}
		}
	}
	collect(h.lives, life.last)
	return precedents, nil
}

// A life is one incident's revisions, oldest first. It has at least one.
type life []incident.Revision

func (l life) opened() time.Time { return l[0].At }

func (l life) last() *incident.Incident { return &l[len(l)-1].Incident }

// at returns the incident as it was known at a moment that is not before it opened.
func (l life) at(moment time.Time) *incident.Incident {
	return &l[sort.Search(len(l), func(i int) bool { return l[i].At.After(moment) })-1].Incident
}

// byOpening puts incidents that opened together, or have no date, in the order of their ids: 9 before 10.
func byOpening(a, b life) int {
	x, y := a[0].Incident.ID, b[0].Incident.ID
	return cmp.Or(a.opened().Compare(b.opened()), cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
}
