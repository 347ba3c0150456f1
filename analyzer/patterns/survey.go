package patterns

import (
	"math"
	"slices"

	"dejavu/analyzer/patterns/internal/exact"
)

// A survey puts one question to the incidents that can answer it, such as on which
// day they began, and looks for a tag whose incidents answer unlike the others.
type survey struct {
	family Family
	// topic is shared by the surveys whose patterns may explain one another away.
	topic string
	// asks chooses the tags whose incidents are compared with the others.
	asks     func(*tag) bool
	outcomes [][]*tag
	// replies is oldest first, and voters holds one of them for each day.
	replies, voters []*reply
	// total counts the replies, and totalVotes the voters, with each outcome.
	total, totalVotes []int
}

// A reply is one incident's answer: the outcomes that it has, by their index.
type reply struct {
	*trouble
	tags     []*tag
	outcomes []int
}

func (r *reply) has(outcome int) bool { return slices.Contains(r.outcomes, outcome) }

// ask fills the survey. An outcome is one tag or two; answer gives an incident's.
func (s *survey) ask(g *tagging, troubles []*trouble, answer func(*trouble) [][2]*tag) *survey {
	index := map[[2]*tag]int{}
	replies := make([]reply, len(troubles))
	for i, t := range troubles {
		replies[i] = reply{trouble: t, tags: g.of[t.number]}
		for _, outcome := range answer(t) {
			at, ok := index[outcome]
			if !ok {
				at, index[outcome] = len(s.outcomes), len(s.outcomes)
				s.outcomes = append(s.outcomes, where(outcome[:], func(t *tag) bool { return t != nil }))
			}
			replies[i].outcomes = append(replies[i].outcomes, at)
		}
		s.replies = append(s.replies, &replies[i])
	}
	s.voters = oneADay(s.replies)
	s.total, s.totalVotes = s.count(s.replies), s.count(s.voters)
	return s
}

func (s *survey) count(replies []*reply) []int {
	counts := make([]int, len(s.outcomes))
	for _, r := range replies {
		for _, outcome := range r.outcomes {
			counts[outcome]++
		}
	}
	return counts
}

// oneADay keeps one reply of each day, since a burst of repeats is one piece of evidence and not ten.
func oneADay(replies []*reply) []*reply {
	var voters []*reply
	for _, r := range replies {
		switch at := len(voters) - 1; {
		case at < 0 || voters[at].day != r.day:
			voters = append(voters, r)
		case r.lot < voters[at].lot:
			voters[at] = r
		}
	}
	return voters
}

// A group is the replies that have some tags.
type group struct {
	given   []*tag
	replies []*reply
}

// split returns a group for each further tag that the survey asks about and that enough days have.
// Of tags that the very same incidents have, the first speaks for all.
func (s *survey) split(whole group) []group {
	byTag := map[*tag][]*reply{}
	var tags []*tag
	for _, r := range whole.replies {
		for _, t := range r.tags {
			if s.asks(t) {
				if byTag[t] == nil {
					tags = append(tags, t)
				}
				byTag[t] = append(byTag[t], r)
			}
		}
	}
	slices.SortFunc(tags, func(a, b *tag) int { return a.order - b.order })
	var groups []group
	seen := map[uint64]bool{}
	for _, t := range tags {
		var members uint64
		for _, r := range byTag[t] {
			members += r.lot
		}
		if !seen[members] && len(byTag[t]) < len(whole.replies) && len(oneADay(byTag[t])) >= minSupport {
			groups = append(groups, group{append(slices.Clone(whole.given), t), byTag[t]})
		}
		seen[members] = true
	}
	return groups
}

// A tally counts the hits among some incidents, plainly and at one vote a day.
type tally struct{ hits, of, votes, days int }

// A contrast sets a group's tally of one outcome against that of the other incidents.
type contrast struct {
	own, others tally
	// calendar is the outcome's share of all hours, when it is a time.
	calendar float64
}

// contrasts returns a group's contrast for each outcome.
func (s *survey) contrasts(g group) func(outcome int) contrast {
	voters := oneADay(g.replies)
	// A voter of the whole survey that is in the group is also the group's voter for its day.
	shared := where(voters, func(r *reply) bool {
		at, _ := slices.BinarySearchFunc(s.voters, r.day, func(v *reply, day int) int { return v.day - day })
		return at < len(s.voters) && s.voters[at] == r
	})
	hits, votes, sharedVotes := s.count(g.replies), s.count(voters), s.count(shared)
	return func(o int) contrast {
		return contrast{
			own:      tally{hits[o], len(g.replies), votes[o], len(voters)},
			others:   tally{s.total[o] - hits[o], len(s.replies) - len(g.replies), s.totalVotes[o] - sharedVotes[o], len(s.voters) - len(shared)},
			calendar: calendarShare(s.outcomes[o]...),
		}
	}
}

func tallyOf(replies []*reply, outcome int) tally {
	hit := func(r *reply) bool { return r.has(outcome) }
	voters := oneADay(replies)
	return tally{len(where(replies, hit)), len(replies), len(where(voters, hit)), len(voters)}
}

// expected returns the share of hits that would be no news: the calendar's or the others', whichever is more.
func (c contrast) expected() float64 { return max(c.calendar, share(c.others.hits, c.others.of)) }

// lift returns how many times the expected share the group has. The others are
// credited with half a hit, so that it stays finite when they have none.
func (c contrast) lift() float64 {
	floor := 0.0
	if c.calendar == 0 {
		floor = 0.5 / float64(max(1, c.others.of))
	}
	return share(c.own.hits, c.own.of) / max(floor, c.expected())
}

// chance returns how likely luck alone is to give the group so many hits, or 1 when they
// are too few or too close to what is expected to matter. A time must beat both the calendar and the others.
func (c contrast) chance() float64 {
	if c.own.votes < minSupport || c.lift() < minLift || share(c.own.hits, c.own.of) < minShare {
		return 1
	}
	var chance float64
	if c.calendar > 0 {
		chance = exact.Binomial(c.own.votes, c.own.days, c.calendar)
	}
	if c.calendar == 0 || c.others.of > 0 {
		// In a busy history every day has a vote, which flattens the others' habits; their plain share keeps them.
		votes := max(c.others.votes, int(math.Round(share(c.others.hits, c.others.of)*float64(c.others.days))))
		chance = max(chance, exact.Fisher(c.own.votes, c.own.days, votes, c.others.days))
	}
	return chance
}
