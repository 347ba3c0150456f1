package patterns

import (
	"cmp"
	"slices"

	"dejavu/analyzer/patterns/internal/exact"
	"dejavu/incident"
)

// A Family is a sort of pattern.
type Family string

// The families, which share the risk of a false pattern equally.
const (
	Timing      Family = "timing"       // incidents begin at certain times
	AfterChange Family = "after-change" // incidents follow changes to a path
	Together    Family = "together"     // two traits come together
	Failure     Family = "failure"      // an action fails under certain conditions

	families = 4
)

const (
	// maxChance bounds the risk that a history without patterns shows any.
	maxChance = 0.05
	// minLift is how many times its expected share a pattern must have, and minShare the least share.
	minLift, minShare = 1.5, 0.2
	// saysMore is the chance below which a third tag adds something to a pair.
	saysMore = 0.01
	// maxWeighed bounds the patterns of one survey that are looked at closely.
	maxWeighed = 50
)

// A Pattern says that Count of the Of incidents with the tags When also had those of Then.
type Pattern struct {
	// Key derives from the tags, and not from the counts.
	Key    incident.Key `json:"key"`
	Family Family       `json:"family"`
	Text   string       `json:"text"`
	// When is empty for a pattern of all incidents.
	When  []incident.Tag `json:"when"`
	Then  []incident.Tag `json:"then"`
	Count int            `json:"count"`
	Of    int            `json:"of"`
	// Days is the support: on how many separate days it held, at one vote a day.
	Days int `json:"days"`
	// Expected is the share that the calendar or the other incidents give, whichever is more.
	Expected float64 `json:"expected"`
	Lift     float64 `json:"lift"`
	// Chance is the exact test's p-value, multiplied by the number of patterns tried.
	Chance float64 `json:"chance"`
	Evidence
}

// Patterns holds what goes together more often than luck explains.
type Patterns struct {
	// Tried counts the combinations of tags that were tested.
	Tried int `json:"tried"`
	// Found holds five at most, taking the families in turn, the surest of each first. It is never nil.
	Found []Pattern `json:"found"`

	all []Pattern
}

// A candidate is a group with an outcome that it has unusually often.
type candidate struct {
	*survey
	group
	outcome int
	contrast
	// luck is the contrast's chance, and tried the factor that corrects it.
	luck, tried float64
}

// Patterns searches the whole history.
func (h *History) Patterns() Patterns {
	surveys := h.tagging().surveys(h.dated)
	var found Patterns
	var candidates []candidate
	tried := map[Family]int{}
	for _, s := range surveys {
		screened, n := s.screen()
		candidates, tried[s.family], found.Tried = append(candidates, screened...), tried[s.family]+n, found.Tried+n
	}
	var significant []candidate
	for _, c := range candidates {
		if c.tried = float64(families * tried[c.family]); c.luck*c.tried <= maxChance && c.isNews() {
			significant = append(significant, c)
		}
	}
	// What is true of all incidents comes last, as one kind may be the whole reason for it.
	general := func(c candidate) int { return 1 - len(c.given) }
	slices.SortStableFunc(significant, func(a, b candidate) int { return cmp.Or(general(a)-general(b), cmp.Compare(a.luck, b.luck)) })
	for _, c := range distinct(significant) {
		found.all = append(found.all, c.pattern())
	}
	slices.SortStableFunc(found.all, func(a, b Pattern) int { return cmp.Compare(a.Chance, b.Chance) })
	found.Found = first(inTurns(found.all), maxItems)
	return found
}

// screen tests every group against every outcome, and returns the least likely with the number tested.
func (s *survey) screen() (candidates []candidate, tried int) {
	everything := group{replies: s.replies}
	groups := s.split(everything)
	if s.family == Timing {
		groups = append(groups, everything)
	}
	for _, g := range groups {
		contrastOf := s.contrasts(g)
		for outcome := range s.outcomes {
			c := contrastOf(outcome)
			if luck := c.chance(); luck <= maxChance/families {
				candidates = append(candidates, candidate{survey: s, group: g, outcome: outcome, contrast: c, luck: luck})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.luck, b.luck) })
	return first(candidates, maxWeighed), len(groups) * len(s.outcomes)
}

func (c candidate) hits() []*reply {
	return where(c.group.replies, func(r *reply) bool { return r.has(c.outcome) })
}

// isNews reports whether a pattern, though real, tells more than its parts and the way records are kept.
func (c candidate) isNews() bool {
	then := c.outcomes[c.outcome]
	switch {
	case len(then) == 2:
		return c.narrows(then[0], then[1]) && c.narrows(then[1], then[0])
	case c.family == AfterChange:
		return separateChanges(c.hits(), then[0].Value) >= minSupport
	case c.family == Together && then[0].Name == ServiceTag: // a kind and its own service
		return share(c.own.hits, c.own.of) < nearlyAll && share(c.own.hits, c.own.hits+c.others.hits) < nearlyAll
	}
	return true
}

