package oncall

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"dejavu/analyzer"
	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/memory"
)

// maxFacts is how many facts and rules one answer shows.
const maxFacts = 3

// relevantFacts returns the facts that belong beside some advice, the most trusted first.
// Where there are too many, those that speak of the trouble go before those that only share its service.
func (d *Desk) relevantFacts(r *memory.Reader, advice analyzer.Advice) []incident.Fact {
	facts := slices.DeleteFunc(r.Facts(), func(fact incident.Fact) bool { return fact.Status != incident.Live })
	if len(facts) == 0 {
		return nil
	}
	slices.SortStableFunc(facts, mostTrustedFirst)
	topic := newTopic(r, advice)
	var onTopic, onService []incident.Fact
	for _, fact := range facts {
		service := incident.ServiceKey(fact.Service)
		switch {
		case fact.Type == incident.Rule:
			if patterns.Applies(fact.When, advice.Alert, isAlike(r, fact, advice), d.Now().In(d.Config.Zone(time.UTC))) {
				onTopic = append(onTopic, fact)
			}
		case service != "" && topic.service != "" && service != topic.service:
		case topic.isMentionedIn(fact.Text):
			onTopic = append(onTopic, fact)
		case topic.service != "" && (service == topic.service || namesService(fact.Text, topic.service)):
			onService = append(onService, fact)
		}
	}
	relevant := slices.Concat(onTopic, onService)
	relevant = relevant[:min(len(relevant), maxFacts)]
	slices.SortStableFunc(relevant, func(a, b incident.Fact) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return relevant
}

// A topic is what an alert is about.
type topic struct {
	service string
	// headline and lead hold the telling terms of its title and name, and of its description's first line.
	headline, lead []string
	// rare reports whether few kinds have a term.
	rare func(term string) bool
}

func newTopic(r *memory.Reader, advice analyzer.Advice) topic {
	const fewKinds, smallShare = 3, 50
	alert, few := advice.Alert, max(fewKinds, r.Census().Profiles/smallShare)
	t := topic{service: alert.Subject(), rare: func(term string) bool { return r.Spread(term) <= few }}
	if t.service == "" && len(advice.Services) == 1 {
		t.service = advice.Services[0]
	}
	own := incident.Terms(t.service)
	telling := func(text string) []string {
		return slices.DeleteFunc(distinctTerms(text), func(term string) bool { return patterns.FitsAnyAlert(term) || slices.Contains(own, term) })
	}
	lead, _, _ := strings.Cut(strings.TrimSpace(alert.Description), "\n")
	t.headline, t.lead = telling(alert.Title+" "+alert.Name()), telling(lead[:min(len(lead), MaxFactLength)])
	return t
}

// isMentionedIn reports whether a text has a rare term of the headline, or two of its terms, or one and one of the lead.
func (t topic) isMentionedIn(text string) bool {
	shared := slices.DeleteFunc(distinctTerms(text), func(term string) bool {
		return !slices.Contains(t.headline, term) && !slices.Contains(t.lead, term)
	})
	return sharedTerms(shared, t.headline) > 0 && (len(shared) > 1 || t.rare(shared[0]))
}

func namesService(text, service string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(word string) bool {
		return strings.TrimSuffix(strings.Trim(word, ".,:;!?()\"'`"), "'s") == service
	})
}

// isAlike reports whether the alert is of one kind with an incident behind a rule.
func isAlike(r *memory.Reader, rule incident.Fact, advice analyzer.Advice) bool {
	if !advice.Known {
		return false
	}
	if slices.ContainsFunc(advice.Matches, func(m analyzer.Match) bool { return slices.Contains(rule.Evidence, m.Key) }) {
		return true
	}
	if advice.MatchCount <= len(advice.Matches) {
		return false
	}
	// The best matches of a large kind may all be newer than the rule.
	best, _ := r.Incident(advice.Matches[0].Key)
	signature := best.Alert().Profile().Signature
	const aFew = 4
	return slices.ContainsFunc(rule.Evidence[:min(len(rule.Evidence), aFew)], func(key incident.Key) bool {
		in, ok := r.Incident(key)
		return ok && in.Alert().Profile().Signature == signature
	})
}
