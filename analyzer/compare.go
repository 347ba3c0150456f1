package analyzer

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// The scores from which two wordings are one kind.
const (
	// threshold is for an alert and its nearest wording.
	threshold = 0.5
	// joinThreshold is for taking a further wording into a rule's kind.
	joinThreshold = 0.7
	// sure is past doubt.
	sure = 0.8
)

// A likeness is how alike two wordings are.
type likeness struct {
	// score runs from 0 to 1 and is comparable between alerts.
	score float64
	// sibling is set when the two say the same but for a telling word, as the
	// alerts for read errors and write errors do. They are near, and not one kind.
	sibling bool
}

func (l likeness) same() bool { return l.score >= threshold && !l.sibling }

// compare scores two wordings: mostly by their most alike faces, then by their
// wholes, then by how much of each headline the other has anywhere. Each part
// is a kind of cosine, in which a word that only one side has counts against it.
func compare(a, b *wording) likeness {
	if a.Signature == b.Signature {
		return likeness{score: 1}
	}
	ab, ba := coverOf(a, b), coverOf(b, a)
	best := bestFaces(&ab, &ba)
	whole := math.Sqrt(ab.wordShare(wholeFace, wholeFace) * ba.wordShare(wholeFace, wholeFace))
	headlines := math.Sqrt(ab.headlineShare() * ba.headlineShare())
	score := 0.55*best.score + 0.3*whole + 0.15*headlines

	// One or two shared words may be chance; from four on, they count in full.
	shared := min(ab.shared, ba.shared)
	score *= shared / (shared + 0.5) * (4 + 0.5) / 4
	if shared >= 2 && b.firedOn(a.service) {
		score += 0.2 * score * (1 - score)
	}
	l := likeness{score: min(1, score)}
	if l.score >= threshold {
		const sameTemplate = 0.2
		theirs := b.oddSlots(best.b, a)
		swapped := best.pairs >= sameTemplate && slices.ContainsFunc(a.oddSlots(best.a, b), func(slot string) bool { return slices.Contains(theirs, slot) })
		l.sibling = swapped || shared <= 1 && a.lacking(best.a, b) > 0 && b.lacking(best.b, a) > 0
	}
	return l
}

// A facing is one face of each of two wordings, side by side.
type facing struct {
	a, b face
	// pairs is the share of neighbouring words that they have in common.
	score, pairs float64
}

func bestFaces(ab, ba *cover) facing {
	var best facing
	for f := range wholeFace {
		for g := range wholeFace {
			x, y := ab.wordShare(f, g), ba.wordShare(g, f)
			// Two descriptions may have only a log line in common.
			if x == 0 || y == 0 || f == leadFace && g == leadFace {
				continue
			}
			// Lean is how far the first side decides. A phrase leaves out much
			// of the title that it means, and a title much of the description.
			lean := 0.5
			switch {
			case ab.of.phrase:
				lean = 0.7
			case g == leadFace:
				lean = 0.6
			case f == leadFace:
				lean = 0.4
			}
			next := facing{a: f, b: g, pairs: lean*ab.pairShare(f, g) + (1-lean)*ba.pairShare(g, f)}
			if next.score = 0.85*math.Pow(x, lean)*math.Pow(y, 1-lean) + 0.15*next.pairs; next.score > best.score {
				best = next
			}
		}
	}
	return best
}

// A cover says how much of each face of one wording is found in each face of another.
type cover struct {
	of           *wording
	words, pairs [faceCount][faceCount]float64
	// shared counts the words found that say what the trouble is.
	shared float64
}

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
			credit(&c.words, mine, theirs, mine.weight)
			if mine.weight > 0 && !mine.place && theirs.share[wholeFace] >= rare {
				c.shared++
			}
		case theirs.pair:
			credit(&c.pairs, mine, theirs, 1)
		default:
			c.creditCompound(mine, theirs, in)
		}
	}
	return c
}

// creditCompound credits two words that the other wording writes as one.
func (c *cover) creditCompound(pair, compound *term, in *wording) {
	for part := range strings.SplitSeq(pair.text, " ") {
		if word := c.of.find(part); word != nil && in.find(part) == nil {
			credit(&c.words, pair, compound, word.weight)
			c.shared += 0.5
		}
	}
}

func credit(to *[faceCount][faceCount]float64, mine, theirs *term, weight float64) {
	for f, share := range mine.share {
		if share > 0 {
			for g, presence := range theirs.presence {
				to[f][g] += weight * float64(share*presence)
			}
		}
	}
}

// wordShare returns how much of face f, by weight, is found in the other's face g.
func (c *cover) wordShare(f, g face) float64 {
	if c.of.mass[f] == 0 {
		return 0
	}
	return min(1, c.words[f][g]/c.of.mass[f])
}

// headlineShare returns how much of the name or the title is found anywhere in the other.
func (c *cover) headlineShare() float64 {
	return max(c.wordShare(nameFace, wholeFace), c.wordShare(titleFace, wholeFace))
}

func (c *cover) pairShare(f, g face) float64 {
	if c.of.pairs[f] == 0 {
		return c.wordShare(f, g)
	}
	return min(1, c.pairs[f][g]/c.of.pairs[f])
}

// oddSlots returns the places in a face, such as "_ error", that hold a telling word which another wording lacks.
func (w *wording) oddSlots(f face, other *wording) []string {
	var slots []string
	for i := range w.terms {
		if pair := &w.terms[i]; pair.pair && pair.share[f] >= typical {
			first, second, _ := strings.Cut(pair.text, " ")
			switch x, y := w.isOdd(w.find(first), other), w.isOdd(w.find(second), other); {
			case x && !y:
				slots = append(slots, "_ "+second)
			case y && !x:
				slots = append(slots, first+" _")
			}
		}
	}
	return slots
}

// lacking returns the share of a face, by weight, that is telling words which another wording lacks.
func (w *wording) lacking(f face, other *wording) float64 {
	var missing float64
	for i := range w.terms {
		if t := &w.terms[i]; t.share[f] >= typical && w.isOdd(t, other) {
			missing += t.weight * float64(t.share[f]) / w.mass[f]
		}
	}
	return missing
}

// isOdd reports whether one of this wording's terms, which may be nil, is a telling word that another wording lacks.
func (w *wording) isOdd(t *term, other *wording) bool {
	return t != nil && !t.pair && !t.place && !isBland(t.text) && !other.has(t, w) && !other.hasCharactersOf(t.text)
}

// hasCharactersOf reports whether a term is two characters of a script without
// spaces that the wording has, though apart: a character between them is no swap.
func (w *wording) hasCharactersOf(text string) bool {
	const twoCharacters = 6 // bytes
	return len(text) == twoCharacters && utf8.RuneCountInString(text) == 2 && strings.Trim(text, w.text) == ""
}

// has reports whether the wording has a word of another's, as it is or as part of a compound.
func (w *wording) has(word *term, of *wording) bool {
	for i := range w.terms {
		t := &w.terms[i]
		if t.hash == word.hash && t.share[wholeFace] >= rare {
			return true
		}
		if t.pair || len(t.text) <= len(word.text) {
			continue
		}
		if rest, ok := strings.CutPrefix(t.text, word.text); ok && of.find(word.text+" "+rest) != nil {
			return true
		}
		if rest, ok := strings.CutSuffix(t.text, word.text); ok && of.find(rest+" "+word.text) != nil {
			return true
		}
	}
	return false
}
