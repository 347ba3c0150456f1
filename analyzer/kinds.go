package analyzer

import (
	"cmp"
	"slices"

	"dejavu/incident"
)

// SameKind reports whether two alerts that are firing together are the same trouble.
// It asks more than recall does, since a verdict on the wrong incident is worse than none.
func SameKind(memory Memory, a, b incident.Alert) bool {
	c := newCorpus(memory, nil)
	first, second := c.wordingOf(a), c.wordingOf(b)
	if first.Signature == second.Signature {
		return true
	}
	if first.elsewhereThan(second) && second.elsewhereThan(first) && (!first.named || !second.named) {
		return false
	}
	if alike := compare(first, second); alike.same() && alike.score >= sure && (!first.named || !second.named) {
		return true
	}
	surely := func(w *wording) []incident.Signature {
		signatures := []incident.Signature{w.Signature}
		for _, match := range c.recall(w).matches() {
			if match.score >= sure {
				signatures = append(signatures, match.Signature)
			}
		}
		return signatures
	}
	ours := surely(first)
	return slices.ContainsFunc(surely(second), func(s incident.Signature) bool { return slices.Contains(ours, s) })
}

// elsewhereThan reports whether the wording names a place that another does not.
func (w *wording) elsewhereThan(other *wording) bool {
	return slices.ContainsFunc(w.terms, func(t term) bool { return t.place && other.find(t.text) == nil })
}

// A Kind is the incidents that are the same trouble.
type Kind struct {
	// Signature and Title are those of its chief profile: the one with an alert name, or else the largest.
	Signature incident.Signature
	Title     string
	// Count is the number of its incidents.
	Count int
	// Profiles holds the signature of each of its profiles; see [incident.Alert.Profile].
	Profiles []incident.Signature
}

// kindSearches bounds the work of [Kinds], in which a search costs more the more profiles there are.
// Past it, each profile is a kind of its own.
func kindSearches(profiles int) int { return min(1500, max(250, 5_000_000/profiles)) }

// Kinds sorts all of a memory's profiles into kinds, the most frequent first.
func Kinds(memory Memory) []Kind {
	type head struct {
		id    incident.ProfileID
		named bool
		Kind
	}
	c := newCorpus(memory, nil)
	var heads []head
	for id, length := range c.census.Lengths {
		if length > 0 {
			profile := memory.Profile(incident.ProfileID(id))
			named := slices.ContainsFunc(profile.Terms, func(t incident.Term) bool { return t.Count[incident.InName] > 0 })
			heads = append(heads, head{incident.ProfileID(id), named, Kind{Signature: profile.Signature, Title: profile.Title, Count: profile.Size - profile.Duplicates}})
		}
	}
	mostFirst := func(a, b Kind) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), incident.Key(a.Signature).Compare(incident.Key(b.Signature)))
	}
	slices.SortFunc(heads, func(a, b head) int { return cmp.Or(trueFirst(a.named, b.named), mostFirst(a.Kind, b.Kind)) })

	var kinds []Kind
	taken := map[incident.Signature]bool{}
	for _, h := range heads {
		if taken[h.Signature] {
			continue
		}
		taken[h.Signature], h.Profiles = true, []incident.Signature{h.Signature}
		if len(kinds) < kindSearches(len(heads)) {
			for _, match := range c.recall(c.wording(h.id)).matches() {
				if !taken[match.Signature] {
					taken[match.Signature], h.Profiles, h.Count = true, append(h.Profiles, match.Signature), h.Count+match.count()
				}
			}
		}
		kinds = append(kinds, h.Kind)
	}
	slices.SortFunc(kinds, mostFirst)
	return kinds
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