// narrows reports whether the group's incidents at one time fall at another more than the calendar gives.
func (c candidate) narrows(within, further *tag) bool {
	at := func(t *tag) func(*reply) bool { return func(r *reply) bool { return slices.Contains(r.tags, t) } }
	voters := where(oneADay(c.group.replies), at(within))
	return exact.Binomial(len(where(voters, at(further))), len(voters), calendarShare(further)) <= saysMore
}

// separateChanges counts the changes to a path before some incidents. One change may precede many.
func separateChanges(replies []*reply, path string) int {
	seen := map[string]bool{}
	for _, r := range replies {
		for _, change := range r.Changes {
			if slices.Contains(change.Files, path) {
				seen[cmp.Or(change.Ref, cmp.Or(change.At, r.OpenedAt).UTC().String())] = true
			}
		}
	}
	return len(seen)
}

// refined returns the pair with the third tag that most sharpens it, if each of the two tags then matters.
func (c candidate) refined() (candidate, bool) {
	if len(c.given)+len(c.outcomes[c.outcome]) != 2 || len(c.given) == 0 {
		return c, false
	}
	parts := c.split(c.group)
	best, bestLuck := c, saysMore/float64(len(parts))
	for _, part := range parts {
		third := part.given[1]
		// beats returns the chance that the part stands out so among the replies with one of its tags alone.
		beats := func(replies []*reply, with, without *tag) float64 {
			rest := where(replies, func(r *reply) bool { return slices.Contains(r.tags, with) && !slices.Contains(r.tags, without) })
			return contrast{own: tallyOf(part.replies, c.outcome), others: tallyOf(rest, c.outcome)}.chance()
		}
		luck := beats(c.group.replies, c.given[0], third)
		if luck >= bestLuck || beats(c.survey.replies, third, c.given[0]) > saysMore {
			continue
		}
		triple := c
		triple.group, triple.contrast = part, c.contrasts(part)(c.outcome)
		if triple.luck, triple.tried = triple.chance(), c.tried*float64(len(parts)); triple.luck*triple.tried <= maxChance {
			best, bestLuck = triple, luck
		}
	}
	return best, len(best.given) == 2
}

// distinct returns the candidates that still stand without the incidents that an earlier one explains.
func distinct(candidates []candidate) []candidate {
	type explanation struct {
		family Family
		topic  string
		*trouble
	}
	explained := map[explanation]bool{}
	stands := func(c candidate) bool {
		rest := c.contrast
		rest.own = tallyOf(where(c.group.replies, func(r *reply) bool { return !explained[explanation{c.family, c.topic, r.trouble}] }), c.outcome)
		return rest.chance()*c.tried <= maxChance
	}
	var kept []candidate
	keep := func(c candidate) {
		kept = append(kept, c)
		for _, r := range c.hits() {
			explained[explanation{c.family, c.topic, r.trouble}] = true
		}
	}
	for _, c := range candidates {
		if !stands(c) {
			continue
		}
		if triple, ok := c.refined(); ok && stands(triple) {
			keep(triple)
		}
		if stands(c) {
			keep(c)
		}
	}
	return kept
}

// inTurns puts each family's first pattern before any family's second, so that none crowds the others out.
func inTurns(patterns []Pattern) []Pattern {
	turn, seen := map[incident.Key]int{}, map[Family]int{}
	for _, p := range patterns {
		turn[p.Key] = seen[p.Family]
		seen[p.Family]++
	}
	return slices.SortedStableFunc(slices.Values(patterns), func(a, b Pattern) int { return turn[a.Key] - turn[b.Key] })
}

func (c candidate) pattern() Pattern {
	given := slices.SortedFunc(slices.Values(c.given), func(a, b *tag) int { return a.order - b.order })
	p := Pattern{
		Family: c.family, When: []incident.Tag{}, Count: c.own.hits, Of: c.own.of, Days: c.own.votes,
		Expected: c.expected(), Lift: c.lift(), Chance: c.luck * c.tried,
	}
	identity := []string{"pattern"}
	for _, t := range given {
		p.When, identity = append(p.When, t.Tag), append(identity, t.Name, t.id)
	}
	for _, t := range c.outcomes[c.outcome] {
		p.Then, identity = append(p.Then, t.Tag), append(identity, t.Name, t.id)
	}
	var hits []*trouble
	for _, r := range c.hits() {
		hits = append(hits, r.trouble)
	}
	p.Key, p.Text, p.Evidence = incident.KeyOf(identity...), p.sentence(), cite(hits)
	return p
}
