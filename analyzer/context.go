package analyzer

import (
	"math"
	"slices"

	"dejavu/incident"
)

// today is what, beyond its kind, makes one past case a better guide than another.
type today struct {
	service, environment string
	// details are the terms of the description that not every alert of the kind has, such as a log line's.
	details []uint32
	// usual are the terms that are part of the kind's own wording.
	usual []uint32
	// changes are the recent changes, each with only its telling files.
	changes []incident.Change
	// tried are the verdicts so far.
	tried []incident.Verdict
	alert incident.Alert
	query *wording
}

// A context is how a past case compares with today.
type context struct {
	sameService, otherService, otherEnvironment bool
	// details is how alike the two descriptions are beyond the kind's wording. It is 1 when neither adds anything.
	details float64
	// hasDetails is set when its description adds anything.
	hasDetails bool
	sameChange bool
	// sameFailures counts today's failed actions that failed there too, and contradictions those that worked there.
	sameFailures, contradictions int
}

func (c *corpus) newToday(q Question, found *recollection, cases []*pastCase) today {
	t := today{service: q.Alert.Subject(), environment: q.Alert.Environment(), tried: q.Tried, alert: q.Alert, query: found.query}
	if q.Current != nil {
		t.tried = slices.Concat(q.Current.Actions, q.Tried)
	}
	if len(cases) == 0 {
		return t
	}
	details := incident.Details(q.Alert.Description)
	t.usual = usualTerms(found, details, cases)
	t.details = slices.DeleteFunc(details, t.isUsual)
	t.changes = c.tellingChanges(q.Alert.Changes, found.matches())
	return t
}

// usualTerms returns the fingerprints of a kind's own wording, sorted: its
// headlines, its places, and what nearly every description by its rule says.
func usualTerms(found *recollection, details []uint32, cases []*pastCase) []uint32 {
	var usual []uint32
	for _, match := range append(found.matches(), &candidate{wording: found.query}) {
		for i := range match.terms {
			if t := &match.terms[i]; !t.pair && (t.heads() || t.place) {
				usual = append(usual, incident.Fingerprint(t.text))
			}
		}
	}
	const enough = 20
	var described [][]uint32
	if found.query.named {
		described = append(described, details)
	}
	for _, c := range cases {
		if c.match.named && len(described) < enough {
			described = append(described, c.Details)
		}
	}
	counts := map[uint32]int{}
	for _, detail := range slices.Concat(described...) {
		if counts[detail]++; 10*counts[detail] >= 9*len(described) {
			usual = append(usual, detail)
		}
	}
	slices.Sort(usual)
	return slices.Compact(usual)
}

func (t *today) isUsual(detail uint32) bool {
	_, found := slices.BinarySearch(t.usual, detail)
	return found
}

// tellingChanges leaves out the files that change all the time, by the
// repository's log or because they changed before many other kinds of trouble.
func (c *corpus) tellingChanges(changes []incident.Change, matches []*candidate) []incident.Change {
	elsewhere := func(tag string) int {
		spread := c.spread(tag)
		for _, match := range matches {
			if match.hasTag(tag) {
				spread--
			}
		}
		return spread
	}
	var telling []incident.Change
	for _, change := range changes {
		change.Files = slices.DeleteFunc(slices.Clone(change.Files), func(file string) bool {
			others := elsewhere(incident.FileTag + file)
			return slices.Contains(change.Routine, file) || others >= 3 && 3*others >= elsewhere(incident.FileTag)
		})
		if len(change.Files) > 0 {
			telling = append(telling, change)
		}
	}
	return telling
}

// weigh sets each case's context and weight.
func (h *history) weigh(actions *incident.Actions) {
	tried := actions.Outcomes(h.today.tried)
	judged := 0
	for _, c := range h.cases {
		c.context = h.today.compare(c)
		for _, now := range tried {
			for _, then := range actions.Outcomes(c.Verdicts) {
				switch {
				case now.Worked || !actions.Same(now.Action, then.Action):
				case then.Worked:
					c.contradictions++
				default:
					c.sameFailures++
				}
			}
		}
		// A case's weight halves every 90 days and every 8 later cases, but never vanishes.
		const mostHalvings = 6
		days := float64(h.cases[0].OpenedAt.Unix()-c.OpenedAt.Unix()) / secondsPerDay
		halvings := min(days/90, mostHalvings) + min(float64(judged)/8, mostHalvings)
		if h.today.sharesDetails(c) && !c.otherService {
			halvings /= 2 // such cases are few, and nothing newer speaks for them
		}
		c.weight = math.Exp2(-halvings) * c.factor() * c.match.score * c.match.score
		if len(c.Verdicts) > 0 && !c.otherService {
			judged++
		}
	}
}

func (t *today) compare(c *pastCase) context {
	x := context{
		sameService:      t.service != "" && t.service == c.service,
		otherService:     t.service != "" && c.service != "" && t.service != c.service,
		otherEnvironment: t.environment != "" && c.Environment != "" && t.environment != c.Environment,
		details:          1,
	}
	var own, shared int
	for _, detail := range c.Details {
		if !t.isUsual(detail) {
			own++
			if _, found := slices.BinarySearch(t.details, detail); found {
				shared++
			}
		}
	}
	if total := own + len(t.details); total > 0 {
		x.details = 2 * float64(shared) / float64(total)
	}
	x.hasDetails = own > 0
	x.sameChange = slices.ContainsFunc(t.changes, func(change incident.Change) bool {
		return slices.ContainsFunc(change.Files, c.followedChangeTo)
	})
	return x
}

// singlesOut reports whether a case has something in common with today that most of its kind lack.
func (t *today) singlesOut(c *pastCase) bool {
	return c.sameFailures > 0 || c.sameChange || t.sharesDetails(c)
}

func (c *pastCase) followedChangeTo(file string) bool {
	return slices.ContainsFunc(c.Changes, func(change incident.Change) bool { return slices.Contains(change.Files, file) })
}

// factor returns how much more, or less, a case counts for its context.
func (x context) factor() float64 {
	factor := math.Exp2(2 * float64(x.sameFailures-x.contradictions))
	if x.hasDetails {
		factor *= 0.7 * math.Exp2(2*x.details*x.details)
	}
	switch {
	case x.sameService:
		factor *= 2
	case x.otherService:
		factor *= 0.15
	}
	if x.otherEnvironment {
		factor *= 0.5
	}
	if x.sameChange {
		factor *= 3
	}
	return factor
}
