package english

import "strings"

// The longest noun phrase, and the longest object with its "on the failed node", in words.
const (
	maxNoun   = 6
	maxObject = 8
)

// nounEnd returns the index after the noun phrase that starts at i.
func (w words) nounEnd(i int) int {
	start, named := i, false
	for ; i < start+maxNoun && !w.pauseAfter(i-1); i++ {
		joins := named && (w.among(i, "of") || w.among(i, "and") && w.continuesNoun(i+1))
		switch {
		case joins:
			start, named = start+1, false
			continue
		case w.is(i, pronoun) && !w.is(i, determiner) && i == start:
			return i + 1
		case w.is(i, determiner) && !named:
			continue
		case w.is(i, preposition|conjunction|be|auxiliary|modal|negation|determiner) || w.among(i, "we", "i", "it", "they", "using", "offline", "rather"):
			return w.trimEnd(start, i)
		case named && w.endsNoun(i):
			return i
		case !named && (w.is(i, finite|adverb|trying) && !w.isNoun(i+1) || w.is(i, trying) && w.endsIn(i, "ed")):
			return w.trimEnd(start, i)
		}
		named = true
	}
	return w.trimEnd(start, i)
}

// endsNoun reports whether word i, after a word that may be a noun, starts the next part of the sentence.
func (w words) endsNoun(i int) bool {
	afterAdjective := w.endsIn(i-1, "ed") || w.is(i-1, adverb) || w.among(i-1, "last", "new", "old", "two", "three", "remaining", "other", "previous", "single")
	switch {
	case afterAdjective && w.isNoun(i+1):
		return false
	case w.endsIn(i, "ing"):
		return w.is(i+1, determiner|preposition) && !w.pauseAfter(i)
	}
	return w.is(i, finite|adverb) || w.endsIn(i, "ed")
}

func (w words) trimEnd(start, end int) int {
	for end > start && w.among(end-1, "of", "and", "the", "a", "an") {
		end--
	}
	return end
}

// isNoun reports whether word i can carry on the noun phrase before it.
func (w words) isNoun(i int) bool {
	return !w.pauseAfter(i-1) && !w.is(i, determiner|preposition|conjunction|be|auxiliary|modal|negation|adverb|finite|pronoun)
}

// continuesNoun tells "the hub and proxy pods" from "the hub and errors stopped".
func (w words) continuesNoun(i int) bool {
	if !w.isNoun(i) || w.is(i, remedy|change|person|trouble|service) || w.endsIn(i, "ed") || w.endsIn(i, "ing") {
		return false
	}
	for w.isNoun(i) && !w.endsIn(i, "ed") {
		i++
	}
	return w.pauseAfter(i-1) || w.is(i, preposition|conjunction)
}

// nounBefore returns the bounds of the short noun phrase that ends with word last.
func (w words) nounBefore(last int) (from, to int) {
	inner := func(i int) bool {
		return w.has(i) && !w.is(i, determiner|conjunction|preposition|be|auxiliary|finite|starting|trying|person) && !w.inForm(i, past)
	}
	for inner(last) && w.among(last, "manual", "full", "initial", "immediate", "quick", "rolling", "emergency") {
		last--
	}
	from = last + 1
	for from > last-2 && inner(from-1) && (from > last || !w[from-1].pause) {
		from--
	}
	return from, last + 1
}

// subject returns the bounds of the subject that ends with word last.
func (w words) subject(last int) (from, to int) {
	from = w.clauseStart(last)
	// One plain word before "and" belongs to the subject: "the hub and proxy pods".
	if w.among(from-1, "and") && !w.is(from, determiner) && !w.pauseAfter(from-2) {
		if wider := w.clauseStart(from - 2); from-wider <= 3 && !w.any(wider, from-1, finite|be|remedy|change) {
			from = wider
		}
	}
	for i := from; i < last; i++ {
		if w.is(i, be|auxiliary|finite) && !w.is(i-1, determiner) && i > from || w.among(i, "by", "us") || i > from && w.among(i, "the") && !w.is(i-1, preposition|determiner) {
			from = i + 1
		}
	}
	for from <= last && (w.is(from, adverb) || w.is(from, preposition) || w.is(from-1, preposition) && strings.Contains(w[from].text, ":")) {
		from++
	}
	to = last + 1
	for i := last; i > from && to-from > maxNoun; i-- {
		if w.is(i, preposition) {
			to = i
		}
	}
	if to-from > 1 && w.endsIn(to-1, "ed") {
		to--
	}
	if to-from > maxObject || w.is(last, conjunction) {
		return 0, 0
	}
	return from, to
}

// tail returns the index after the "on the failed node" that starts at i, or i if there is none.
func (w words) tail(i int) int {
	next := i
	if w.then(next-1, "back", "up", "down", "off", "out", "over", "offline", "away") {
		next++
	}
	if !w.then(next-1, "to", "from", "on", "in", "into", "onto", "as", "with", "for") || w.among(next+1, "order", "well", "response", "parallel", "total", "place", "case", "time", "now") {
		return next
	}
	end := w.nounEnd(next + 1)
	isAim := w[next].lower == "to" && !w.is(next+1, determiner) && (w.inForm(next+1, plain) || w.is(next+2, determiner|pronoun) || w.isAim(next+1))
	if end == next+1 || isAim || w.endsIn(next+1, "ing") || w[next].lower == "as" && end > next+2 || w.mentions(next+1, end, "attempt", "effort", "it", "them", "minutes", "hours", "seconds") && w[next].lower != "to" {
		return next
	}
	if w[next].lower == "from" && w.then(end-1, "to") {
		return w.tail(end)
	}
	return end
}

