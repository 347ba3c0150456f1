package english

import "strings"

// passive reads "the node was drained" and the logbook's "node drained".
func (w words) passive(p *phrase) bool {
	if !w.inForm(p.verb, past) {
		return false
	}
	last, linked := w.before(p.verb), false
	for w.is(last, be|auxiliary|trying) || w.among(last, "to") && w.is(last+1, be) || linked && w.among(last, "all", "both") {
		if w.among(last, "to") && !w.is(last-1, trying) && !w.among(last-1, "had", "needed") {
			return false
		}
		if w.among(last, "being") && !w.is(w.before(last), be) {
			return false
		}
		linked = linked || w.is(last, be)
		last = w.before(last)
	}
	objectFollows := !w.pauseAfter(p.after-1) && !w.is(p.after, preposition|conjunction|adverb)
	if last < 0 || w.is(last, preposition) || !linked && (objectFollows || w.is(last, person|conjunction) || !w.isHeadline(p, last)) {
		return false
	}
	// Things start, stop and drop by themselves.
	if !linked && !w.among(p.verb-1, "manually") && (w.among(p.verb, "started", "stopped", "dropped", "ran", "changed", "triggered", "resumed", "released") ||
		w.among(p.verb, "increased", "decreased", "doubled", "reduced", "cleared") && !w.mentions(last-1, last+1, "limit", "limits", "size", "timeout", "quota", "capacity", "cache", "lock", "replicas", "pool")) {
		return false
	}
	if w.among(last, "which") && linked {
		p.from, p.to = w.nounBefore(last - 1)
	} else {
		p.from, p.to = w.subject(last)
	}
	p.end = w.tail(p.after)
	return p.from < p.to && !w.any(p.from, p.to, person) && !w.isObserved(p.from)
}

// isHeadline tells "node drained by hand" from "the node drained on Monday is gone".
func (w words) isHeadline(p *phrase, last int) bool {
	start := w.clauseStart(last)
	return last-start < maxNoun && !w.any(start, last+1, be|auxiliary|finite) && !w.among(p.verb-1, "previously", "newly", "recently") &&
		!w.any(p.after, w.clauseEnd(p.after), be|auxiliary|modal)
}

// isObserved reports whether word i lies within what somebody found or was told.
func (w words) isObserved(i int) bool {
	start := w.clauseStart(i)
	if w.among(start-1, "that") {
		start = w.clauseStart(start - 1)
	}
	return w.any(start, i, seeing) || w.mentions(start, i, "confirmed") && i > start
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
	case w.endsIn(p.verb, "ing"):
		ok = w.isUnderWay(*p, previous, last)
	case w.among(previous, "to"):
		ok = w.inForm(p.verb, plain) && w.leadsToDeed(previous)
	case w.inForm(p.verb, past):
		ok = w.is(previous, person) || w.isActor(previous) && !w.is(p.after, preposition) ||
			opens && (previous < 0 && (p.remedy || !w.any(0, p.verb, conjunction)) || last != nil || w.any(0, previous, person) || w.endsIn(0, "ed") || w.is(0, finite))
	case w.inForm(p.verb, plain):
		ok = w.is(previous, person) || opens && w.isImperative(*p, previous, last)
	default:
		ok = w.isActor(previous) && !w.pauseAfter(p.after-1) && (p.remedy || w.is(p.after, determiner) || w.is(previous, person) || w.capitalised(previous) && !w.endsIn(p.after, "ed")) || w.is(previous, conjunction) && opens && last != nil
	}
	if !ok {
		return false
	}
	p.from, p.to = p.after, w.nounEnd(p.after)
	p.end = w.tail(p.to)
	// In "suspended accounts are back" the verb is an adjective.
	isAdjective := previous < 0 && w.inForm(p.verb, past) && w.is(p.end, be|auxiliary)
	return !w.is(p.end, modal) && !isAdjective || w.pauseAfter(p.end-1)
}

