package english

import (
	"strconv"
	"strings"
)

// persists reports whether word i says that the trouble is still there, or back.
func (w words) persists(i int) bool {
	switch w[i].lower {
	case "persisted", "persists", "persist", "recurred", "recurs", "reoccurred", "reappeared", "reappears", "unchanged":
		return !w.is(w.before(i), be) || w[i].lower == "unchanged"
	case "still", "remained", "remains", "remain", "stayed", "kept", "keeps":
		return !w.then(i, "investigating", "working", "monitoring", "looking", "open") && (w.any(i-2, i+6, trouble) || w.then(i, "no", "not", "nothing") || w.mentions(i, i+5, "same"))
	case "continued", "continues", "continue":
		return w.is(w.before(i), trouble) || w.then(i, "to") && w.any(i+2, i+5, trouble) && !w.any(i-2, i, person)
	case "returned", "returns", "resumed":
		return w.is(w.before(i), trouble) && !w.mentions(i+1, i+3, "to", "down", "up")
	case "again":
		return w.any(max(i-3, w.clauseStart(i)), i, trouble) && !w.any(w.clauseStart(i), i, remedy)
	case "back":
		return w.isBack(i)
	case "up":
		return w.climbsAgain(i)
	case "same":
		return w.isSame(i)
	}
	return false
}

// beforeBack returns the index of the word that the "back" at i goes with: the "came" of "came straight back".
func (w words) beforeBack(i int) int {
	for i = w.before(i); w.among(i, "straight", "roaring", "flooding", "creeping", "rushing"); {
		i = w.before(i)
	}
	return i
}

// isBack reports whether the "back" at i is the trouble's return, not the service's.
func (w words) isBack(i int) bool {
	verb, end := w.beforeBack(i), w.clauseEnd(i+1)
	switch {
	case w.inForm(verb, plain|past|gerund|present): // "rolled back"
		return false
	case w.then(i, "to", "at") && w.isBadLevel(i+2, i):
		return true
	case w.then(i, "to", "at", "down", "up", "below", "under", "within", "online", "in", "into"),
		w.mentions(i, end, "normal", "healthy", "clean", "green", "fine", "ok", "negative"):
		return false
	case w.isTrouble(verb):
		return true
	}
	comes := w.among(verb, "came", "comes", "come", "coming")
	if !comes && !w.is(verb, be) {
		return false
	}
	subject := w.before(verb)
	for w.is(subject, auxiliary) || w.among(subject, "kept", "keep", "keeps", "all") {
		subject = w.before(subject)
	}
	// With no subject to go by, "right back" and "but … back" tell of a relapse.
	unnamed := (subject < 0 || w.is(subject, conjunction) || w.among(subject, "it", "they")) && !w.any(subject+1, i, negation)
	return w.isTrouble(subject) || unnamed && (comes && verb < i-1 || w.among(w.clauseStart(i)-1, "but"))
}

// isTrouble reports whether word i names the trouble, as "errors" and the end of "error rate" do.
func (w words) isTrouble(i int) bool {
	return w.is(i, trouble) && !w.among(i, "page", "pages", "reports", "reporting") || w.among(i, "rate", "rates", "ratio", "count") && w.is(i-1, trouble)
}

// isGauge reports whether a word of the clause before i names something of which more is worse.
func (w words) isGauge(i int) bool {
	for at := max(w.clauseStart(i), i-4); at < i; at++ {
		if w.among(at, "usage", "load", "cpu", "memory", "errors", "error", "latency", "lag", "backlog", "timeouts", "failures", "5xx", "500s") {
			return true
		}
	}
	return false
}

// isBadLevel reports whether the words from i, after the "back to" at back, name a state of trouble.
func (w words) isBadLevel(i, back int) bool {
	const (
		manyErrors = 10 // per cent
		saturated  = 90
	)
	if !w.has(i) || w.pauseAfter(i-1) {
		return false
	}
	if number, isShare := strings.CutSuffix(strings.TrimPrefix(w[i].lower, "~"), "%"); isShare {
		share, err := strconv.ParseFloat(number, 64)
		return err == nil && (share >= manyErrors && !w.pauseAfter(i) && w.is(i+1, trouble) || share >= saturated && (w.isGauge(back) || w.mentions(back-3, back, "disk")))
	}
	return w.isTrouble(i) || w.among(i, "square") || w.among(i, "being", "throwing") && w.is(i+1, trouble)
}

// climbsAgain tells "errors are back up" and "filled up again" from "the site is back up".
func (w words) climbsAgain(i int) bool {
	if !w.then(i, "again") && !w.among(i-1, "back") {
		return false
	}
	return w.isGauge(i) || w.mentions(i-3, i, "filled", "fills", "filling", "piled", "piling", "blew", "locked", "backed", "backing", "shot", "crept", "climbed", "climbing")
}

// isSame reports whether word i opens a "same errors" that is news, not a comparison with another incident.
func (w words) isSame(i int) bool {
	opening := i
	if w.among(i-1, "the") && !w.pauseAfter(i-1) {
		opening--
	}
	if previous := w.before(opening); previous >= 0 && !w.among(previous, "but", "and", "got", "get", "getting", "seeing", "hit", "hitting") {
		return false
	}
	end := i + 1
	for !w.pauseAfter(end-1) && !w.is(end, preposition|conjunction|adverb) {
		end++
	}
	if end > i+4 || w.any(i, end, be|auxiliary|finite) || w.among(end, "as", "that") && !w.then(end, "before") {
		return false
	}
	return end == i+1 || w.is(end-1, trouble) || w.among(end-1, "thing", "result", "results", "story", "behaviour", "behavior", "symptom", "picture", "deal")
}
