package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dejavu/incident"
)

// why names the evidence for a match.
func (h *history) why(c *pastCase) []string {
	var why []string
	switch c.match.ruling {
	case sameName:
		why = append(why, "same alert name")
	case sameKind:
		why = append(why, "another wording of the same alert")
	case linkedByHand:
		why = append(why, "linked as the same kind")
	default:
		why = append(why, "shares "+h.today.quoteTerms(c.match.sharedWith(h.today.query)))
	}
	switch {
	case c.sameService:
		why = append(why, "same service")
	case c.otherService:
		why = append(why, "on "+c.service)
	}
	if c.otherEnvironment {
		why = append(why, "in "+c.Environment)
	}
	if h.today.sharesDetails(c) {
		why = append(why, "same detail: "+h.today.sharedDetail(c))
	}
	if c.sameChange {
		why = append(why, "followed a change to the same files")
	}
	if c.sameFailures > 0 {
		why = append(why, "the same action failed there")
	}
	return why
}

// whyNot says what a near miss has in common with the alert, and why that was not enough.
func (r *recollection) whyNot(c *candidate) []string {
	var why []string
	if shared := c.sharedWith(r.query); len(shared) > 0 {
		why = append(why, "shares "+spell(shared, r.query.text))
	}
	return append(why, r.reason(c))
}

// reason puts a ruling into words.
func (r *recollection) reason(c *candidate) string {
	switch c.ruling {
	case sameName:
		return "same alert name"
	case sameWording:
		return "worded alike"
	case sameKind:
		return "another wording of the same alert"
	case linkedByHand:
		return "linked as the same kind"
	case otherName:
		return "a different alert name"
	case nearerAnother:
		return "another kind is nearer"
	case keptApart:
		return "linked as a different kind"
	}
	ours := spell(r.query.missingFrom(c.wording), r.query.text)
	switch theirs := spell(c.missingFrom(r.query), c.Title); {
	case c.ruling == sibling && theirs != "" && ours != "":
		return "says " + theirs + " for " + ours
	case ours != "":
		return "lacks " + ours
	case theirs != "":
		return "also says " + theirs
	}
	return "too little in common"
}

// sharedWith returns the words of another wording that this one has, weightiest first.
func (w *wording) sharedWith(other *wording) []string {
	return other.weightiest(func(t *term) bool { return w.has(t, other) })
}

// missingFrom returns the words of this wording that another lacks, weightiest first.
func (w *wording) missingFrom(other *wording) []string {
	return w.weightiest(func(t *term) bool { return !other.has(t, w) })
}

func (w *wording) weightiest(keep func(*term) bool) []string {
	var kept []*term
	for i := range w.terms {
		if t := &w.terms[i]; t.weight > 0 && keep(t) {
			kept = append(kept, t)
		}
	}
	slices.SortFunc(kept, func(a, b *term) int {
		return cmp.Or(cmp.Compare(b.weight*float64(b.share[wholeFace]), a.weight*float64(a.share[wholeFace])), cmp.Compare(a.text, b.text))
	})
	texts := make([]string, len(kept))
	for i, t := range kept {
		texts[i] = t.text
	}
	return texts
}

// spell returns the first few stems as a text spells them, in its order.
func spell(stems []string, text string) string {
	const few = 4
	stems = slices.Clone(stems[:min(len(stems), few)])
	var spelled []string
	for word, stem := range incident.Words(text) {
		if i := slices.Index(stems, stem); i >= 0 {
			spelled, stems = append(spelled, word), slices.Delete(stems, i, i+1)
		}
		if len(stems) == 0 {
			break
		}
	}
	return strings.Join(append(spelled, stems...), ", ")
}

func (t *today) quoteTerms(stems []string) string {
	return cmp.Or(spell(stems, t.query.text), "its title")
}

func (t *today) sharesDetails(c *pastCase) bool { return len(t.details) > 0 && c.details >= 0.6 }

// sharedDetail returns the first words of today's details that a case has too.
func (t *today) sharedDetail(c *pastCase) string {
	const few = 6
	var shared []string
	for word, stem := range incident.Words(t.alert.Description) {
		detail := incident.Fingerprint(stem)
		if !t.usual[detail] && slices.Contains(c.Details, detail) && !slices.Contains(shared, word) {
			if shared = append(shared, word); len(shared) == few {
				break
			}
		}
	}
	return strings.Join(shared, " ")
}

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
	if usual := r.fallbackFor(t); usual != nil {
		action, _ := usual.wording()
		why = append(why, fmt.Sprintf("after %q failed", action))
	}
	switch run := t.failedLately(); {
	case run >= 2:
		why = append(why, fmt.Sprintf("failed the last %d times", run))
	case failed >= worked:
		why = append(why, "evidence conflicts")
	case worked == 1 && len(why) == 0:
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

// explain lays out the arithmetic.
func explain(found *recollection, past *history, r *record) *Explanation {
	const most = 12
	e := &Explanation{Threshold: threshold(), Terms: []Weight{}, Candidates: []Candidate{}, Incidents: []Weight{}, Actions: []Weight{}}
	query := found.query
	for _, text := range query.weightiest(func(*term) bool { return true }) {
		t := query.find(text)
		e.Terms = append(e.Terms, Weight{spell([]string{text}, query.text), round(t.weight * float64(t.share[wholeFace]) / query.mass[wholeFace])})
	}
	shown := map[bool]int{}
	for _, c := range found.candidates {
		if shown[c.ruling.matched()]++; shown[c.ruling.matched()] <= most/2 {
			e.Candidates = append(e.Candidates, Candidate{c.Title, c.count(), round(c.score), c.ruling.matched(), found.reason(c)})
		}
	}
	for _, c := range past.cases {
		if len(c.Verdicts) > 0 {
			e.Incidents = append(e.Incidents, Weight{c.ID, round(c.weight / r.total)})
		}
	}
	slices.SortStableFunc(e.Incidents, func(a, b Weight) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, t := range r.tallies {
		action, _ := t.wording()
		e.Actions = append(e.Actions, Weight{action, round(t.merit() / r.total)})
	}
	e.Terms, e.Incidents, e.Actions = e.Terms[:min(len(e.Terms), most)], e.Incidents[:min(len(e.Incidents), most)], e.Actions[:min(len(e.Actions), most)]
	return e
}
