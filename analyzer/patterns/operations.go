package patterns

import (
	"cmp"
	"slices"
	"time"

	"dejavu/incident"
)

// Operations is what a shift hands over. Its lists hold five items at most and are never nil.
type Operations struct {
	// Lately holds the incidents that opened or were resolved since the given time.
	Lately Listing `json:"lately"`
	// Recurring puts the kinds that came back lately first, then the commonest of the last year, then the dearest.
	Recurring []Recurrence `json:"recurring"`
	// Services holds those with the most incidents. Where most incidents name none, TitleWords says what their titles name.
	Services   []Hotspot `json:"services"`
	TitleWords []Hotspot `json:"title_words"`
	// Stale holds the fixes that have stopped working, and Failing those that hardly ever did.
	Stale   []Fix `json:"stale"`
	Failing []Fix `json:"failing"`
	// WantVerdict holds the incidents of which nobody has said what ended them.
	WantVerdict Listing `json:"want_verdict"`
}

// A Listing counts some incidents and names the newest.
type Listing struct {
	Count  int       `json:"count"`
	Newest []Mention `json:"newest"`
}

// A Mention is an incident in one line.
type Mention struct {
	ID       string          `json:"id"`
	Title    string          `json:"title"`
	Service  string          `json:"service,omitempty"`
	Status   incident.Status `json:"status"`
	OpenedAt time.Time       `json:"opened_at,omitzero"`
	// FixedBy is the last action that worked.
	FixedBy string `json:"fixed_by,omitempty"`
}

// A Recurrence is a kind that happened more than once, and what it cost.
type Recurrence struct {
	Kind string `json:"kind"`
	// Service is set when all its incidents name the same.
	Service string `json:"service,omitempty"`
	Count   int    `json:"count"`
	// Lately is the part of Count that opened since the given time, and LastYear the part in the history's last year.
	Lately   int       `json:"lately"`
	LastYear int       `json:"last_year"`
	Last     time.Time `json:"last,omitzero"`
	// Timed counts those with a known time to resolve, of which the minutes are the sum and the median.
	Timed         int `json:"timed"`
	TotalMinutes  int `json:"total_minutes"`
	MedianMinutes int `json:"median_minutes"`
	Evidence
}

// Operations counts the whole history, and tells apart what happened since a time.
func (h *History) Operations(since time.Time) Operations {
	var lately, wanting []*incident.Incident
	for _, t := range h.troubles {
		if !t.OpenedAt.Before(since) || !t.ResolvedAt.Before(since) {
			lately = append(lately, t.Incident)
		}
		if t.WantsVerdict() {
			wanting = append(wanting, t.Incident)
		}
	}
	stale, failing := h.badFixes()
	return Operations{
		Lately: h.list(lately), Recurring: h.recurring(since), Stale: stale, Failing: failing,
		Services: h.services(), TitleWords: h.titleWords(), WantVerdict: h.list(append(wanting, h.unattended...)),
	}
}

func (h *History) list(incidents []*incident.Incident) Listing {
	slices.SortStableFunc(incidents, func(a, b *incident.Incident) int { return a.OpenedAt.Compare(b.OpenedAt) })
	listing := Listing{Count: len(incidents), Newest: []Mention{}}
	for _, in := range slices.Backward(last(incidents, maxItems)) {
		listing.Newest = append(listing.Newest, mention(in, h.zone))
	}
	return listing
}

func mention(in *incident.Incident, zone *time.Location) Mention {
	m := Mention{ID: in.ID, Title: in.Title, Service: in.Service, Status: cmp.Or(in.Status, incident.Resolved), OpenedAt: in.OpenedAt.In(zone)}
	for _, verdict := range in.Outcomes() {
		if verdict.Worked {
			m.FixedBy = verdict.Action
		}
	}
	return m
}

func (h *History) recurring(since time.Time) []Recurrence {
	var recurring []Recurrence
	for _, k := range h.kinds {
		if len(k.troubles) > 1 {
			recurring = append(recurring, h.recurrence(k, since))
		}
	}
	slices.SortStableFunc(recurring, func(a, b Recurrence) int {
		return cmp.Or(b.Lately-a.Lately, b.LastYear-a.LastYear, b.Count-a.Count, b.TotalMinutes-a.TotalMinutes, b.Last.Compare(a.Last))
	})
	return first(recurring, maxItems)
}

func (h *History) recurrence(k *kind, since time.Time) Recurrence {
	r := Recurrence{
		Kind: k.name, Service: soleService(k.troubles), Count: len(k.troubles),
		Last: k.troubles[len(k.troubles)-1].OpenedAt.In(h.zone), Evidence: cite(k.troubles),
	}
	var minutes []float64
	var total float64
	yearAgo := h.Span().Last.AddDate(-1, 0, 0)
	for _, t := range k.troubles {
		if !t.OpenedAt.Before(since) {
			r.Lately++
		}
		if t.OpenedAt.After(yearAgo) {
			r.LastYear++
		}
		if took := t.Duration().Minutes(); took > 0 {
			minutes, total = append(minutes, took), total+took
		}
	}
	if r.Timed = len(minutes); r.Timed > 0 {
		slices.Sort(minutes)
		r.TotalMinutes, r.MedianMinutes = int(total+0.5), int((minutes[(r.Timed-1)/2]+minutes[r.Timed/2])/2+0.5)
	}
	return r
}

func soleService(troubles []*trouble) string {
	service := troubles[0].Service
	if slices.ContainsFunc(troubles, func(t *trouble) bool { return t.Service != service }) {
		return ""
	}
	return service
}
