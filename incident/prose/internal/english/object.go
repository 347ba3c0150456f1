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
		case w.is(i, preposition|conjunction|be|auxiliary|modal|negation|determiner) || w.among(i, "we", "i", "it", "they", "using", "due", "offline", "rather"):
			return w.trimEnd(start, i)
		case named && (w.is(i, finite) || w.is(i, adverb) && !w.endsIn(i+1, "ed") || w.endsIn(i, "ed") && !w.isNoun(i+1) || w.endsIn(i, "ing") && w.is(i+1, determiner|preposition)):
			return i
		case !named && w.is(i, finite|adverb) && !w.isNoun(i+1):
			return w.trimEnd(start, i)
		}
		named = true
	}
	return w.trimEnd(start, i)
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
	for inner(last) && w.among(last, "manual", "full", "quick", "rolling", "emergency") {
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
	if !w.then(next-1, "to", "from", "on", "in", "into", "onto", "as", "with", "for") || w.among(next+1, "order", "well", "response", "parallel") {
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
	return w.among(i, "resolve", "mitigate", "prevent", "avoid", "ensure", "use", "see", "check", "verify", "make", "help", "handle", "recover", "relieve",
		"alleviate", "address", "gain", "keep", "give", "let", "test", "improve", "support", "confirm", "pick", "try", "absorb", "protect", "stabilize", "kick")
}

// object words what the phrase acts on. It reports false when that makes the phrase no lead.
func (w words) object(p phrase, last *Deed) (string, bool) {
	from, to := p.from, p.to
	for from < to-1 && w.is(from, determiner) && !w.among(from, "all") {
		from++
	}
	tail := max(p.to, p.after)
	var parts []string
	switch standsIn := to-from == 1 && w.is(from, pronoun) && !w.among(from, "everything"); {
	case standsIn && last != nil && last.Object != "":
		parts = []string{last.Object}
	case standsIn:
		parts = w.antecedent(p.verb)
		if parts == nil {
			return "", false
		}
	case !w.isWorthDoing(p, from, to):
		return "", false
	default:
		parts = w.spell(from, to)
	}
	if w.has(tail) && tail < p.end && strings.HasSuffix(p.name, " "+w[tail].lower) {
		tail++
	}
	if len(parts)+p.end-tail <= maxObject {
		parts = append(parts, w.spell(tail, p.end)...)
	}
	return strings.Join(parts, " "), true
}

// isWorthDoing rules out "apply a fix", "restore service" and "update the status page".
func (w words) isWorthDoing(p phrase, from, to int) bool {
	if from >= to {
		return w.is(p.verb, nominal) || p.remedy && strings.Contains(p.name, " ") || p.remedy && p.end > p.after+1 || p.name == "revert"
	}
	undoes := p.name == "revert" || p.name == "roll back" || p.name == "undo" || p.name == "back out"
	switch head := to - 1; {
	case undoes:
		return true
	case p.name == "restore" && w.any(from, to, service) && !w.then(p.after-1, "from") && !w.then(head, "from"):
		return false
	case w.is(head, paper|person) && p.name != "silence" && !w.is(p.verb, nominal), w.mentions(from, to, "status", "incident", "ticket"):
		return false
	case p.name == "fix" && (w.any(from, to, trouble|service) || p.from < p.verb):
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

// antecedent returns the subject of the clause before, which an "it" most often stands for.
func (w words) antecedent(verb int) []string {
	before := w.clauseStart(verb) - 1
	for w.is(before, conjunction) {
		before--
	}
	if before < 0 {
		return nil
	}
	from := w.clauseStart(before)
	for w.is(from, determiner) {
		from++
	}
	to := from
	for to <= before && !w.is(to, be|auxiliary|finite|preposition) && (to == from || !w.inForm(to, past)) && !w.endsIn(to, "ed") {
		to++
	}
	if to == from || to > before || to-from > 3 || w.any(from, to, person|pronoun) {
		return nil
	}
	return w.spell(from, to)
}

// spell returns the words as written, less links and a capital that only opened the sentence.
func (w words) spell(from, to int) []string {
	var parts []string
	for i := from; i < to; i++ {
		text := w[i].text
		switch opens := i == 0 || w[i-1].label; {
		case strings.Contains(text, "://"):
			if w.is(i-1, preposition) && len(parts) > 0 {
				parts = parts[:len(parts)-1]
			}
			return parts
		case w.among(i, "our", "my", "their"):
			text = "the"
		case opens && len(text) > 1 && strings.HasSuffix(w[i].lower, text[1:]):
			text = w[i].lower
		}
		parts = append(parts, text)
	}
	return parts
}
