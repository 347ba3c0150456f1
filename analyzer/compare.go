package analyzer

import (
	"math"
	"strings"
)

// A likeness is how alike two wordings are.
type likeness struct {
	// score runs from 0 to 1. It orders candidates.
	score float64
	// sibling is set when the two say the same but for a telling word, as the
	// alerts for read errors and write errors do. They are near, and not one kind.
	sibling bool
}

// same reports whether the likeness is enough to call two wordings one kind.
func (l likeness) same() bool { return l.score >= threshold() && !l.sibling }

func threshold() float64 { return p("T", 0.5) }

// A cover says how much of each face of one wording is found in each face of another.
type cover struct {
	of    *wording
	words [faceCount][faceCount]float64
	pairs [faceCount][faceCount]float64
	// places is the part of words that only says where the trouble is.
	places [faceCount][faceCount]float64
}

// coverOf finds the terms of one wording in another.
func coverOf(of, in *wording) cover {
	c := cover{of: of}
	rest := in.terms
	for i := range of.terms {
		mine := &of.terms[i]
		for len(rest) > 0 && rest[0].hash < mine.hash {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].hash != mine.hash {
			continue
		}
		theirs := &rest[0]
		if len(rest) > 1 && rest[1].hash == mine.hash && rest[1].pair == mine.pair {
			theirs = &rest[1]
		}
		switch {
		case !mine.pair:
			c.add(&c.words, mine, theirs, mine.weight)
		case theirs.pair:
			c.add(&c.pairs, mine, theirs, 1)
		default: // two words here are one word there
			for part := range strings.SplitSeq(mine.text, " ") {
				if word := of.find(part); word != nil && in.find(part) == nil {
					c.add(&c.words, mine, theirs, word.weight)
				}
			}
		}
	}
	return c
}

func (c *cover) add(to *[faceCount][faceCount]float64, mine, theirs *term, weight float64) {
	present := [faceCount]float32{theirs.share[nameFace], theirs.share[titleFace], theirs.share[leadFace], theirs.known}
	for f, share := range mine.share {
		if share == 0 {
			continue
		}
		for g := range faceCount {
			if g != wholeFace {
				to[f][g] += weight * float64(share*min(1, 2*present[g]))
			} else {
				to[f][g] += weight * float64(share*present[g])
			}
		}
	}
}

// share returns how much of face f, by weight, is found in the other's face g.
func (c *cover) share(f, g face) float64 {
	if c.of.mass[f] == 0 {
		return 0
	}
	return min(1, c.words[f][g]/c.of.mass[f])
}

func (c *cover) pairShare(f, g face) float64 {
	if c.of.pairs[f] == 0 {
		return c.share(f, g)
	}
	return min(1, c.pairs[f][g]/c.of.pairs[f])
}

// compare scores two wordings by their most alike faces and by their wholes.
func compare(a, b *wording) likeness {
	if a.Signature == b.Signature {
		return likeness{score: 1}
	}
	ab, ba := coverOf(a, b), coverOf(b, a)
	var best, bestPairs float64
	var bestF, bestG face
	for f := range wholeFace {
		for g := range wholeFace {
			if f == leadFace && g == leadFace { // two descriptions may share only a log line
				continue
			}
			// A description may say more than the title that quotes it.
			lean := p("lean0", 0.5)
			if g == leadFace {
				lean = p("lean", 0.7)
			} else if f == leadFace {
				lean = 1 - p("lean", 0.7)
			}
			x, y := ab.share(f, g), ba.share(g, f)
			if x == 0 || y == 0 {
				continue
			}
			words := math.Pow(x, lean) * math.Pow(y, 1-lean)
			pairs := lean*ab.pairShare(f, g) + (1-lean)*ba.pairShare(g, f)
			if score := words*(1-p("pairs", 0.1)) + pairs*p("pairs", 0.1); score > best {
				best, bestPairs, bestF, bestG = score, pairs, f, g
			}
		}
	}
	whole := math.Pow(ab.share(wholeFace, wholeFace), p("leanw", 0.5)) * math.Pow(ba.share(wholeFace, wholeFace), 1-p("leanw", 0.5))
	head := math.Sqrt(max(ab.share(titleFace, wholeFace), ab.share(nameFace, wholeFace)) * max(ba.share(titleFace, wholeFace), ba.share(nameFace, wholeFace)))
	score := (1-p("whole", 0.3)-p("head", 0.1))*best + p("whole", 0.3)*whole + p("head", 0.1)*head
	if best > p("exact", 0.9) {
		score = max(score, best*p("exactw", 0.95))
	}
	l := likeness{score: score}
	if score >= threshold() && bestPairs >= p("templated", 0.4) {
		l.sibling = min(lacks(a, bestF, b, bestG), lacks(b, bestG, a, bestF)) >= p("swap", 0.05)
	}
	return l
}

// lacks returns the share of a face, by weight, that says what the trouble is and is not in the other's face.
func lacks(a *wording, f face, b *wording, g face) float64 {
	var missing float64
	for i := range a.terms {
		t := &a.terms[i]
		if t.pair || t.place || t.share[f] < 0.6 || b.has(t, a) {
			continue
		}
		missing += t.weight * float64(t.share[f])
	}
	return missing / a.mass[f]
}

// has reports whether the wording has a word of another's, as it is or as part of a compound.
func (w *wording) has(word *term, of *wording) bool {
	for i := range w.terms {
		t := &w.terms[i]
		if t.hash == word.hash && t.share[wholeFace] >= rare {
			return true
		}
		if !t.pair && len(t.text) > len(word.text) && (strings.HasPrefix(t.text, word.text) && of.find(word.text+" "+t.text[len(word.text):]) != nil ||
			strings.HasSuffix(t.text, word.text) && of.find(strings.TrimSuffix(t.text, word.text)+" "+word.text) != nil) {
			return true
		}
	}
	return false
}
