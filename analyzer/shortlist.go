package analyzer

import (
	"cmp"
	"container/heap"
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
	hits := c.hits(w)
	heap.Init(&hits)
	return func(yield func(*wording) bool) {
		for read := 0; len(hits) > 0 && read < maxShortlist; {
			// Ties go by signature, since ids differ between replicas.
			var tied []*wording
			for score := hits[0].score; len(hits) > 0 && hits[0].score == score && read < maxShortlist; read++ {
				if found := c.wording(hits[0].id); found != nil {
					tied = append(tied, found)
				}
				heap.Pop(&hits)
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

// hits scores the profiles by their postings alone, and leaves out those far behind the best.
func (c *corpus) hits(w *wording) hitHeap {
	if c.scores == nil {
		c.scores = make([]float32, len(c.census.Lengths))
	}
	scores := c.scores
	clear(scores)
	for _, probe := range c.probes(w) {
		worth := [...]float32{incident.Aside: 0.2 * probe.worth, incident.Detail: 0.6 * probe.worth, incident.Headline: probe.worth}
		for posting := range c.memory.Postings(probe.text) {
			scores[posting.Profile] += worth[posting.Place]
		}
	}
	var best float32
	for id, sum := range scores {
		if sum > 0 { // the offset keeps a very short profile from winning on one word
			scores[id] = sum / float32(math.Sqrt(float64(c.census.Lengths[id])+4))
			best = max(best, scores[id])
		}
	}
	var hits hitHeap
	for id, score := range scores {
		if score > best/10 {
			hits = append(hits, hit{incident.ProfileID(id), score})
		}
	}
	return hits
}

type hit struct {
	id    incident.ProfileID
	score float32
}

// A hitHeap has the best hit first. Only a few are ever taken from it, so sorting all would be waste.
type hitHeap []hit

func (h hitHeap) Len() int           { return len(h) }
func (h hitHeap) Less(i, j int) bool { return h[i].score > h[j].score }
func (h hitHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *hitHeap) Push(x any)        { *h = append(*h, x.(hit)) }
func (h *hitHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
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
