package analyzer

import (
	"cmp"
	"slices"
)

// explain lays out the arithmetic.
func explain(found *recollection, past *history, r *record) *Explanation {
	const most = 12
	e := &Explanation{Threshold: threshold, Terms: []Weight{}, Candidates: []Candidate{}, Incidents: []Weight{}, Actions: []Weight{}}
	query := found.query
	for _, text := range query.weightiest(func(*term) bool { return true }) {
		t := query.find(text)
		e.Terms = append(e.Terms, Weight{spell([]string{text}, query.text), round(t.weight * float64(t.share[wholeFace]) / query.mass[wholeFace])})
	}
	shown := map[bool]int{}
	for _, c := range found.candidates {
		if shown[c.ruling.matched()]++; shown[c.ruling.matched()] <= most/2 {
			e.Candidates = append(e.Candidates, Candidate{c.Title, c.count(), round(c.score), c.ruling.matched(), found.reason(c)})
		}
	}
	for _, c := range past.cases {
		if len(c.Verdicts) > 0 {
			e.Incidents = append(e.Incidents, Weight{c.ID, round(c.weight / r.total)})
		}
	}
	slices.SortStableFunc(e.Incidents, func(a, b Weight) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, t := range r.tallies {
		action, _ := t.wording()
		e.Actions = append(e.Actions, Weight{action, round(t.fixed / r.total)})
	}
	e.Terms, e.Incidents, e.Actions = e.Terms[:min(len(e.Terms), most)], e.Incidents[:min(len(e.Incidents), most)], e.Actions[:min(len(e.Actions), most)]
	return e
}
