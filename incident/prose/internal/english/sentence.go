// Package english finds, in one sentence about an incident, what was done and
// the signs of how things went. It works from word lists and word order.
package english

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWords is how much of a sentence is read. Anything longer is a paste, not prose.
const maxWords = 120

// A Sentence is what one sentence tells.
type Sentence struct {
	Text  string
	Deeds []Deed
	Signs []Sign
	// Trouble is set when the sentence speaks of something being wrong.
	Trouble bool
	// RefersBack is set when it opens by pointing at the sentence before, as in "This helped".
	RefersBack bool
	// Contrasts is set when it opens by contradicting the sentence before, as in "However".
	Contrasts bool
	// About is what an "it" in the next sentence most likely stands for.
	About string
}

// Read analyses one sentence of plain text. about is the About of the sentence before, or empty.
func Read(text, about string) Sentence {
	w := split(text)
	s := Sentence{Text: text, Trouble: w.any(0, len(w), trouble|mishap)}
	if strings.HasSuffix(text, "?") || w.looksAhead() {
		return s
	}
	s.Contrasts = w.among(0, "however", "but", "unfortunately")
	s.RefersBack = s.Contrasts || w.among(0, "this", "that", "it", "these", "no", "neither", "doing", "after", "afterwards", "once")
	s.Deeds, s.Signs = w.deeds(about), w.signs()
	if s.About = w.topic(len(w) - 1); len(s.Deeds) > 0 {
		s.About = s.Deeds[len(s.Deeds)-1].noun
	}
	return s
}

// Sentences yields the sentences of a text that is on one line.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i+1 < len(text); i++ {
			if c := text[i]; text[i+1] != ' ' || c != '.' && c != '!' && c != '?' || isAbbreviation(text[start:i]) {
				continue
			}
			if !yield(strings.TrimSpace(text[start : i+1])) {
				return
			}
			start = i + 1
		}
		if rest := strings.TrimSpace(text[start:]); rest != "" {
			yield(rest)
		}
	}
}

func isAbbreviation(before string) bool {
	switch before[strings.LastIndexAny(before, " (")+1:] {
	case "e.g", "i.e", "vs", "approx", "cf", "incl", "v", "a.m", "p.m", "Misc", "misc":
		return true
	}
	return false
}

type word struct {
	entry
	text, lower string
	offset      int  // in the sentence, in bytes
	pause       bool // punctuation follows
	label       bool // a colon or a dash follows
}

// words is a sentence. Its methods take any index: beyond either end there is an empty word.
type words []word

// split moves what stands in brackets to the end, so that it does not part a verb from its subject.
func split(text string) words {
	w := make(words, 0, min(maxWords, strings.Count(text, " ")+1))
	var asides words
	inAside := false
	for offset := 0; offset < len(text) && len(w)+len(asides) < maxWords; {
		token, _, _ := strings.Cut(text[offset:], " ")
		length := len(token) + 1
		if dash := strings.Index(token, "—"); dash >= 0 {
			length = dash + len("—")
			token = token[:length]
		}
		if inAside = inAside || strings.HasPrefix(token, "(") && strings.Contains(text[offset:], ")"); inAside {
			asides = asides.add(token, offset)
			_, after, closed := strings.Cut(token, ")")
			w, inAside = w.add(after, offset), !closed
		} else {
			w = w.add(token, offset)
		}
		offset += length
	}
	return append(w.add(".", 0), asides...)
}

func (w words) add(token string, offset int) words {
	opened := strings.TrimLeft(token, `(["'“‘`)
	text := strings.TrimRight(opened, `.,;:!?)]"'”’—`)
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		text = ""
	}
	if token == "&" || token == "+" {
		text, opened = "and", "and"
	}
	if len(w) > 0 && token != "" && (text == "" || token[0] == '(' || token[0] == '[') {
		last := &w[len(w)-1]
		last.pause, last.label = true, last.label || token == "-" || token == "–"
	}
	if text == "" {
		return w
	}
	lower, after := strings.ReplaceAll(strings.ToLower(text), "’", "'"), opened[len(text):]
	return append(w, word{
		entry: lookUp(lower), text: text, lower: lower, offset: offset,
		pause: strings.ContainsAny(after, ".,;:!?)]—"), label: strings.Contains(after, ":"),
	})
}

