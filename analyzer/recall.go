package analyzer

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A ruling says why a candidate is, or is not, of the alert's kind.
type ruling uint8

const (
	tooUnlike ruling = iota
	sibling
	otherName
	nearerAnother
	keptApart

	sameName
	sameWording
	sameKind
	linkedByHand
)

func (r ruling) matched() bool { return r >= sameName }

// aboutAsNear is the part of the nearest wording's score from which another is its equal.
const aboutAsNear = 0.75

const secondsPerDay = 24 * 60 * 60

// A candidate is a remembered wording beside the alert.
type candidate struct {
	*wording
	likeness
	ruling ruling
	// shared quotes the words that it has in common with the alert, once they have been asked for.
	shared string
}

// A recollection is the wordings near an alert, best first, each with its ruling.
type recollection struct {
	query      *wording
	candidates []*candidate
}

// recall works out an alert's kind.
//
// An alert's name settles it. Without one, the nearest wording does, if it is
// near enough. Either way the kind then takes in the other wordings of the
// rule behind it, so that a typed phrase finds the payloads and the pastes.
func (c *corpus) recall(query *wording) *recollection {
	r := &recollection{query: query}
	if twin := c.bySignature(query.Signature); twin != nil {
		r.add(twin)
	}
	if !query.named || len(r.candidates) == 0 { // a known name needs no search to find its rule
		r.search(c, query)
		r.sort()
		r.doubtNearest()
	}

	switch rule := r.rule(c); {
	case rule != nil:
		r.search(c, rule)
		r.gatherAround(rule)
	case query.named:
		r.gatherAround(query)
	default:
		r.gatherAlike()
	}
	r.obey(c)
	r.sort()
	return r
}

func (r *recollection) add(w *wording) *candidate {
	if i := slices.IndexFunc(r.candidates, func(c *candidate) bool { return c.wording == w }); i >= 0 {
		return r.candidates[i]
	}
	next := &candidate{wording: w, likeness: compare(r.query, w)}
	switch {
	case w.named && r.query.named && w.Signature != r.query.Signature:
		next.ruling = otherName
	case next.sibling:
		next.ruling = sibling
	}
	r.candidates = append(r.candidates, next)
	return next
}

// search adds the wordings near one, for as long as it keeps finding its like.
func (r *recollection) search(c *corpus, near *wording) {
	// How many unlike wordings in a row end the search, before and after one that is surely alike.
	const atFirst, afterLike = 30, 5
	patience := atFirst
	for found := range c.shortlist(near) {
		alike := r.add(found).likeness
		if near != r.query {
			alike = compare(near, found)
		}
		if alike.same() && alike.score >= sure {
			patience = afterLike
		} else if patience--; patience == 0 {
			return
		}
	}
}

// sort orders the candidates by score, with a slight lean toward what happened lately.
func (r *recollection) sort() {
	var newest time.Time
	for _, c := range r.candidates {
		if c.LastSeen.After(newest) {
			newest = c.LastSeen
		}
	}
	rank := func(c *candidate) float64 {
		fortnights := float64(newest.Unix()-c.LastSeen.Unix()) / (14 * secondsPerDay)
		return c.score * (1 + 0.2*(1-c.score)/(1+fortnights))
	}
	slices.SortFunc(r.candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), bySignature(a.wording, b.wording))
	})
}

// nearest returns the best candidate that could be the alert's kind, or nil.
// A sibling that is nearer than all others says that the alert is a new one of that family.
func (r *recollection) nearest() *candidate {
	for _, c := range r.candidates {
		if c.ruling != otherName {
			return c
		}
	}
	return nil
}

// doubtNearest takes the nearest wording for a sibling when its headline has a word
// that the alert lacks, and the alert has one that heads another near wording instead.
func (r *recollection) doubtNearest() {
	nearest := r.nearest()
	if nearest == nil || !nearest.same() || nearest.score >= sure || nearest.lacking(nearest.headline(), r.query) < 0.1 {
		return
	}
	rivals := r.candidates[:min(len(r.candidates), 5)]
	for i := range r.query.terms {
		word := &r.query.terms[i]
		headedBy := func(rival *candidate) bool {
			theirs := rival.find(word.text)
			return theirs != nil && theirs.heads() && !theirs.place && rival.score >= 0.3*nearest.score
		}
		if word.heads() && r.query.isOdd(word, nearest.wording) && slices.ContainsFunc(rivals, headedBy) {
			nearest.sibling, nearest.ruling = true, sibling
		}
	}
}

// rule returns the remembered wording with an alert name that the alert is an instance of, or nil.
func (r *recollection) rule(c *corpus) *wording {
	if r.query.named {
		return c.bySignature(r.query.Signature)
	}
	nearest := r.nearest()
	if nearest == nil || !nearest.same() {
		return nil
	}
	for _, other := range r.candidates {
		if other.named && other.same() && (other == nearest || other.score >= aboutAsNear*nearest.score) {
			return other.wording
		}
	}
	return nil
}

// gatherAround takes in a rule's own wording, and the nameless ones that are nearer to it than to any other rule.
func (r *recollection) gatherAround(rule *wording) {
	nearest := r.nearest()
	for _, c := range r.candidates {
		switch {
		case c.Signature == rule.Signature && r.query.named:
			c.ruling = sameName
		case c.Signature == rule.Signature || c.Signature == r.query.Signature:
			c.ruling = sameWording
		case c.named:
			if c.ruling == tooUnlike && c.same() {
				c.ruling = nearerAnother
			}
		default:
			alike := compare(c.wording, rule)
			switch {
			case c == nearest && !r.query.named:
				c.ruling = sameWording
			case !alike.same() || alike.score < joinThreshold:
			case r.hasNearerRule(c.wording, rule, alike.score):
				c.ruling = nearerAnother
			case c.same():
				c.ruling = sameWording
			default:
				c.ruling = sameKind
			}
			if c.ruling.matched() {
				c.score = max(c.score, alike.score*compare(r.query, rule).score)
			}
		}
	}
}

func (r *recollection) hasNearerRule(w, rule *wording, score float64) bool {
	return slices.ContainsFunc(r.candidates, func(rival *candidate) bool {
		return rival.named && rival.Signature != rule.Signature && compare(w, rival.wording).score > score
	})
}

// gatherAlike takes in the nameless wordings that are about as near as the nearest.
func (r *recollection) gatherAlike() {
	nearest := r.nearest()
	for _, c := range r.candidates {
		switch {
		case !c.same():
		case nearest.same() && !c.named && c.score >= aboutAsNear*min(nearest.score, sure):
			c.ruling = sameWording
		default:
			c.ruling = nearerAnother
		}
	}
}

// matches returns the candidates that are of the alert's kind, best first.
func (r *recollection) matches() []*candidate {
	return slices.DeleteFunc(slices.Clone(r.candidates), func(c *candidate) bool { return !c.ruling.matched() })
}

// borderline reports whether the nearest wording was close to being judged the other way.
func (r *recollection) borderline() bool {
	const margin = 0.1
	nearest := r.nearest()
	return nearest != nil && nearest.ruling != keptApart && nearest.ruling != linkedByHand &&
		(nearest.ruling == sibling || math.Abs(nearest.score-threshold) < margin)
}
