package incident

import "dejavu/incident/internal/words"

// ActionKey returns a text that is equal for all wordings of one action.
// Tense, articles, word order, common synonyms and volatile names do not count;
// opposites and different targets do. Keys may change between releases: compare them, never store them.
func ActionKey(wording string) string { return words.Action(wording) }

// Actions tells actions apart as [ActionKey] does, then as people overruled it.
// It is not safe for concurrent use.
type Actions struct {
	keys   map[string]string // wording to ActionKey, as computed so far
	apart  map[string]bool   // literal wordings that were split off
	merged map[string]string // key to the key that it joined
}

// NewActions applies the rules, oldest first.
func NewActions(rules []ActionRule) *Actions {
	a := &Actions{keys: map[string]string{}, apart: map[string]bool{}, merged: map[string]string{}}
	for _, rule := range rules {
		own := a.ownKey(rule.Action)
		_, joined := a.merged[own]
		switch {
		case rule.Into != "":
			if from, into := a.Key(rule.Action), a.Key(rule.Into); from != into {
				a.merged[from] = into
			}
		case joined:
			delete(a.merged, own)
		default:
			a.apart[words.Literal(rule.Action)] = true
		}
	}
	return a
}

// Key returns a text that is equal for all wordings of one action.
func (a *Actions) Key(wording string) string {
	key := a.ownKey(wording)
	for next, ok := a.merged[key]; ok; next, ok = a.merged[key] {
		key = next
	}
	return key
}

// Same reports whether two wordings are one action.
func (a *Actions) Same(x, y string) bool { return x == y || a.Key(x) == a.Key(y) }

// ownKey returns a wording's key before any merge.
func (a *Actions) ownKey(wording string) string {
	if len(a.apart) > 0 && a.apart[words.Literal(wording)] {
		return "=" + words.Literal(wording)
	}
	key, ok := a.keys[wording]
	if !ok {
		key = ActionKey(wording)
		a.keys[wording] = key
	}
	return key
}

// Outcomes returns the verdicts that count among an incident's tries: each
// action's last, in the order of first tries. Harm done by an earlier try is kept.
func (a *Actions) Outcomes(tries []Verdict) []Verdict {
	if !a.repeats(tries) {
		return tries
	}
	last := make([]Verdict, 0, len(tries))
next:
	for _, try := range tries {
		for i, earlier := range last {
			if a.Same(earlier.Action, try.Action) {
				try.Worse = try.Worse || earlier.Worse
				last[i] = try
				continue next
			}
		}
		last = append(last, try)
	}
	return last
}

// repeats reports whether any action was tried twice.
func (a *Actions) repeats(tries []Verdict) bool {
	for i := range tries {
		for j := range i {
			if a.Same(tries[i].Action, tries[j].Action) {
				return true
			}
		}
	}
	return false
}
