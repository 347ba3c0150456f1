package analyzer

import (
	"slices"

	"dejavu/incident"
)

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
			switch other := c.bySignature(link.B); {
			case other == nil:
			case link.Same:
				queue = append(queue, r.takeIn(c, other, from.score)...)
			default:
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