func (w words) has(i int) bool { return 0 <= i && i < len(w) }

func (w words) is(i int, c class) bool { return w.has(i) && w[i].class&c != 0 }

func (w words) inForm(i int, f form) bool { return w.has(i) && w[i].form&f != 0 }

func (w words) among(i int, list ...string) bool {
	return w.has(i) && slices.Contains(list, w[i].lower)
}

// pauseAfter reports whether punctuation or an end of the sentence lies between word i and the next.
func (w words) pauseAfter(i int) bool { return !w.has(i) || i == len(w)-1 || w[i].pause }

// then reports whether one of list follows word i with no pause between.
func (w words) then(i int, list ...string) bool { return !w.pauseAfter(i) && w.among(i+1, list...) }

// any reports whether a word from index from up to index to is of class c.
func (w words) any(from, to int, c class) bool {
	for i := max(from, 0); i < min(to, len(w)); i++ {
		if w[i].class&c != 0 {
			return true
		}
	}
	return false
}

// mentions reports whether a word from index from up to index to is in list.
func (w words) mentions(from, to int, list ...string) bool {
	for i := max(from, 0); i < min(to, len(w)); i++ {
		if w.among(i, list...) {
			return true
		}
	}
	return false
}

// endsIn reports whether word i is a longer lower-case word with the suffix.
func (w words) endsIn(i int, suffix string) bool {
	return w.has(i) && len(w[i].lower) > len(suffix)+2 && strings.HasSuffix(w[i].lower, suffix) && !strings.HasSuffix(w[i].lower, "thing")
}

func (w words) capitalised(i int) bool {
	first, _ := utf8.DecodeRuneInString(w[i].text)
	return unicode.IsUpper(first)
}

// clauseStart returns the index of the first word after the pause or conjunction before word i.
func (w words) clauseStart(i int) int {
	for !w.pauseAfter(i-1) && !w.is(i-1, conjunction) {
		i--
	}
	return i
}

// clauseEnd returns the index of the first word, from i on, that a pause or a conjunction puts in a later clause.
func (w words) clauseEnd(i int) int {
	for !w.pauseAfter(i-1) && !w.is(i, conjunction) {
		i++
	}
	return i
}

// before returns the index of the word before i, passing over adverbs, or -1 at a pause.
func (w words) before(i int) int {
	for i--; !w.pauseAfter(i); i-- {
		if !w.is(i, adverb) || w.is(i, conjunction) {
			return i
		}
	}
	return -1
}

// unreal reports whether word i stands under a "should", an "if" or the like.
func (w words) unreal(i int) bool {
	for ; !w.pauseAfter(i-1) && !w.among(i-1, "so", "but", "until", "after"); i-- {
		isMonth := w[i-1].text == "May" && i > 1
		if w.is(i-1, modal) && !isMonth || w.among(i-1, "going", "working", "about", "ready", "how", "plan", "plans", "planned", "progress") && w.among(i, "to", "on") {
			return true
		}
	}
	return w.among(0, "if", "todo", "try")
}

// looksAhead reports whether the sentence is about the next incident rather than this one.
func (w words) looksAhead() bool {
	for i := range w {
		if w.is(i, remedy) && w.inForm(i, past) || w.among(i, "mitigated", "resolved", "fixed") && w.mentions(i, i+4, "by") {
			return false
		}
		switch w[i].lower {
		case "future", "recurrence", "reoccurrence", "follow-up", "followup":
			return true
		case "going", "moving":
			if w.then(i, "forward") {
				return true
			}
		}
	}
	return false
}
