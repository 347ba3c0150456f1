package analyzer

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"dejavu/incident"
)

const (
	// maxProbes is how many of a wording's terms are looked up, the weightiest first.
	maxProbes = 40
	// maxShortlist bounds the profiles that are read for one wording.
	maxShortlist = 200
)

// shortlist yields the profiles that share most with a wording, roughly best
// first. It reads only postings; a profile is read when it is reached.
func (c *corpus) shortlist(w *wording) iter.Seq[*wording] {
	shared := make([]float32, len(c.census.Lengths))
	for _, probe := range c.probes(w) {
		worth := [...]float32{incident.Aside: 0.2 * probe.worth, incident.Detail: 0.6 * probe.worth, incident.Headline: probe.worth}
		for posting := range c.memory.Postings(probe.text) {
			shared[posting.Profile] += worth[posting.Place]
		}
	}
	type hit struct {
		id    incident.ProfileID
		score float32
	}
	byScore := func(a, b hit) int { return cmp.Compare(b.score, a.score) }
	hits := make([]hit, 0, 2*maxShortlist)
	var floor float32
	for id, sum := range shared {
		// The offset keeps a very short profile from winning on one word.
		if score := sum / float32(math.Sqrt(float64(c.census.Lengths[id])+4)); score > floor {
			if hits = append(hits, hit{incident.ProfileID(id), score}); len(hits) == cap(hits) {
				slices.SortFunc(hits, byScore)
				hits, floor = hits[:maxShortlist], hits[maxShortlist].score
			}
		}
	}
	slices.SortFunc(hits, byScore)

	return func(yield func(*wording) bool) {
		// Ties go by signature, since ids differ between replicas.
		for rest := hits[:min(len(hits), maxShortlist)]; len(rest) > 0; {
			var tied []*wording
			for score := rest[0].score; len(rest) > 0 && rest[0].score == score; rest = rest[1:] {
				if found := c.wording(rest[0].id); found != nil {
					tied = append(tied, found)
				}
			}
			slices.SortFunc(tied, bySignature)
			for _, found := range tied {
				if !yield(found) {
					return
				}
			}
		}
	}
}

type probe struct {
	text  string
	worth float32
}

// probes returns the terms to look up: a wording's words, and its pairs as compounds.
func (c *corpus) probes(w *wording) []probe {
	var probes []probe
	for _, t := range w.terms {
		if !t.pair {
			if t.weight > 0 {
				probes = append(probes, probe{t.text, float32(t.weight) * t.share[wholeFace]})
			}
		} else if compound := strings.ReplaceAll(t.text, " ", ""); t.share[wholeFace] >= 0.5 && c.spread(compound) > 0 {
			probes = append(probes, probe{compound, float32(c.weight(compound)) * t.share[wholeFace]})
		}
	}
	slices.SortFunc(probes, func(a, b probe) int { return cmp.Or(cmp.Compare(b.worth, a.worth), strings.Compare(a.text, b.text)) })
	return probes[:min(len(probes), maxProbes)]
}

func bySignature(a, b *wording) int {
	return incident.Key(a.Signature).Compare(incident.Key(b.Signature))
}
