package english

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
			p.name, p.after, p.remedy = p.name+" and "+second.name, second.after, p.remedy || second.remedy || p.name == "stop"
		}
	}
	return p, true
}

func (w words) oneVerb(i int) (phrase, bool) {
	p := phrase{verb: i, after: i + 1, name: w[i].base, remedy: w.is(i, remedy)}
	if p.name == "" {
		// After "fixed by", any verb is an action.
		by := w.before(i)
		if !w.endsIn(i, "ing") || !w.among(by, "by") || !w.mentions(by-7, by, "fixed", "resolved", "mitigated", "solved", "restored") {
			return p, false
		}
		p.name = baseOfGerund(w[i].lower)
		return p, true
	}
	if p.name == "force" && w.inForm(i+1, plain|past|gerund) {
		return p, false
	}
	p.remedy = p.remedy || p.name == "start" && w.mentions(i+1, i+5, "back", "again")
	particles, needed := particlesOf(p.name)
	at := i + 1
	for needed && at < i+5 && !w.pauseAfter(at) && !w.is(at, preposition|conjunction) && (p.name != "fail" || w.is(i+1, determiner)) && p.name != "back" {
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