func (w words) isAim(i int) bool {
	return w.endsIn(i, "ate") || w.endsIn(i, "ize") || w.endsIn(i, "ify") || w.among(i, "resolve", "prevent", "avoid", "ensure", "use", "see", "check", "make", "help", "handle", "recover", "relieve",
		"address", "gain", "keep", "give", "let", "test", "improve", "support", "confirm", "pick", "try", "absorb", "protect", "kick", "complete", "finish")
}

// object words what the phrase acts on, where an "it" stands for about. It reports false when that makes the phrase no lead.
func (w words) object(p phrase, about string) (string, bool) {
	from, to := p.from, p.to
	for from < to-1 && w.is(from, determiner) && !w.among(from, "all") {
		from++
	}
	if to-from == 1 && w.is(from, pronoun) && !w.among(from, "everything") {
		return about, about != "" && p.name != "fix"
	}
	return w.spell(from, to), w.isWorthDoing(p, from, to)
}

// place words the phrase's "on the failed node", if there is room for it after noun.
func (w words) place(p phrase, noun string) string {
	from := max(p.to, p.after)
	if from < p.end && (strings.HasSuffix(p.name, " "+w[from].lower) || p.name == "start" && w.among(from, "back")) {
		from++
	}
	// A "to" that leads to no place gives the aim, as in "to schedule more pods".
	isAim := w.among(from, "to") && w.has(from+1) && !w.is(from+1, determiner) && !w.capitalised(from+1) && !takesGoal(p.name)
	if isAim || noun != "" && strings.Count(noun, " ")+p.end-from >= maxObject || strings.Contains(w.spell(from, p.end), " --") {
		return ""
	}
	return w.spell(from, p.end)
}

// takesGoal reports whether verb moves something to a place or a value.
func takesGoal(verb string) bool {
	verb, _, _ = strings.Cut(verb[strings.IndexByte(verb, '-')+1:], " ")
	switch verb {
	case "add", "attach", "bump", "change", "cut", "decrease", "deploy", "direct", "redirect", "divert", "downgrade", "reduce", "extend", "fail", "increase", "limit", "lower",
		"migrate", "move", "pin", "point", "promote", "raise", "roll", "route", "scale", "set", "shift", "reattach", "reroute", "reset", "resize", "restore", "switch", "update", "upgrade", "revert":
		return true
	}
	return false
}

// isWorthDoing rules out "apply a fix", "restore service" and "update the status page".
func (w words) isWorthDoing(p phrase, from, to int) bool {
	if from >= to {
		return w.is(p.verb, nominal) || p.remedy && strings.Count(p.name, " ") == 1 || (p.remedy || takesGoal(p.name) && w.among(p.after, "to")) && p.end > p.after+1 || p.name == "revert"
	}
	undoes := p.name == "revert" || p.name == "roll back" || p.name == "undo" || p.name == "back out"
	switch head := to - 1; {
	case undoes:
		return true
	case p.name == "restore" && w.any(from, to, service) && !w.then(p.after-1, "from") && !w.then(head, "from"):
		return false
	case w.among(head, "ones", "of"), head == from && w.endsIn(head, "ed"):
		return false
	case w.is(head, paper|person) && p.name != "silence" && !w.is(p.verb, nominal), w.mentions(from, to, "status", "incident", "ticket"):
		return false
	case p.name == "mark" && (w.is(head, service) || p.from < p.verb && p.end == p.after), p.name == "fix" && (w.any(from, to, trouble|service) || p.from < p.verb):
		return false
	case w.endsIn(from, "ing") && (p.name == "start" || p.name == "stop" && w.is(from, trouble)):
		return false
	case !p.remedy && w.is(head, nominal), p.name == "start" && w.any(from, to, nominal|trying):
		return false
	}
	for i := from; i < to; i++ {
		if !w.is(i, vague|determiner|preposition|conjunction) {
			return true
		}
	}
	return p.remedy && w.is(p.verb, nominal) || w.mentions(from, to, "process", "everything") && p.remedy
}

// topic returns the subject of the clause that ends with word last, or nothing if that is no short noun phrase.
func (w words) topic(last int) string {
	for w.is(last, conjunction) {
		last--
	}
	if last < 0 {
		return ""
	}
	from := w.clauseStart(last)
	if w.is(from, person) || w.endsIn(from, "ed") && w.is(from+1, determiner) {
		// "We found the bad keys" is about the keys.
		if from, _ = w.nounBefore(last); w.is(from-1, determiner) && !w.is(from-2, preposition) {
			return w.spell(from, last+1)
		}
		return ""
	}
	for w.is(from, determiner) {
		from++
	}
	to := from
	for to <= last && !w.is(to, be|auxiliary|finite|preposition|adverb) && (to == from || !w.inForm(to, past)) && !w.endsIn(to, "ed") && !w.endsIn(to, "ing") {
		to++
	}
	if to > last || to-from > 3 || w.any(from, to, person|pronoun|negation) {
		return ""
	}
	return w.spell(from, to)
}

// spell returns the words as written, less links and a capital that only opened the sentence.
func (w words) spell(from, to int) string {
	var parts []string
	for i := from; i < to; i++ {
		text := w[i].text
		switch opens := i == 0 || w[i-1].label; {
		case strings.Contains(text, "://"):
			if w.is(i-1, preposition) && len(parts) > 0 {
				parts = parts[:len(parts)-1]
			}
			return strings.Join(parts, " ")
		case w.among(i, "our", "my", "their"):
			text = "the"
		case opens && len(text) > 1 && strings.HasSuffix(w[i].lower, text[1:]):
			text = w[i].lower
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}
