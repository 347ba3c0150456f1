package analyzer

import (
	"cmp"
	"math"
	"slices"
	"time"

	"dejavu/incident"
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

// A candidate is a remembered wording beside the alert.
type candidate struct {
	*wording
	likeness
	ruling ruling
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
	r.search(c, query)
	r.sort()

	if rule := r.rule(c); rule != nil {
		if rule.Signature != query.Signature || rule.Size > 1 {
			r.search(c, rule)
		}
		r.gatherAround(rule)
	} else if !query.named {
		r.gatherAlike()
	} else {
		r.gatherAround(query)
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
	patience := int(p("patience0", 40))
	for found := range c.shortlist(near) {
		alike := r.add(found).likeness
		if near != r.query {
			alike = compare(near, found)
		}
		if alike.same() && alike.score >= p("sure", 0.8) {
			patience = int(p("patience", 10))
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
		days := float64(newest.Unix()-c.LastSeen.Unix()) / (24 * 60 * 60)
		return c.score * (1 + p("fresh", 0.1)/(1+days/p("freshdays", 30))*(1-c.score))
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
		if other.named && other.same() && (other == nearest || other.score >= nearest.score*p("rulenear", 0.8)) {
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
			case !alike.same() || alike.score < p("join", 0.65):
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
		case nearest.same() && !c.named && c.score >= nearest.score*p("alike", 0.75):
			c.ruling = sameWording
		default:
			c.ruling = nearerAnother
		}
	}
}

// obey applies people's links. The last word on a pair holds.
func (r *recollection) obey(c *corpus) {
	var links []incident.KindLink
	for _, link := range c.corrections.Links {
		links = append(slices.DeleteFunc(links, func(old incident.KindLink) bool {
			return old.A == link.A && old.B == link.B || old.A == link.B && old.B == link.A
		}), link, incident.KindLink{A: link.B, B: link.A, Same: link.Same})
	}
	if len(links) == 0 {
		return
	}
	// Nearer wordings rule first, so of two that are kept apart the nearer stays.
	r.sort()
	queue := []*candidate{{wording: r.query, likeness: likeness{score: 1}, ruling: sameWording}}
	queue = append(queue, r.candidates...)
	for i := 0; i < len(queue); i++ {
		for _, link := range links {
			from := queue[i]
			if link.A != from.Signature || link.B == link.A || link.B == r.query.Signature || !from.ruling.matched() {
				continue
			}
			if other := c.bySignature(link.B); other == nil {
				continue
			} else if link.Same {
				queue = append(queue, r.takeIn(c, other, from.score)...)
			} else {
				r.keepApart(other, from.wording)
			}
		}
	}
}

// takeIn adds the kind of a wording that a person linked, and returns the candidates that it adds.
func (r *recollection) takeIn(c *corpus, linked *wording, score float64) []*candidate {
	if found := r.add(linked); found.ruling.matched() || found.ruling == keptApart {
		return nil
	}
	unlinked := *c
	unlinked.corrections = incident.Corrections{}
	var added []*candidate
	for _, theirs := range unlinked.recall(linked).candidates {
		if !theirs.ruling.matched() {
			continue
		}
		if ours := r.add(theirs.wording); !ours.ruling.matched() && ours.ruling != keptApart {
			ours.ruling, ours.score = linkedByHand, max(ours.score, score*theirs.score*0.9)
			added = append(added, ours)
		}
	}
	return added
}

// keepApart rules out a wording, and those that are nearer to it than to the one that stays.
func (r *recollection) keepApart(apart, stays *wording) {
	r.add(apart).ruling = keptApart
	for _, c := range r.candidates {
		if c.ruling.matched() && compare(c.wording, apart).score > compare(c.wording, stays).score {
			c.ruling = keptApart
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
		(nearest.ruling == sibling || math.Abs(nearest.score-threshold()) < margin)
}
