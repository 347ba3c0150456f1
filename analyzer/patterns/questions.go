package patterns

import (
	"slices"
	"strings"

	"dejavu/incident"
)

// surveys returns every question that the history is asked.
func (g *tagging) surveys(troubles []*trouble) []*survey {
	return slices.Concat(g.aboutTime(), g.aboutChanges(troubles), g.aboutTraits(), g.aboutFailures(troubles))
}

// answers returns an incident's tags of one name, each as an outcome.
func (g *tagging) answers(name string) func(*trouble) [][2]*tag {
	return func(t *trouble) (outcomes [][2]*tag) {
		for _, own := range g.of[t.number] {
			if own.Name == name {
				outcomes = append(outcomes, [2]*tag{own})
			}
		}
		return outcomes
	}
}

// aboutTime asks on which day incidents began and, where the record says, in which part of it.
func (g *tagging) aboutTime() []*survey {
	days := g.answers(WeekdayTag)
	hours := func(t *trouble) [][2]*tag {
		part := g.named(t, TimeTag)
		if part == nil {
			return nil
		}
		outcomes := days(t)
		for i := range outcomes {
			outcomes[i][1] = part
		}
		return append(outcomes, [2]*tag{part})
	}
	return []*survey{
		(&survey{family: Timing, asks: (*tag).isTrait}).ask(g, g.having[WeekdayTag], days),
		(&survey{family: Timing, asks: (*tag).isTrait}).ask(g, g.having[TimeTag], hours),
	}
}

// aboutChanges asks which paths changed before the incidents of a kind or a service.
func (g *tagging) aboutChanges(troubles []*trouble) []*survey {
	asks := func(t *tag) bool { return t.Name == KindTag || t.Name == ServiceTag }
	return []*survey{(&survey{family: AfterChange, asks: asks}).ask(g, troubles, g.answers(ChangedTag))}
}

// aboutTraits asks for each trait in turn, given those before it that do not settle it anyway.
func (g *tagging) aboutTraits() []*survey {
	var surveys []*survey
	for i, name := range g.names {
		free := where(g.names[:i], func(given string) bool { return !g.goTogether(given, name) })
		// A trait of the service goes with a kind only as far as the service does, which is asked already.
		if i > 1 && g.settles(ServiceTag, name) || len(free) == 0 {
			continue
		}
		s := &survey{family: Together, topic: name, asks: func(t *tag) bool { return slices.Contains(free, t.Name) }}
		surveys = append(surveys, s.ask(g, g.having[name], g.answers(name)))
	}
	return surveys
}

// aboutFailures asks, of the incidents in which an action was tried, whether it failed.
func (g *tagging) aboutFailures(troubles []*trouble) []*survey {
	var surveys []*survey
	for _, r := range (&kind{troubles: troubles}).records() {
		failures := where(r.uses, use.failed)
		if len(failures) < minSupport || len(failures) == len(r.uses) {
			continue
		}
		failed := [][2]*tag{{{Tag: incident.Tag{Name: FailedTag, Value: r.wording()}, id: strings.ToLower(r.uses[0].Action)}}}
		tried := make([]*trouble, len(r.uses))
		for i, u := range r.uses {
			tried[i] = u.in
		}
		s := &survey{family: Failure, topic: r.key, asks: func(*tag) bool { return true }}
		surveys = append(surveys, s.ask(g, tried, func(t *trouble) [][2]*tag {
			if slices.ContainsFunc(t.tries, func(own try) bool { return own.key == r.key && !own.Worked }) {
				return failed
			}
			return nil
		}))
	}
	return surveys
}
