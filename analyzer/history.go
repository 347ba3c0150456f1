package analyzer

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"dejavu/incident"
)

// How much of a kind is read. Incidents in which an action did harm are read however old they are.
const (
	maxJudged   = 500
	maxUnjudged = 50
	maxHarmful  = math.MaxInt32
)

const (
	maxMatches = 10
	maxRelated = 5
)

// A pastCase is an incident of the alert's kind, beside today's.
type pastCase struct {
	*incident.Precedent
	match *candidate
	// service is the incident's own, or else the one that its title names.
	service string
	context
	// weight is how much it counts toward the order of actions.
	weight float64
}

// A history is the incidents of the alert's kind.
type history struct {
	// cases is newest first.
	cases []*pastCase
	// count includes those that were not read.
	count int
	// judgedCut and unjudgedCut are set when a shelf had more than was read.
	judgedCut, unjudgedCut bool
	today                  today
}

// gather reads the incidents of the kind that was recalled, and weighs them.
func (c *corpus) gather(q Question, found *recollection) *history {
	h := &history{}
	matches := map[incident.Signature]*candidate{}
	var signatures []incident.Signature
	for _, match := range found.matches() {
		matches[match.Signature], signatures = match, append(signatures, match.Signature)
		h.count += match.count()
	}
	precedents := c.precedents(signatures, incident.Judged, maxJudged)
	if h.judgedCut = len(precedents) == maxJudged; h.judgedCut {
		oldest := precedents[len(precedents)-1]
		precedents = append(precedents, slices.DeleteFunc(c.precedents(signatures, incident.Harmful, maxHarmful),
			func(p *incident.Precedent) bool { return incident.NewestFirst(p, oldest) <= 0 })...)
	}
	unjudged := c.precedents(signatures, incident.Unjudged, maxUnjudged)
	h.unjudgedCut = len(unjudged) == maxUnjudged
	precedents = foldDuplicates(append(precedents, unjudged...))
	slices.SortFunc(precedents, incident.NewestFirst)
	if !h.judgedCut && !h.unjudgedCut {
		h.count = len(precedents)
	}

	cases := make([]pastCase, len(precedents))
	h.cases = make([]*pastCase, len(precedents))
	for i, p := range precedents {
		match := matches[p.Profile]
		cases[i] = pastCase{Precedent: p, match: match, service: cmp.Or(p.Service, match.service)}
		h.cases[i] = &cases[i]
	}
	h.today = c.newToday(q, found, h.cases)
	h.weigh(c.actions())
	return h
}

// foldDuplicates counts an episode that was recorded twice once, with the verdicts of both.
func foldDuplicates(precedents []*incident.Precedent) []*incident.Precedent {
	for i, p := range precedents {
		if p.DuplicateOf.IsZero() {
			continue
		}
		if at := slices.IndexFunc(precedents, func(other *incident.Precedent) bool { return other != nil && other != p && other.Key == p.DuplicateOf }); at >= 0 {
			both := *precedents[at]
			both.Verdicts, both.Leads = slices.Concat(p.Verdicts, both.Verdicts), slices.Concat(both.Leads, p.Leads)
			precedents[at], precedents[i] = &both, nil
		}
	}
	return slices.DeleteFunc(precedents, func(p *incident.Precedent) bool { return p == nil })
}

// best returns the cases most like today's.
func (h *history) best() []Match {
	var ranked []*pastCase
	for _, c := range h.cases {
		at := len(ranked)
		for at > 0 && ranked[at-1].score() < c.score() {
			at--
		}
		if at < maxMatches {
			ranked = slices.Insert(ranked[:min(len(ranked), maxMatches-1)], at, c)
		}
	}
	matches := []Match{}
	for _, c := range ranked {
		matches = append(matches, newMatch(c.Precedent, c.service, c.score(), h.why(c)))
	}
	return matches
}

// score is the likeness of the wording, less a little for a different setting.
func (c *pastCase) score() float64 {
	score := c.match.score
	if c.otherService {
		score *= 0.9
	}
	if c.otherEnvironment {
		score *= 0.95
	}
	return score * (1 - 0.02*(1-c.details))
}

func newMatch(p *incident.Precedent, service string, score float64, why []string) Match {
	return Match{
		ID: p.ID, Key: p.Key, Title: p.Title, Service: service, OpenedAt: p.OpenedAt, RootCause: p.RootCause,
		Score: round(score), Why: why,
	}
}

func round(x float64) float64 { return math.Round(x*100) / 100 }

// services returns where the cases happened, commonest first.
func (h *history) services() []string {
	counts := map[string]int{}
	for _, c := range h.cases {
		if c.service != "" {
			counts[c.service]++
		}
	}
	services := slices.AppendSeq([]string{}, maps.Keys(counts))
	slices.SortFunc(services, func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	return services
}

func (h *history) minutesToResolve() int {
	var durations []time.Duration
	for _, c := range h.cases {
		if !c.OpenedAt.IsZero() && c.ResolvedAt.After(c.OpenedAt) {
			durations = append(durations, c.ResolvedAt.Sub(c.OpenedAt))
		}
	}
	if len(durations) == 0 {
		return 0
	}
	slices.Sort(durations)
	median := durations[len(durations)/2]/2 + durations[(len(durations)-1)/2]/2
	return int(median.Round(time.Minute).Minutes())
}

// related returns the newest incident of each near miss, up to limit.
// The ranking by words and a model's ranking by meaning take turns.
func (c *corpus) related(found *recollection, nearby []Neighbour, limit int) []Match {
	related := []Match{}
	var seen []*wording
	add := func(w *wording, score float64, why []string) {
		if w == nil || len(related) >= limit || slices.Contains(seen, w) {
			return
		}
		seen = append(seen, w)
		signature := []incident.Signature{w.Signature}
		if newest := append(c.precedents(signature, incident.Judged, 1), c.precedents(signature, incident.Unjudged, 1)...); len(newest) > 0 {
			p := slices.MinFunc(newest, incident.NewestFirst)
			related = append(related, newMatch(p, cmp.Or(p.Service, w.service), score, why))
		}
	}
	var misses []*candidate
	for _, near := range found.candidates {
		if near.ruling.matched() || near.ruling == keptApart {
			seen = append(seen, near.wording)
		} else if round(near.score) > 0 {
			misses = append(misses, near)
		}
	}
	for i := 0; len(related) < limit && i < max(len(misses), len(nearby)); i++ {
		if i < len(nearby) {
			add(c.bySignature(nearby[i].Signature), nearby[i].Similarity, []string{SimilarInMeaning})
		}
		if i < len(misses) {
			add(misses[i].wording, misses[i].score, found.whyNot(misses[i]))
		}
	}
	return related
}

// SimilarInMeaning is the reason given for a related incident that came from [Question.Nearby].
const SimilarInMeaning = "similar in meaning"
