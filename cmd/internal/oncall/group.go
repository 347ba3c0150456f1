package oncall

import (
	"slices"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// A group is the alerts of one input that are one trouble in one place, such as thirty pods with one fault.
type group []incident.Alert

// lead returns the alert that speaks for the group: the first that fires, else the first.
func (g group) lead() incident.Alert {
	return g[max(0, slices.IndexFunc(g, fires))]
}

func fires(alert incident.Alert) bool { return alert.Status != incident.Recovered }

// groupAlerts sorts alerts by kind, service and environment, in order of appearance. The reader may be nil.
func groupAlerts(r *memory.Reader, alerts []incident.Alert, now time.Time) []group {
	type place struct{ service, environment string }
	type slot struct {
		place
		signature incident.Signature
	}
	// Past this many groups in one place, only equal signatures are grouped.
	const maxCompared = 20
	var groups []group
	slots, byPlace := map[slot]int{}, map[place][]int{}
	for _, alert := range alerts {
		alert, ok := complete(r, alert, now)
		if !ok {
			continue
		}
		if len(alerts) == 1 {
			return []group{{alert}}
		}
		here := place{alert.Subject(), alert.Environment()}
		at := slot{here, alert.Profile().Signature}
		i, found := slots[at]
		if neighbours := byPlace[here]; !found && r != nil && len(neighbours) <= maxCompared {
			if n := slices.IndexFunc(neighbours, func(n int) bool { return analyzer.SameKind(r, groups[n][0], alert) }); n >= 0 {
				i, found = neighbours[n], true
			}
		}
		if !found {
			i, groups = len(groups), append(groups, nil)
			byPlace[here] = append(byPlace[here], i)
		}
		slots[at], groups[i] = i, append(groups[i], alert)
	}
	return groups
}

// complete fills in what memory knows about an alert: the service that its text
// names, or all of it when a notice of recovery gives only its identity.
func complete(r *memory.Reader, alert incident.Alert, now time.Time) (incident.Alert, bool) {
	switch {
	case r == nil:
		return alert, alert.Title != ""
	case alert.Title != "" && alert.Subject() != "":
		return alert, true
	case alert.Title != "":
		if alert = analyzer.WithService(r.Services(), alert); alert.Subject() == "" { // it may be new since this morning
			alert = analyzer.WithService(r.OpenServices(now.Add(-day)), alert)
		}
		return alert, true
	}
	in, ok := r.ByIdentity(alert.Identity)
	whole := in.Alert()
	whole.Status, whole.Identity, whole.StartedAt, whole.EndedAt = alert.Status, alert.Identity, alert.StartedAt, alert.EndedAt
	return whole, ok
}
