package replay

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"dejavu/incident"
)

// A Window is a memory that holds only what was put into it. It serves
// [analyzer.Memory] exactly as a bank with the same incidents does. The zero value is empty.
type Window struct {
	census   incident.Census
	ids      map[incident.Signature]incident.ProfileID
	profiles []incident.Profile
	// shelves holds each profile's precedents, oldest first.
	shelves  [][incident.Harmful + 1][]*incident.Precedent
	postings map[string][]incident.Posting
	spreads  map[string]int
	services map[string]bool
	held     map[incident.Key]held
	links    map[incident.Key][]incident.Link
	rules    []incident.ActionRule
}

type held struct {
	profile   incident.Profile
	precedent *incident.Precedent
}

// Put adds an incident, or replaces the earlier revision of it. One without a key goes by its import key.
func (w *Window) Put(in incident.Incident) {
	if w.ids == nil {
		w.ids, w.postings = map[incident.Signature]incident.ProfileID{}, map[string][]incident.Posting{}
		w.spreads, w.services = map[string]int{}, map[string]bool{}
		w.held, w.links = map[incident.Key]held{}, map[incident.Key][]incident.Link{}
	}
	in.Key = in.ImportKey()
	if old, ok := w.held[in.Key]; ok {
		w.change(old, false)
		delete(w.held, in.Key)
		delete(w.links, in.Key)
	}
	if in.Unattended {
		return
	}
	precedent := in.Precedent()
	now := held{in.Profile(), &precedent}
	precedent.Profile = now.profile.Signature
	w.held[in.Key] = now
	w.change(now, true)
	if len(in.Links) > 0 {
		w.links[in.Key] = in.Links
	}
}

// Rule adds a merge or split of actions.
func (w *Window) Rule(rule incident.ActionRule) { w.rules = append(w.rules, rule) }

func (w *Window) change(h held, add bool) {
	id, ok := w.ids[h.profile.Signature]
	if !ok {
		id = incident.ProfileID(len(w.profiles))
		w.ids[h.profile.Signature] = id
		w.profiles, w.census.Lengths = append(w.profiles, incident.Profile{}), append(w.census.Lengths, 0)
		w.shelves = append(w.shelves, [incident.Harmful + 1][]*incident.Precedent{})
	}
	for _, shelf := range h.precedent.Shelves() {
		list := &w.shelves[id][shelf]
		at, _ := slices.BinarySearchFunc(*list, h.precedent, func(a, b *incident.Precedent) int { return incident.NewestFirst(b, a) })
		if add {
			*list = slices.Insert(*list, at, h.precedent)
		} else {
			*list = slices.Delete(*list, at, at+1)
		}
	}

	old := w.profiles[id]
	now := old.Plus(h.profile)
	if !add {
		now = old.Minus(h.profile)
	}
	if now.Size > 0 {
		signature := []incident.Signature{now.Signature}
		newest := slices.MinFunc(append(w.Precedents(signature, incident.Judged, 1), w.Precedents(signature, incident.Unjudged, 1)...), incident.NewestFirst)
		now.Title, now.LastSeen = newest.Title, newest.OpenedAt
	}
	w.profiles[id], w.census.Lengths[id] = now, now.Length()
	w.census.Incidents += now.Size - old.Size
	w.census.Profiles += min(1, now.Size) - min(1, old.Size)
	for move := range old.Moves(now) {
		w.repost(id, move)
	}
}

func (w *Window) repost(id incident.ProfileID, move incident.Move) {
	postings := w.postings[move.Term]
	at, found := slices.BinarySearchFunc(postings, id, func(p incident.Posting, id incident.ProfileID) int { return int(p.Profile) - int(id) })
	if found {
		postings = slices.Delete(postings, at, at+1)
	}
	if move.To != incident.Unindexed {
		postings = slices.Insert(postings, at, incident.Posting{Profile: id, Place: move.To})
	}
	w.postings[move.Term] = postings
	w.spreads[move.Term] += move.Spread()
	if service, ok := strings.CutPrefix(move.Term, incident.ServiceTag); ok {
		if w.services[service] = true; len(postings) == 0 {
			delete(w.services, service)
		}
	}
}

// Census returns the size of the window.
func (w *Window) Census() incident.Census { return w.census }

// Postings yields the profiles that have a term.
func (w *Window) Postings(term string) iter.Seq[incident.Posting] {
	return slices.Values(w.postings[term])
}

// Spread returns how many profiles have a term in their alerts.
func (w *Window) Spread(term string) int { return w.spreads[term] }

// Services returns the services on which anything has fired, sorted.
func (w *Window) Services() []string { return slices.Sorted(maps.Keys(w.services)) }

// Profile returns the profile with an id that a posting gave.
func (w *Window) Profile(id incident.ProfileID) incident.Profile { return w.profiles[id] }

// ProfileID returns the id of the profile with a signature, if there is one.
func (w *Window) ProfileID(signature incident.Signature) (incident.ProfileID, bool) {
	id, ok := w.ids[signature]
	return id, ok && w.profiles[id].Size > 0
}

// Precedents returns the newest precedents on one shelf of some profiles, up to limit, newest first.
func (w *Window) Precedents(signatures []incident.Signature, shelf incident.Shelf, limit int) []*incident.Precedent {
	var found []*incident.Precedent
	for _, signature := range signatures {
		if id, ok := w.ids[signature]; ok {
			list := w.shelves[id][shelf]
			found = append(found, list[max(0, len(list)-limit):]...)
		}
	}
	slices.SortFunc(found, incident.NewestFirst)
	return found[:min(len(found), limit)]
}

// Corrections returns the links between the window's incidents, and its rules.
func (w *Window) Corrections() incident.Corrections {
	type placed struct {
		from incident.Key
		incident.Link
	}
	var links []placed
	for _, from := range slices.SortedFunc(maps.Keys(w.links), incident.Key.Compare) {
		for _, link := range w.links[from] {
			links = append(links, placed{from, link})
		}
	}
	slices.SortStableFunc(links, func(a, b placed) int { return a.At.Compare(b.At) })
	corrections := incident.Corrections{Actions: w.rules}
	for _, link := range links {
		if to, ok := w.held[link.To]; ok {
			corrections.Links = append(corrections.Links, incident.KindLink{
				A: w.held[link.from].profile.Signature, B: to.profile.Signature, Same: link.Relation != incident.DifferentKind,
			})
		}
	}
	return corrections
}
