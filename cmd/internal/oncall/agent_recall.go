package oncall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dejavu/analyzer"
	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/memory"
)

// A Recollection is the incidents and facts that a search found, the best first.
type Recollection struct {
	Incidents []incident.Incident
	Facts     []incident.Fact
	// More is set when either list was cut at the limit.
	More bool
}

// Recall searches incidents and live facts. Those with all the query's words
// come first, then those that resemble it, since agents ask in sentences.
// An empty query finds the newest incidents and the most trusted facts.
func (d *Desk) Recall(ctx context.Context, query, service string, limit int) (Recollection, error) {
	var found Recollection
	query = strings.TrimSpace(query)
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		found.Facts = factsAbout(r.Facts(), query, service)
		found.Incidents = r.List(memory.Filter{Text: query, Service: service}, limit+1)
		if query == "" || len(found.Incidents) > limit {
			return nil
		}
		const worthALook = 0.25
		advice := analyzer.Advise(r, analyzer.Question{Alert: incident.Alert{Title: query, Service: service}, Now: d.Now()})
		found.More = advice.MatchCount > max(len(advice.Matches), len(found.Incidents))
		for _, match := range slices.Concat(advice.Matches, advice.Related) {
			in, ok := r.Incident(match.Key)
			elsewhere := service != "" && in.Alert().Subject() != incident.ServiceKey(service)
			listed := slices.ContainsFunc(found.Incidents, func(other incident.Incident) bool { return other.Key == in.Key })
			if ok && match.Score >= worthALook && !elsewhere && !listed {
				found.Incidents = append(found.Incidents, in)
			}
		}
		return nil
	})
	return found.upTo(limit), err
}

// factsAbout returns the live facts, for a service or for all, that have all of a query's words or some of its telling ones.
func factsAbout(facts []incident.Fact, query, service string) []incident.Fact {
	telling := slices.DeleteFunc(distinctTerms(query), patterns.FitsAnyAlert)
	shared := map[incident.Key]int{}
	for _, fact := range facts {
		elsewhere := service != "" && fact.Service != "" && incident.ServiceKey(service) != incident.ServiceKey(fact.Service)
		switch {
		case fact.Status != incident.Live || elsewhere:
		case FactFilter{Text: query}.chooses(fact):
			shared[fact.Key] = len(telling) + 1
		default:
			shared[fact.Key] = sharedTerms(telling, incident.Terms(fact.Text+" "+fact.Service))
		}
	}
	facts = slices.DeleteFunc(facts, func(fact incident.Fact) bool { return shared[fact.Key] == 0 })
	slices.SortStableFunc(facts, func(a, b incident.Fact) int { return cmp.Or(shared[b.Key]-shared[a.Key], mostTrustedFirst(a, b)) })
	return facts
}

// Unfinished returns the open incidents, newest first, and the follow-ups that are not done.
func (d *Desk) Unfinished(ctx context.Context, service string, limit int) (Recollection, error) {
	var found Recollection
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		found.Incidents = r.List(memory.Filter{Status: incident.Open, Service: service}, limit+1)
		followUps := FactFilter{Type: incident.FollowUp, Service: service}
		found.Facts = slices.DeleteFunc(r.Facts(), func(fact incident.Fact) bool { return !followUps.chooses(fact) })
		return nil
	})
	return found.upTo(limit), err
}

func (c Recollection) upTo(limit int) Recollection {
	c.More = c.More || len(c.Incidents) > limit || len(c.Facts) > limit
	c.Incidents, c.Facts = c.Incidents[:min(len(c.Incidents), limit)], c.Facts[:min(len(c.Facts), limit)]
	return c
}

// An Inventory is the size of a bank.
type Inventory struct {
	Incidents int
	// Facts holds the live ones.
	Facts []incident.Fact
	// Sample holds up to 200 incidents, spread evenly over the history.
	Sample []incident.Incident
}

// Inventory counts what the bank holds, without reading it all.
func (d *Desk) Inventory(ctx context.Context) (Inventory, error) {
	var inventory Inventory
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		keys := r.Keys()
		inventory.Incidents = len(keys)
		inventory.Facts = slices.DeleteFunc(r.Facts(), func(fact incident.Fact) bool { return fact.Status != incident.Live })
		sampled := min(len(keys), 200)
		for i := range sampled {
			// Each stretch is entered at another offset, so that a history with a period is not seen at one phase.
			from, to := i*len(keys)/sampled, (i+1)*len(keys)/sampled
			if in, ok := r.Incident(keys[from+i%(to-from)]); ok {
				inventory.Sample = append(inventory.Sample, in)
			}
		}
		return nil
	})
	return inventory, err
}
