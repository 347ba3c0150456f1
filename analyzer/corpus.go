package analyzer

import (
	"cmp"
	"math"
	"slices"

	"dejavu/incident"
)

// A corpus is a memory as one question sees it: without the incident that is
// being handled, and with what has been read so far at hand.
type corpus struct {
	memory      Memory
	census      incident.Census
	corrections incident.Corrections
	services    serviceNames
	weights     map[string]float64
	wordings    map[incident.ProfileID]*wording
	// scores is room for a search to work in, by profile id.
	scores []float32

	// own is the key of the incident being handled. If memory counts it, ownID is
	// its profile, others is that profile without it, and ownTerms are the terms that only it gave.
	own      incident.Key
	ownID    incident.ProfileID
	others   *incident.Profile
	ownTerms []string
}

func newCorpus(memory Memory, current *incident.Incident) *corpus {
	c := &corpus{
		memory: memory, census: memory.Census(), corrections: memory.Corrections(), services: memory.Services(),
		weights: make(map[string]float64, 256), wordings: map[incident.ProfileID]*wording{},
	}
	if current != nil {
		c.own = current.Key
		if !current.Unattended {
			c.leaveOut(current.Profile())
		}
	}
	return c
}

func (c *corpus) leaveOut(own incident.Profile) {
	id, ok := c.memory.ProfileID(own.Signature)
	if !ok {
		return
	}
	others := c.memory.Profile(id).Minus(own)
	c.ownID, c.others = id, &others
	if others.Size == 0 {
		c.census.Profiles--
	}
	for _, term := range own.Terms {
		shared := slices.ContainsFunc(others.Terms, func(t incident.Term) bool { return t.Text == term.Text && t.Place() >= incident.Detail })
		if term.Place() >= incident.Detail && !shared {
			c.ownTerms = append(c.ownTerms, term.Text)
		}
	}
}

func (c *corpus) spread(term string) int {
	if slices.Contains(c.ownTerms, term) {
		return c.memory.Spread(term) - 1
	}
	return c.memory.Spread(term)
}

// weight returns how much a term tells: more, the fewer profiles have it. The
// profiles imagined beside the real ones keep a bank of three from calling its every word common.
func (c *corpus) weight(term string) float64 {
	weight, ok := c.weights[term]
	if !ok {
		const imagined = 100
		rarity := math.Log(float64(c.census.Profiles+imagined) / float64(c.spread(term)+1))
		if weight = rarity * math.Sqrt(rarity); isBland(term) {
			weight *= 0.4
		}
		c.weights[term] = weight
	}
	return weight
}

// isBland reports whether a stem is common in alerts everywhere, however rare in a young bank.
func isBland(stem string) bool {
	switch stem {
	case "high", "error", "fail", "issu", "problem", "incid", "servic", "instanc", "rate", "number", "count",
		"last", "past", "minut", "second", "hour", "valu", "threshold", "abov", "over", "more", "too", "mani",
		"indic", "detect", "report", "investig", "check", "like", "usual", "mean", "caus", "due", "see",
		"greater", "less", "exceed", "percent", "reach", "use", "note", "one", "occur":
		return true
	}
	return false
}

// wording returns a profile ready for comparing, or nil if it holds only the incident being handled.
func (c *corpus) wording(id incident.ProfileID) *wording {
	w, ok := c.wordings[id]
	if ok {
		return w
	}
	switch {
	case c.others == nil || id != c.ownID:
		w = c.newWording(c.memory.Profile(id))
	case c.others.Size > 0:
		w = c.newWording(*c.others)
	}
	c.wordings[id] = w
	return w
}

func (c *corpus) bySignature(signature incident.Signature) *wording {
	if id, ok := c.memory.ProfileID(signature); ok {
		return c.wording(id)
	}
	return nil
}

func (c *corpus) wordingOf(alert incident.Alert) *wording {
	w := c.newWording(alert.Profile())
	w.text, w.service = w.text+"\n"+alert.Description, cmp.Or(alert.Subject(), w.service)
	const fewWords = 3
	w.phrase = !w.named && alert.Description == "" && count(w.terms, func(t term) bool { return t.weight > 0 && !t.place }) <= fewWords
	return w
}

func (c *corpus) actions() *incident.Actions { return incident.NewActions(c.corrections.Actions) }

// precedents is Memory.Precedents without the incident being handled or its duplicates.
func (c *corpus) precedents(profiles []incident.Signature, shelf incident.Shelf, limit int) []*incident.Precedent {
	if c.own.IsZero() {
		return c.memory.Precedents(profiles, shelf, limit)
	}
	found := slices.DeleteFunc(c.memory.Precedents(profiles, shelf, limit+1), func(p *incident.Precedent) bool {
		return p.Key == c.own || p.DuplicateOf == c.own
	})
	return found[:min(len(found), limit)]
}
