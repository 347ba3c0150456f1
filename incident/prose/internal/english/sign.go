package english

// News is what a sign says of the incident.
type News int

// The kinds of news.
const (
	// Recovered means that things are well again.
	Recovered News = iota + 1
	// Cured means that something is said to have fixed it.
	Cured
	// Persisted means that the trouble is still there, or back.
	Persisted
	// Miscarried means that something failed, which may be an action or a part of the system.
	Miscarried
	// Useless means that something is said not to have helped.
	Useless
	// Worsened means that something is said to have made it worse.
	Worsened
)

// Good reports whether the news is of an end to the trouble.
func (n News) Good() bool { return n == Recovered || n == Cured }

// A Sign is a phrase that says how things stand.
type Sign struct {
	News News
	// Position counts the words before it.
	Position int
}

func (w words) signs() []Sign {
	var signs []Sign
	for i := range w {
		news := w.badNews(i)
		if news == 0 {
			news = w.asserted(i, w.goodNews(i))
		}
		if news != 0 && !w.unreal(i) {
			signs = append(signs, Sign{news, i})
		}
	}
	return signs
}

// asserted turns good news that is denied into bad, and drops what is only an aim.
func (w words) asserted(i int, news News) News {
	if news == 0 {
		return 0
	}
	start, previous := max(w.clauseStart(i), i-4), w.before(i)
	switch {
	case w.among(i, "no", "trick", "normal", "baseline") && (w[i].lower == "no" || !w.any(start, i, negation)) && !w.among(previous, "than", "under", "during"):
	case w.any(start, i, negation) || w.mentions(start, i, "failed", "fails"):
		if news == Cured && !w.mentions(start, i, "yet") && !w.is(previous, be) {
			return Useless
		}
		return Persisted
	case news == Cured && w.among(0, "neither"):
		return Useless
	case w.among(previous, "to") && !w.among(previous-1, "seems", "seemed", "appears", "appeared", "back", "began", "started", "begins", "able", "managed"):
		return 0
	case w.among(w.clauseStart(i)-1, "until"), w.among(previous, "being", "towards", "than", "during", "under", "for"), w.is(previous, determiner) && !w.is(previous, pronoun) && !w.among(previous, "all"):
		return 0
	}
	return news
}

func (w words) goodNews(i int) News {
	previous := w.before(i)
	switch w[i].lower {
	case "fixed", "resolved", "solved", "mitigated", "remediated", "remedied", "cured", "helped", "solves", "resolves", "rectified":
		return Cured
	case "worked", "works":
		return when(!w.then(i, "on", "with", "to", "through", "by", "together"), Cured)
	case "fix", "fixes", "resolve", "solve", "mitigate", "help", "helps", "work", "improve":
		asVerb := w.is(previous, negation) && !w.among(previous, "no", "won't") || w.among(previous, "to", "did") ||
			w.among(i, "fixes", "helps") && (w.is(i+1, determiner|pronoun) || w.among(previous, "which", "this"))
		return when(asVerb, Cured)
	case "alleviate", "reduce", "restore", "stop", "clear", "relieve", "address", "lower":
		if w.among(previous, "didn't", "didnt") || w.among(previous, "not") && w.among(previous-1, "did", "does") {
			return Cured // denied, as the caller will find
		}
	case "fixing", "resolving", "mitigating":
		return when(i > 0 && previous < 0 && w.any(i+1, i+4, vague), Cured)
	case "trick":
		return when(w.among(i-2, "did", "do", "does") && w.among(i-1, "the") && !w.any(i-4, i, negation), Cured)
	case "restored", "restoring", "restores":
		return when(w.any(i-4, i+4, service), Recovered)
	case "recovered", "recovers", "recovering", "recover", "subsided", "subsides", "stabilized", "stabilised", "stabilizes", "normalized", "normalised", "all-clear", "succeeded", "succeeds", "succeeding":
		return Recovered
	case "resumed":
		return when(!w.is(previous, trouble), Recovered)
	}
	return when(w.isWell(i, previous), Recovered)
}

