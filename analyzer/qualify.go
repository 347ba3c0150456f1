package analyzer

import (
	"fmt"
	"slices"

	"dejavu/incident"
)

// qualify says in words what a reader should know beside an action's counts, given the actions below it.
func (r *record) qualify(t *tally, below []*tally) []string {
	var why []string
	worked, failed := len(t.worked), len(t.failed)
	if harm := slices.IndexFunc(slices.Concat(t.worked, t.failed), func(o outcome) bool { return o.verdict.Worse }); harm >= 0 {
		why = append(why, "made it worse in "+slices.Concat(t.worked, t.failed)[harm].in.ID)
	}
	if i := slices.IndexFunc(below, func(other *tally) bool { return len(other.worked) > worked }); i >= 0 {
		why = append(why, r.whyAhead(t, below[i]))
	}
	usual := r.fallbackFor(t)
	if usual != nil {
		action, _ := usual.wording()
		why = append(why, fmt.Sprintf("worked after %q had failed", action))
	}
	switch run := t.failedLately(); {
	case run >= 2:
		why = append(why, fmt.Sprintf("failed the last %d times", run))
	case failed >= worked:
		why = append(why, "evidence conflicts")
	case worked == 1 && usual == nil:
		why = append(why, "thin evidence: one incident")
	}
	if !slices.ContainsFunc(t.worked, func(o outcome) bool { return !o.verdict.Mitigated }) {
		why = append(why, "only mitigated")
	}
	return append(why, r.elsewhere(t.worked)...)
}

// whyAhead says why an action stands above one that worked more often.
func (r *record) whyAhead(t, other *tally) string {
	better := func(has func(*pastCase) bool) bool {
		share := func(t *tally) float64 {
			return float64(count(t.worked, func(o outcome) bool { return has(o.in) })) / float64(len(t.worked))
		}
		return share(t) > share(other)
	}
	switch {
	case better(func(c *pastCase) bool { return c.sameFailures > 0 }):
		return "ranked up: worked after the same failures as today's"
	case better(func(c *pastCase) bool { return c.sameService }):
		return "ranked up: worked on " + r.today.service
	case better(r.today.sharesDetails):
		return "ranked up: worked when the alert had the same details"
	case better(func(c *pastCase) bool { return c.sameChange }):
		return "ranked up: worked after a change to the same files"
	case better(func(c *pastCase) bool { return !c.otherEnvironment }):
		return "ranked up: worked in " + r.today.environment
	case t.worked[0].in.OpenedAt.After(other.worked[0].in.OpenedAt):
		return "ranked up: worked more recently"
	case len(t.failed) < len(other.failed):
		return "ranked up: fails less often"
	}
	return "ranked up: its incidents are more like this one"
}

// fallbackFor returns the better action that had failed each time that this one worked, or nil.
func (r *record) fallbackFor(t *tally) *tally {
	for _, usual := range r.tallies {
		failedToo := func(o outcome) bool {
			return slices.ContainsFunc(usual.failed, func(failure outcome) bool { return failure.in == o.in })
		}
		if usual != t && !usual.useless() && len(usual.worked) > len(t.worked) && len(usual.failed) >= len(t.worked) && count(t.worked, failedToo) == len(t.worked) {
			return usual
		}
	}
	return nil
}

// failedLately returns how many times the action has failed since it last worked.
func (t *tally) failedLately() int {
	return count(t.failed, func(o outcome) bool { return incident.NewestFirst(o.in.Precedent, t.worked[0].in.Precedent) < 0 })
}

// warn qualifies an action to avoid.
func (r *record) warn(t *tally) []string {
	var why []string
	if i := slices.IndexFunc(t.failed, func(o outcome) bool { return o.verdict.Worse }); i >= 0 {
		why = append(why, "made it worse in "+t.failed[i].in.ID)
	} else if len(t.failed) == 1 {
		why = append(why, "thin evidence: one incident")
	}
	return append(why, r.elsewhere(t.failed)...)
}

// elsewhere says so when all of some outcomes were on other services.
func (r *record) elsewhere(outcomes []outcome) []string {
	if count(outcomes, func(o outcome) bool { return o.in.otherService }) < len(outcomes) {
		return nil
	}
	return []string{"on " + outcomes[0].in.service + ", not " + r.today.service}
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
