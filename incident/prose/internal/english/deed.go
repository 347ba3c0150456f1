package english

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
	// Tried is set by "tried" or "attempted", and Thwarted when a "but" follows that.
	Tried, Thwarted bool
	// Means is set after "by", "after", "despite" and the like, which tie it to the news before it.
	Means bool
	// Answer is set when it is introduced as the fix, as in "to mitigate this, we".
	Answer bool
	// Mishap is set when it is told as an accident or as what caused harm.
	Mishap bool
}

// A phrase locates a deed's parts: verbs in [verb, after), the object in [from, to).
type phrase struct {
	verb, after int
	from, to    int
	end         int
	name        string
	remedy      bool
}

func (w words) deeds() []Deed {
	var deeds []Deed
	for i := 0; i < len(w); i++ {
		p, ok := w.verbAt(i)
		if !ok || w.unreal(i) || w.any(max(w.clauseStart(i), i-3), i, negation) {
			continue
		}
		var last *Deed
		if len(deeds) > 0 {
			last = &deeds[len(deeds)-1]
		}
		if !w.passive(&p) && !w.active(&p, last) && !w.noun(&p) {
			continue
		}
		if deed, ok := w.deed(p, last); ok {
			deeds = append(deeds, deed)
			i = max(i, p.end-1)
		}
	}
	return deeds
}

// verbAt reads an action verb with its particle, and any verb joined to it.
func (w words) verbAt(i int) (phrase, bool) {
	p, ok := w.oneVerb(i)
	if !ok || !w.has(p.after) {
		return p, ok
	}
	next := p.after
	for w.among(next, "and", "then") || next > p.after && w.is(next, adverb) {
		next++
	}
	if next > p.after && w.inForm(next, w[i].form) && !w.among(next, "fixed", "restored") {
		if second, ok := w.oneVerb(next); ok {
			p.name, p.after, p.remedy = p.name+" and "+second.name, second.after, true
		}
	}
	return p, true
}

func (w words) oneVerb(i int) (phrase, bool) {
	p := phrase{verb: i, after: i + 1, name: w[i].base, remedy: w.is(i, remedy)}
	if p.name == "" {
		// After "fixed by", any verb is an action.
		by := w.before(i)
		if !w.endsIn(i, "ing") || !w.among(by, "by") || !w.mentions(by-7, by, "fixed", "resolved", "mitigated", "solved", "restored", "recovered") {
			return p, false
		}
		p.name = baseOfGerund(w[i].lower)
		return p, true
	}
	particles, needed := particlesOf(p.name)
	at := i + 1
	for needed && at < i+5 && !w.pauseAfter(at) && !w.is(at, preposition|conjunction) && p.name != "fail" && p.name != "back" {
		at++ // the object may come first: "rolled the release back"
	}
	switch {
	case w.then(at-1, particles...):
		p.name, p.remedy = p.name+" "+w[at].lower, p.remedy || needed && (w[at].lower != "out" || p.name != "roll") && w[at].lower != "on"
		if at == i+1 {
			p.after++
		}
	case needed:
		return p, p.name == "roll" && w.inForm(i, past) && w.is(i+1, determiner)
	}
	switch p.name {
	case "rollback", "failback", "failover", "rollover", "shutdown":
		p.name = p.name[:4] + " " + p.name[4:]
	}
	return p, true
}

// particlesOf lists the words that make one verb with verb, and says whether it is an action only with one.
func particlesOf(verb string) (particles []string, needed bool) {
	switch verb {
	case "roll":
		return []string{"back", "over", "out", "forward"}, true
	case "fail":
		return []string{"over", "back"}, true
	case "shut", "turn":
		return []string{"down", "off", "on"}, true
	case "spin", "bring":
		return []string{"up"}, true
	case "take":
		return []string{"offline"}, true
	case "back":
		return []string{"out"}, true
	case "scale":
		return []string{"up", "down", "out", "back"}, false
	case "clean", "free", "bump", "set":
		return []string{"up"}, false
	case "switch", "cut":
		return []string{"off", "over", "back"}, false
	}
	return nil, false
}

