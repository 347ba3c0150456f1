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
	usual map[uint32]bool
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
	details    float64
	sameChange bool
	// sameFailures counts today's failed actions that failed there too, and contradictions those that worked there.
	sameFailures, contradictions int
}

func (c *corpus) newToday(q Question, found *recollection, cases []*pastCase) today {
	t := today{service: q.Alert.Subject(), environment: q.Alert.Environment(), usual: map[uint32]bool{}, alert: q.Alert, query: found.query}
	if t.tried = q.Tried; q.Current != nil {
		t.tried = slices.Concat(q.Current.Actions, q.Tried)
	}
	matches := found.matches()
	for _, match := range matches {
		for _, term := range match.terms {
			typical := max(term.share[nameFace], term.share[titleFace]) > 0 || term.place || match.Size > 1 && match.named && term.share[leadFace] > 0.8
			if typical && !term.pair {
				t.usual[incident.Fingerprint(term.text)] = true
			}
		}
	}
	t.details = slices.DeleteFunc(incident.Details(q.Alert.Description), func(detail uint32) bool { return t.usual[detail] })
	if len(cases) > 0 {
		t.changes = c.tellingChanges(q.Alert.Changes, matches)
	}
	return t
}

// tellingChanges leaves out the files that change all the time, by the
// repository's log or because they changed before many other kinds of trouble.
func (c *corpus) tellingChanges(changes []incident.Change, matches []*candidate) []incident.Change {
	elsewhere := func(tag string) int {
		spread := c.spread(tag)
		for _, match := range matches {
			if slices.ContainsFunc(match.Terms, func(t incident.Term) bool { return t.Text == tag }) {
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
		days := float64(h.cases[0].OpenedAt.Unix()-c.OpenedAt.Unix()) / (24 * 60 * 60)
		recency := math.Exp2(-min(days/p("halflife", 180), 6) - min(float64(judged)/p("halfcount", 10), 6))
		c.weight = recency * c.context.factor() * math.Pow(c.match.score, p("mpow", 2))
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
		if !t.usual[detail] {
			own++
			if _, found := slices.BinarySearch(t.details, detail); found {
				shared++
			}
		}
	}
	if total := own + len(t.details); total > 0 {
		x.details = 2 * float64(shared) / float64(total)
	}
	x.sameChange = slices.ContainsFunc(t.changes, func(change incident.Change) bool {
		return slices.ContainsFunc(change.Files, c.followedChangeTo)
	})
	return x
}

func (c *pastCase) followedChangeTo(file string) bool {
	return slices.ContainsFunc(c.Changes, func(change incident.Change) bool { return slices.Contains(change.Files, file) })
}

// factor returns how much more, or less, a case counts for its context.
func (x context) factor() float64 {
	factor := math.Pow(p("detail", 4), x.details*x.details) * math.Pow(4, float64(x.sameFailures)) * math.Pow(0.25, float64(x.contradictions))
	switch {
	case x.sameService:
		factor *= p("sameservice", 2)
	case x.otherService:
		factor *= p("otherservice", 0.3)
	}
	if x.otherEnvironment {
		factor *= 0.5
	}
	if x.sameChange {
		factor *= 3
	}
	return factor
}
