package english

import "strings"

// A Deed is an action that a sentence says was taken.
type Deed struct {
	// Verb is in the plain form, such as "roll back" or "cordon and drain".
	Verb string
	// Object is what it was done to, and where. It may be empty.
	Object string
	// Position and End count the words before the verb, and up to the end of the phrase.
	Position, End int
	// Offset is the verb's place in the sentence, in bytes.
	Offset int

	// Remedy is set for a verb such as "restart", as opposed to one such as "deploy".
	Remedy bool
	// Deliberate is set when a person did it, or did it "manually" or with a stated aim.
	Deliberate bool
	// Past is set when it is told as done, rather than in a form that a to-do list also uses.
	Past bool
	// Passive is set when nobody is named as doing it, as in "the volume was deleted".
	Passive bool
	// Resumes is set for a start that undoes a stop, as in "started it again".
	Resumes bool
	// Tried is set by "tried" or "attempted", and Thwarted when a "but" follows that.
	Tried, Thwarted bool
	// Means is set after "by", "after", "despite" and the like, which tie it to the news before it.
	Means bool
	// Answer is set when it is introduced as the fix, as in "to mitigate this, we".
	Answer bool
	// Cure is set when it is said outright to have been the fix, as in "the fix was to".
	Cure bool
	// Mishap is set when it is told as an accident or as what caused harm.
	Mishap bool

	noun string // Object without its "on the failed node"
}

// A phrase locates a deed's parts: verbs in [verb, after), the object in [from, to).
type phrase struct {
	verb, after int
	from, to    int
	end         int
	name        string
	remedy      bool
}

func (w words) deeds(about string) []Deed {
	var deeds []Deed
	for i := 0; i < len(w); i++ {
		p, ok := w.verbAt(i)
		if !ok || w.unreal(i) || w.isDenied(i) {
			continue
		}
		var last *Deed
		if len(deeds) > 0 {
			last = &deeds[len(deeds)-1]
		}
		if !w.passive(&p) && !w.active(&p, last) && !w.noun(&p) {
			continue
		}
		if deed, ok := w.deed(p, last, about); ok {
			deeds = append(deeds, deed)
			i = max(i, p.end-1)
		}
	}
	return deeds
}

func (w words) isDenied(i int) bool {
	return w.any(max(w.clauseStart(i), i-3), i, negation) && !w.isEasy(i-1) && !w.among(i-1, "neither", "nor")
}

// isEasy reports whether word i ends a "no problem" or the like.
func (w words) isEasy(i int) bool {
	return w.among(i-1, "no") && w.among(i, "problem", "problems", "trouble")
}

func (w words) deed(p phrase, last *Deed, about string) (Deed, bool) {
	if last != nil {
		about = last.noun
	} else if before := w.clauseStart(p.verb) - 1; before >= 0 {
		about = w.topic(before)
	}
	noun, ok := w.object(p, about)
	start := w.clauseStart(min(p.verb, p.from))
	end := w.clauseEnd(p.end)
	d := Deed{
		Verb: p.name, Object: strings.TrimSpace(noun + " " + w.place(p, noun)), noun: noun,
		Position: p.verb, End: p.end, Offset: w[p.verb].offset, Remedy: p.remedy,
		Past:    w.inForm(p.verb, past),
		Passive: p.from < p.verb && w.is(w.before(p.verb), be),
		Resumes: p.name == "start" && p.remedy,
		Tried:   w.any(max(start, p.verb-5), p.verb, trying) || w.is(p.after, trying),
		Answer:  w.answers(p) || w.among(start-1, "until") && w.any(0, start, trouble),
		Mishap:  w.isMishap(p, start, end),
		Means:   w.mentions(start-1, p.verb, "by", "after", "once", "when", "following", "despite", "via", "with", "through"),
	}
	d.Cure = d.Answer && w.mentions(p.verb-3, p.verb, "was", "involved") && w.mentions(p.verb-4, p.verb, "fix", "solution", "resolution", "workaround")
	d.Deliberate = d.Answer || d.Tried || w.among(p.verb-1, "despite") || w.any(start, p.verb, person) || w.mentions(start, end, "manually", "manual", "forcefully", "temporarily", "emergency")
	d.Tried = d.Tried && !w.mentions(start, p.verb, "are", "is", "we're") // it is not over yet
	d.Thwarted = d.Tried && w.mentions(p.end, len(w), "but", "however")
	if !d.Deliberate && d.Passive && !w.among(p.after, "from") && w.among(p.verb, "reduced", "restored", "evicted", "killed", "throttled", "blocked", "suspended", "redirected", "cancelled", "canceled") {
		d.Remedy = false // these happen unasked
	}
	if w.among(p.verb-1, "force", "forcefully", "forcibly") {
		d.Verb = "force-" + d.Verb
	}
	if last != nil && w.among(start-1, "and", "then") && start-last.End < 4 {
		d.Means, d.Answer, d.Cure = d.Means || last.Means, d.Answer || last.Answer, d.Cure || last.Cure
		d.Deliberate, d.Mishap = d.Deliberate || last.Deliberate, d.Mishap || last.Mishap
	}
	return d, ok && !w.mentions(start, end, "automatically", "itself", "themselves", "spontaneously")
}

// isMishap reports whether the phrase, in the clause from start to end, is told as a cause of the trouble.
func (w words) isMishap(p phrase, start, end int) bool {
	for i := p.verb - 1; i >= 0 && !w.among(i, "mitigated", "resolved", "fixed", "so", "we", "i"); i-- {
		if w.among(i, "caused", "triggered") && w.then(i, "by") || w.among(i, "cause", "trigger") && w.is(i+1, be) || w.among(i, "due", "because") && i >= start-1 {
			return true
		}
	}
	if w.any(start, p.verb, mishap) && (p.from > p.verb || !w.any(p.from, p.to, mishap)) || w.mentions(start, p.verb, "accidental", "unintended", "routine") {
		return true
	}
	// "The release that caused it" describes the object, not the deed.
	if w.among(end, "that") || w.among(end, "which") && p.remedy && !w.pauseAfter(end-1) {
		return false
	}
	return w.any(p.end, end+2, mishap) && (!p.remedy || !w.among(p.end, "causing") || w.pauseAfter(p.end-1)) ||
		w.mentions(end, end+2, "led", "leading", "resulted", "resulting", "triggered") && w.any(end, end+8, trouble)
}

// answers reports whether the sentence presents the phrase as the fix.
func (w words) answers(p phrase) bool {
	for i := range w {
		switch w[i].lower {
		case "fix", "resolution", "solution", "workaround", "mitigation", "remediation", "recovery", "remedy":
			named := w[i].label && i < 3 || w.then(i, "was", "involved") && (w.among(i+2, "to", "a") || w.endsIn(i+2, "ing")) || w.mentions(i-3, i, "as") && w.pauseAfter(i)
			if named && !w.mentions(0, i, "possible", "potential", "proposed", "suggested", "recommended", "expected") {
				return true
			}
		}
		if w.among(i-1, "to") && w.among(i, "fix", "resolve", "mitigate", "restore", "recover", "remediate", "solve") && i != p.verb && (i == 1 || i >= p.end && i <= p.end+3) {
			return true
		}
	}
	return false
}