// passive reads "the node was drained" and the logbook's "node drained".
func (w words) passive(p *phrase) bool {
	if !w.inForm(p.verb, past) {
		return false
	}
	last, linked := w.before(p.verb), false
	for w.is(last, be|auxiliary) || w.among(last, "to") && w.is(last+1, be) || linked && w.is(last, trying) {
		linked = linked || w.is(last, be)
		last = w.before(last)
	}
	objectFollows := !w.pauseAfter(p.after-1) && !w.is(p.after, preposition|conjunction|adverb)
	if last < 0 || !linked && (objectFollows || w.is(last, person|conjunction)) {
		return false
	}
	// Things start, stop and drop by themselves.
	if !linked && !w.among(p.verb-1, "manually") && (w.among(p.verb, "started", "stopped", "dropped", "ran", "changed", "triggered", "resumed", "released") ||
		w.among(p.verb, "increased", "decreased", "doubled", "reduced", "cleared") && !w.mentions(last-1, last+1, "limit", "limits", "size", "timeout", "quota", "capacity", "cache", "lock", "replicas", "pool")) {
		return false
	}
	if w.among(last, "which", "that") && linked {
		p.from, p.to = w.nounBefore(last - 1)
	} else {
		p.from, p.to = w.subject(last)
	}
	p.end = w.tail(p.after)
	return p.from < p.to && !w.any(p.from, p.to, person)
}

// active reads "we drained the node", "draining the node" and "tried to drain the node".
func (w words) active(p *phrase, last *Deed) bool {
	previous := w.before(p.verb)
	for w.is(previous, auxiliary) {
		previous = w.before(previous)
	}
	opens := previous < 0 || w.among(previous, "and", "then", "so", "but")
	var ok bool
	switch {
	case w.inForm(p.verb, gerund):
		ok = opens || w.is(previous, trying|starting|person) || w.among(previous, "by", "after", "despite", "involved", "required", "included") ||
			w.among(previous, "with", "via", "through", "at") && w.any(previous-4, previous, trying|finite) || w.is(previous, be) && (w.isActor(w.before(previous)) || w.is(previous-1, vague))
		// In "the job ran, deleting the rows", nobody set out to delete them.
		ok = ok && (previous >= 0 || p.verb == 0 || p.remedy && !w.any(0, p.verb, mishap) || w[p.verb-1].label)
	case w.among(previous, "to"):
		ok = w.inForm(p.verb, plain) && w.leadsToDeed(previous)
	case w.inForm(p.verb, past):
		ok = w.isActor(previous) || opens && (previous < 0 || last != nil || w.any(0, previous, person) || w.endsIn(0, "ed") || w.is(0, finite))
	case w.inForm(p.verb, plain):
		ok = w.is(previous, person) || opens && w.isImperative(*p, previous, last)
	default:
		ok = w.isActor(previous) && !w.pauseAfter(p.after-1) && !w.is(p.after, preposition) || w.is(previous, conjunction) && opens && last != nil
	}
	if !ok {
		return false
	}
	p.from, p.to = p.after, w.nounEnd(p.after)
	p.end = w.tail(p.to)
	return !w.is(p.end, modal) || w.pauseAfter(p.end-1)
}

// isImperative tells "Restart the pod" from "Restart completed" and "Scale test".
func (w words) isImperative(p phrase, previous int, last *Deed) bool {
	if previous >= 0 {
		return last != nil && last.End >= previous && (w.inForm(last.Position, plain) && p.remedy || w.is(p.after, determiner))
	}
	end := w.nounEnd(p.after)
	verbFollows := !w.pauseAfter(end-1) && (w.is(end, be|auxiliary) || w.is(end, finite) || w.inForm(end, past))
	return !verbFollows && !w.among(p.after, "of") && !w[p.verb].pause && (p.remedy || w.is(p.after, determiner))
}

