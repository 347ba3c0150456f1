package oncall

import (
	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// relevantFacts returns the facts that belong beside some advice, three at most.
func (d *Desk) relevantFacts(r *memory.Reader, advice analyzer.Advice) []incident.Fact {
	var relevant []incident.Fact
	for _, fact := range r.Facts() {
		if fact.Status == incident.Live && fact.Service != "" && incident.ServiceKey(fact.Service) == advice.Alert.Subject() {
			relevant = append(relevant, fact)
		}
	}
	return relevant[:min(len(relevant), 3)]
}
