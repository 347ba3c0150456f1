package analyzer

import (
	"cmp"
	"slices"
)

const maxLeads = 4

// leads returns the proposals of the matches that the record says nothing about:
// those said to have worked first, and of those the most often said.
func (r *record) leads(past *history) []Lead {
	type mentioned struct {
		Lead
		weight float64
	}
	var all []*mentioned
	byKey := map[string]*mentioned{}
	for _, c := range past.cases {
		for i, proposal := range c.Leads {
			key := r.actions.Key(proposal.Action)
			if r.triedToday(proposal.Action) || slices.ContainsFunc(r.tallies, func(t *tally) bool { return t.key == key }) {
				continue
			}
			lead := Lead{Action: proposal.Action, Worked: proposal.Worked, Quote: proposal.Quote, Incident: c.ID, From: c.Key}
			if byKey[key] == nil {
				byKey[key] = &mentioned{Lead: lead}
				all = append(all, byKey[key])
			}
			byKey[key].weight += c.score() / float64(1+i) // an incident's proposals come best first
		}
	}
	slices.SortStableFunc(all, func(a, b *mentioned) int {
		return cmp.Or(trueFirst(a.Worked, b.Worked), cmp.Compare(b.weight, a.weight))
	})
	leads, shown := []Lead{}, map[bool]int{}
	for _, lead := range all {
		if shown[lead.Worked]++; lead.Worked && shown[true] <= maxLeads || !lead.Worked && shown[false] <= maxLeads/2 {
			leads = append(leads, lead.Lead)
		}
	}
	return leads
}