// leadsToDeed reports whether the "to" at i introduces something done rather than an aim.
func (w words) leadsToDeed(i int) bool {
	previous := w.before(i)
	return w.is(previous, trying) || w.among(previous, "had", "decided", "decides", "decide", "decision", "managed", "proceeded", "opted", "chose", "forced") ||
		w.among(previous, "made") && w.mentions(previous-2, previous, "decision") ||
		w.is(previous, be) && w.mentions(0, previous, "fix", "solution", "workaround", "mitigation", "resolution", "remedy", "way", "step") ||
		w.is(i+1, remedy) && w.mentions(i-4, i, "fix", "hotfix", "patch", "script", "mitigation", "change") && !w.any(0, i, mishap) ||
		w.mentions(max(i-5, w.clauseStart(i)), i, "used", "intervention")
}

// isActor reports whether the word at i can be who acted: a person, or what looks like a name.
func (w words) isActor(i int) bool {
	if !w.has(i) || w.is(i, person) {
		return w.has(i)
	}
	start := w.clauseStart(i)
	return w[i].class == 0 && !w.endsIn(i, "s") && (start == i || start == i-1 && w[start].class == 0 && w.capitalised(i))
}

// noun reads "a rollback of the release" and "database failover".
func (w words) noun(p *phrase) bool {
	isNoun := w.is(p.verb, nominal) || w.among(p.verb, "roll") && p.after > p.verb+1
	if !isNoun || w.among(w.before(p.verb), "to") || w.then(p.after-1, "loop", "loops", "policy", "plan", "procedure", "process", "script", "count", "logic") {
		return false
	}
	if w.then(p.after-1, "of") {
		p.from, p.to = p.after+1, w.nounEnd(p.after+1)
		p.end = w.tail(p.to)
		return true
	}
	if !w.pauseAfter(p.after-1) && !w.is(p.after, preposition|conjunction|be|auxiliary|finite|adverb|starting|trying) && !w.inForm(p.after, past) {
		return false
	}
	p.from, p.to = p.verb, p.verb
	if !w.pauseAfter(p.verb - 1) {
		p.from, p.to = w.nounBefore(p.verb - 1)
	}
	p.end = w.tail(p.after)
	return !w.mentions(p.from, p.to, "automatic", "automated", "scheduled", "regular", "daily", "planned", "unexpected", "unscheduled")
}

func (w words) deed(p phrase, last *Deed) (Deed, bool) {
	object, ok := w.object(p, last)
	start := w.clauseStart(min(p.verb, p.from))
	end := p.end
	for !w.pauseAfter(end-1) && !w.is(end, conjunction) {
		end++
	}
	d := Deed{
		Verb: p.name, Object: object, Position: p.verb, End: p.end, Offset: w[p.verb].offset, Remedy: p.remedy,
		Past:   w.inForm(p.verb, past),
		Tried:  w.any(max(start, p.verb-4), p.verb, trying) || w.is(p.after, trying),
		Answer: w.answers(p),
		Mishap: w.any(start, end+2, mishap) && !w.any(p.from, p.to, mishap) && !w.among(end, "that") || w.mentions(start, p.verb, "accidental", "unintended", "routine") ||
			w.mentions(start-1, p.verb, "due", "because"),
		Means: w.mentions(start-1, p.verb, "by", "after", "once", "when", "following", "despite", "via", "with", "through", "until"),
	}
	d.Deliberate = d.Answer || d.Tried || w.any(start, p.verb, person) || w.mentions(start, end, "manually", "manual", "forcefully", "temporarily", "emergency")
	d.Thwarted = d.Tried && w.mentions(end, end+1, "but", "however")
	if last != nil && w.among(start-1, "and", "then") && start-last.End < 4 {
		d.Means, d.Answer = d.Means || last.Means, d.Answer || last.Answer
		d.Deliberate, d.Mishap = d.Deliberate || last.Deliberate, d.Mishap || last.Mishap
	}
	return d, ok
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
