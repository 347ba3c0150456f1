package patterns

import (
	"fmt"
	"slices"

	"dejavu/incident"
)

const (
	// A pattern is strong when it is this sure, holds this often, and this many times more than expected.
	ruleChance, ruleShare, ruleLift = 0.01, 0.6, 2.0
	// maxFindings bounds the rules, and the merges, that are proposed from one history.
	maxFindings = 10
)

// Rules proposes a rule for each strong pattern. One that is true of all
// incidents would show with every alert, and is not proposed.
func (p Patterns) Rules() []incident.Finding {
	var findings []incident.Finding
	for _, found := range inTurns(p.all) {
		if len(found.When) > 0 && found.Chance <= ruleChance && share(found.Count, found.Of) >= ruleShare && found.Lift >= ruleLift {
			findings = append(findings, incident.Finding{
				Key: found.Key, Type: incident.RuleFinding, Text: found.Text, When: found.When, Evidence: found.Keys,
			})
		}
	}
	return first(findings, maxFindings)
}

// Archives proposes to archive each live fact that has sunk to the lowest confidence and is not pinned.
// The evidence is the incidents in which it was passed over.
func Archives(facts []incident.Fact) []incident.Finding {
	var findings []incident.Finding
	for _, fact := range facts {
		passedOver := where(fact.Steps, func(step incident.ConfidenceStep) bool { return !step.Used })
		if fact.Status != incident.Live || fact.Pinned || fact.Confidence > incident.MinConfidence || len(passedOver) == 0 {
			continue
		}
		finding := incident.Finding{
			Key: incident.KeyOf("archive", fact.Key.String()), Type: incident.ArchiveFinding, Fact: fact.Key,
			Text: fmt.Sprintf("%s was passed over in %d of %d incidents", fact.ID, len(passedOver), len(fact.Steps)),
		}
		for _, step := range slices.Backward(last(passedOver, maxCited)) {
			finding.Evidence = append(finding.Evidence, step.Incident)
		}
		findings = append(findings, finding)
	}
	return findings
}
