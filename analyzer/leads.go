package analyzer

import (
	"cmp"
	"slices"
	"strings"
)

const maxLeads = 4

// leads returns the proposals of the matches that the record says nothing about:
// those said to have worked first, and of those the most often said.
func (r *record) leads(past *history) []Lead {
	type mentioned struct {
		Lead
		weight float64
	}
	if !slices.ContainsFunc(past.cases, func(c *pastCase) bool { return len(c.Leads) > 0 }) {
		return []Lead{}
	}
	var spokenFor []string
	for _, t := range r.tallies {
		action, _ := t.wording()
		spokenFor = append(spokenFor, t.key, r.actions.Key(gist(action)))
	}
	for _, verdict := range r.today.tried {
		spokenFor = append(spokenFor, r.actions.Key(gist(verdict.Action)))
	}
	var all []*mentioned
	byKey := map[string]*mentioned{}
	for _, c := range past.cases {
		for i, proposal := range c.Leads {
			key := r.actions.Key(gist(proposal.Action))
			if slices.Contains(spokenFor, key) {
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

// gist returns an action without a closing "to the ALB" or "on the second node",
// if three words come before that. Prose says one thing in many such ways.
func gist(action string) string {
	words := strings.Fields(action)
	for i := 3; i < len(words); i++ {
		if slices.Contains([]string{"to", "on", "in", "for", "by"}, words[i]) && !slices.Contains(words, "from") {
			return strings.Join(words[:i], " ")
		}
	}
	return action
}