// isWell knows the words that mean recovery only in some company.
func (w words) isWell(i, previous int) bool {
	switch w[i].lower {
	case "healthy", "operational", "stable", "green", "normal", "normally", "baseline":
		return w.pauseAfter(i) || w.is(i+1, adverb|preposition|conjunction) || w.among(previous, "to")
	case "good", "fine", "ok", "okay":
		return w.among(i-1, "all") || w.then(i, "now", "again") || w.is(previous, be) && w.mentions(i-4, i, "now", "everything") || w.pauseAfter(i) && i > 1 && w.pauseAfter(i-2)
	case "recovery":
		return w[i].label || w.among(previous, "seeing", "saw", "see", "of", "full", "observed", "confirmed") || w.then(i, "confirmed", "complete", "observed", "begins", "starts")
	case "working", "responding", "available", "reachable", "accessible", "responsive", "online":
		return w.any(w.clauseStart(i), i, negation) || !w.then(i, "on", "with", "to", "through", "towards") &&
			(w.mentions(i+1, i+5, "again", "expected", "intended", "correctly", "properly") || w.mentions(i-2, i, "now", "confirmed", "verified", "is", "are", "become", "became"))
	case "back":
		verb := w.beforeBack(i)
		return !w.inForm(verb, plain|past|gerund|present) && !w.isBack(i) &&
			(w.then(i, "online", "up", "below", "under", "within") || w.is(verb, be) || w.among(verb, "came", "comes", "come") && !w.any(i-4, i, trouble))
	case "up":
		return !w.climbsAgain(i) && (w.among(previous, "came", "comes") || w.then(i, "again") || w.then(i, "and") && w.among(i+2, "running"))
	case "able":
		return w.is(previous, be) && !w.among(previous, "being") && !w.any(i-4, i, person) || w.mentions(i, i+7, "again")
	case "clear":
		return w.among(previous, "all") || w.is(previous, trouble)
	case "cleared", "clears", "stopped", "ceased", "ended", "ends", "dropped", "drop", "drops", "fell", "disappeared", "gone", "away", "closed", "decreased":
		return (w.any(max(i-3, w.clauseStart(i)), i, trouble) || w.among(previous, "usage", "load", "cpu")) && !w.endsIn(i+1, "ing") && (w.pauseAfter(i) || w.is(i+1, preposition|conjunction|adverb))
	case "no":
		return w.then(i, "more", "longer", "further") && w.any(i+2, i+5, trouble) || w.is(i+1, trouble) && w.among(i+2, "since")
	}
	return false
}

func (w words) badNews(i int) News {
	denied := w.any(max(i-3, w.clauseStart(i)), i, negation) || w.mentions(i-2, i, "little")
	switch w[i].lower {
	case "effect", "difference", "improvement", "luck", "dice", "joy", "avail", "success", "enough", "sufficient", "effective", "successful", "happened":
		return when(denied && !w.mentions(i-1, i, "side", "ill", "adverse") && (w.pauseAfter(i) || w.is(i+1, preposition|conjunction|adverb)), Useless)
	case "impact":
		return when(w.among(i-2, "had") && w.among(i-1, "no") && w.then(i, "on") && w.any(i+1, i+5, trouble), Useless)
	case "good", "go", "help", "use", "better":
		return when((w.among(i-1, "no") || denied && w.among(i, "better")) && w.pauseAfter(i), Useless)
	case "nope", "nada":
		return when(w.pauseAfter(i), Useless)
	case "anything", "much":
		return when(denied && w.among(i-1, "do", "change"), Useless)
	case "stick", "last", "hold", "matter":
		return when(w.among(i-1, "didn't", "didnt") || w.among(i-1, "not") && w.among(i-2, "did"), Useless)
	case "nothing":
		return when(w.among(i-1, "did", "changed", "achieved"), Useless)
	case "relief":
		return when(denied || w.mentions(i-2, i, "temporary", "brief"), Useless)
	case "change", "changed":
		return when(w.among(i-1, "no", "nothing") && (w.pauseAfter(i) || w.then(i, "in", "to") && w.any(i+2, i+5, trouble)), Useless)
	case "unsuccessful", "unsuccessfully", "ineffective", "fruitless", "vain":
		return Useless
	case "insufficient":
		return when(w.is(w.before(i), be) || w.among(i-1, "proved"), Useless)
	case "worse", "worsened", "exacerbated", "aggravated":
		return when(!denied && (w[i].lower != "worse" || w.mentions(i-4, i, "made", "makes", "making")), Worsened)
	case "briefly", "temporarily":
		return when(w.among(i-1, "only", "helped") || w.among(i-2, "only"), Useless)
	case "timed", "times":
		return when(w.then(i, "out"), Miscarried)
	case "failed", "fails":
		return when(!w.then(i, "over", "back") && (w.pauseAfter(i) || w.is(i+1, preposition|conjunction|adverb)), Miscarried)
	}
	// Where only some trouble is left, the action did some good.
	return when(!denied && w.persists(i) && !w.mentions(w.clauseStart(i), i+4, "some", "few") && !w.mentions(0, i, "mostly", "largely", "partially", "partly"), Persisted)
}

func when(condition bool, news News) News {
	if condition {
		return news
	}
	return 0
}
