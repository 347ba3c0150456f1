package patterns_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"dejavu/incident"
)

// monday is when simulated histories begin.
var monday = time.Date(2025, time.January, 6, 0, 0, 0, 0, time.UTC)

const day, week = 24 * time.Hour, 7 * 24 * time.Hour

// A team makes up a history in which nothing goes with anything, but for each kind's own service and team.
type team struct {
	*rand.Rand
	history []incident.Incident
}

func newTeam(seed int) *team { return &team{Rand: rand.New(rand.NewPCG(uint64(seed), 7))} }

// steady adds some weeks at a mean rate. In a rough history some weeks are worse than others and incidents come in bursts.
func (t *team) steady(weeks int, rate float64, rough bool) *team {
	for w := range weeks {
		busy, slow := 1.0, 1.0
		if rough {
			busy, slow = (t.ExpFloat64()+t.ExpFloat64()+t.ExpFloat64())/3, math.Exp(t.NormFloat64()/3)
		}
		for at := t.ExpFloat64() / rate / busy; at < 1; at += t.ExpFloat64() / rate / busy {
			kind, start := t.IntN(8), monday.Add(time.Duration((float64(w)+at)*float64(week)))
			first := t.add(kind, start)
			first.ResolvedAt = start.Add(time.Duration(slow * float64(first.Duration())))
			for labels := first.Labels; rough && t.Float64() < 0.3; {
				start = start.Add(5 * time.Minute)
				t.add(kind, start).Labels = labels
			}
		}
	}
	return t
}

// add records an incident, and returns it for the caller to adjust before the next.
func (t *team) add(kind int, at time.Time) *incident.Incident {
	name, service := string(rune('A'+kind)), string(rune('a'+kind/2))
	in := incident.Incident{
		ID: fmt.Sprintf("INC-%d", len(t.history)+1), Title: "Trouble " + name, Service: "svc-" + service,
		OpenedAt: at, ResolvedAt: at.Add(time.Duration(30 * math.Exp(t.NormFloat64()*0.7) * float64(time.Minute))),
		Labels: map[string]string{
			"alertname": "Alert" + name, "team": "team-" + service,
			"region": []string{"eu", "us", "ap", "sa"}[t.IntN(4)], "tier": []string{"free", "paid", "trial"}[t.IntN(3)],
		},
		Actions: []incident.Verdict{{Action: "Restart workers", Worked: t.Float64() < 0.75}},
	}
	if !in.Actions[0].Worked {
		in.Actions = append(in.Actions, incident.Verdict{Action: "Roll back release", Worked: t.Float64() < 0.9})
	}
	if t.IntN(3) == 0 {
		in.Changes = []incident.Change{{Summary: "Tidy", Ref: in.ID, Files: []string{fmt.Sprintf("src/%c.go", 'a'+t.IntN(10))}}}
	}
	t.history = append(t.history, in)
	return &t.history[len(t.history)-1]
}

// anytime returns a moment within the first weeks.
func (t *team) anytime(weeks int) time.Time {
	return monday.Add(time.Duration(t.Float64() * float64(time.Duration(weeks)*week)))
}

// tries returns one incident a day in which an action worked (+) or failed (-).
func tries(action, outcomes string, from time.Time) []incident.Incident {
	var history []incident.Incident
	for i, outcome := range outcomes {
		history = append(history, incident.Incident{
			ID: fmt.Sprintf("%s-%d", action, i+1), Title: "Queue is stuck", Service: "mail-relay", OpenedAt: from.Add(time.Duration(i) * day),
			Actions: []incident.Verdict{{Action: action, Worked: outcome == '+'}},
		})
	}
	return history
}