// isUnderWay reports whether a verb in -ing, after the word at previous, is something that somebody did.
func (w words) isUnderWay(p phrase, previous int, last *Deed) bool {
	switch {
	case previous < 0:
		// In "the job ran, changing the rows", nobody set out to change them.
		return p.verb == 0 || w[p.verb-1].label || p.remedy && !w.any(0, p.verb, mishap) || last != nil && w.inForm(last.Position, gerund)
	case w.among(previous, "and"):
		return last != nil
	case w.among(previous, "with", "via", "through", "at"):
		return w.any(previous-4, previous, trying|finite)
	case w.is(previous, be) && !w.is(previous, person):
		return w.isActor(w.before(previous)) || w.among(previous-1, "fix", "solution", "workaround", "mitigation")
	}
	return w.among(previous, "then", "so", "but", "neither", "nor", "by", "after", "despite", "involved", "required", "included") ||
		w.is(previous, starting|person) || w.isEasy(previous) || w.isTry(previous, p.remedy)
}

// isImperative tells "Restart the pod" from "Restart completed" and "Scale test".
func (w words) isImperative(p phrase, previous int, last *Deed) bool {
	if previous >= 0 {
		return last != nil && last.End >= previous && (w.inForm(last.Position, plain) && p.remedy || w.is(p.after, determiner))
	}
	end := w.nounEnd(p.after)
	verbFollows := !w.pauseAfter(end-1) && (w.is(end, be|auxiliary) || w.is(end, finite|trying) || w.inForm(end, past))
	return !verbFollows && !w.among(p.after, "of") && !w[p.verb].pause && (p.remedy || w.is(p.after, determiner) || p.verb == 1 && w[0].label)
}

// isTry reports whether word i tells of a responder's attempt rather than a user's.
func (w words) isTry(i int, isRemedy bool) bool {
	if !w.is(i, trying) || w.among(i-1, "to") {
		return false
	}
	subject := w.before(i)
	for w.is(subject, be|auxiliary) && !w.is(subject, person) {
		subject = w.before(subject)
	}
	return subject < 0 && !w.among(i, "attempts") || w.is(subject, person) || isRemedy && !w.endsIn(subject, "s")
}

// leadsToDeed reports whether the "to" at i introduces something done rather than an aim.
func (w words) leadsToDeed(i int) bool {
	previous := w.before(i)
	if w.mentions(w.clauseStart(i), i, "attacker", "attackers", "customers", "users") && !w.any(w.clauseStart(i), i, person) {
		return false
	}
	return w.isTry(previous, w.is(i+1, remedy)) || w.among(previous, "had", "decided", "decides", "decide", "decision", "managed", "proceeded", "opted", "chose", "forced") ||
		w.among(previous, "made") && w.mentions(previous-2, previous, "decision") ||
		w.is(previous, be) && w.mentions(0, previous, "fix", "solution", "workaround", "mitigation", "resolution", "remedy", "way", "step") ||
		w.is(i+1, remedy) && w.mentions(i-3, i, "fix", "hotfix", "patch", "script", "change") && !w.any(0, i, mishap) ||
		w.mentions(max(i-5, w.clauseStart(i)), i, "used", "intervention")
}

// isActor reports whether the word at i can be who acted: a person, or what looks like a name.
func (w words) isActor(i int) bool {
	if !w.has(i) || w.is(i, person) {
		return w.has(i)
	}
	start := w.clauseStart(i)
	return w[i].class == 0 && !w.endsIn(i, "s") && !w.endsIn(i, "ed") && (start == i || start == i-1 && w[start].class == 0 && (w.capitalised(i) || strings.Contains(w[start].text, ":")))
}

// noun reads "a rollback of the release" and "database failover".
func (w words) noun(p *phrase) bool {
	isNoun := w.is(p.verb, nominal) || w.among(p.verb, "roll") && p.after > p.verb+1
	if !isNoun || w.among(w.before(p.verb), "to") || w.mentions(p.verb-3, p.verb, "previous", "earlier") || w.then(p.after-1, "loop", "loops", "policy", "plan", "procedure", "process", "script", "count", "logic") {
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
	return !w.isObserved(p.from) && !w.mentions(p.from, p.to, "automatic", "automated", "scheduled", "regular", "daily", "planned", "unexpected", "unscheduled")
}
