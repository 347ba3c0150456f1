package oncall

import (
	"cmp"
	"slices"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// A routing is where the alerts of a group belong.
type routing struct {
	// holders are the incidents that already hold some of the alerts, those with a firing one first.
	holders []incident.Incident
	// ended holds the episodes that have just resolved, by their incident.
	ended map[incident.Key][]incident.Episode
	// homeless is set when some firing alert is in no incident yet, and fresh holds the episodes of those.
	homeless bool
	fresh    []incident.Episode
}

func (d *Desk) route(r *memory.Reader, g group) routing {
	route := routing{ended: map[incident.Key][]incident.Episode{}}
	firingFirst := slices.Concat(slices.DeleteFunc(slices.Clone(g), func(a incident.Alert) bool { return !fires(a) }), slices.DeleteFunc(slices.Clone(g), fires))
	for _, alert := range firingFirst {
		holder, episode, known := route.holderOf(r, alert)
		if known && !slices.ContainsFunc(route.holders, func(in incident.Incident) bool { return in.Key == holder.Key }) {
			route.holders = append(route.holders, holder)
		}
		switch {
		case known && !fires(alert) && episode.End.IsZero():
			for _, earlier := range holder.Episodes { // some senders date each reminder anew, and those end too
				if earlier.Identity == episode.Identity && earlier.End.IsZero() && !earlier.Start.After(episode.Start) {
					earlier.End = cmp.Or(alert.EndedAt, d.Now().UTC().Truncate(time.Second))
					route.ended[holder.Key] = append(route.ended[holder.Key], earlier)
				}
			}
		case !known && fires(alert):
			route.homeless = true
			if alert.Identity != "" && !slices.ContainsFunc(route.fresh, isEpisodeOf(alert)) {
				route.fresh = append(route.fresh, incident.Episode{Identity: alert.Identity, Start: alert.StartedAt})
			}
		}
	}
	return route
}

func isEpisodeOf(alert incident.Alert) func(incident.Episode) bool {
	return func(e incident.Episode) bool {
		return e.Identity == alert.Identity && e.Start.Unix() == alert.StartedAt.Unix()
	}
}

// holderOf returns the incident that holds an alert, and its episode there.
func (route *routing) holderOf(r *memory.Reader, alert incident.Alert) (incident.Incident, incident.Episode, bool) {
	if alert.Identity == "" {
		return incident.Incident{}, incident.Episode{}, false
	}
	if !alert.StartedAt.IsZero() {
		for _, in := range route.holders { // spares reading one incident once for each of its pods
			if i := slices.IndexFunc(in.Episodes, isEpisodeOf(alert)); i >= 0 {
				return in, in.Episodes[i], true
			}
		}
		if in, ok := r.ByEpisode(incident.Episode{Identity: alert.Identity, Start: alert.StartedAt}); ok {
			return in, in.Episodes[slices.IndexFunc(in.Episodes, isEpisodeOf(alert))], true
		}
	}
	if !fires(alert) { // some senders do not repeat the start when an alert ends
		in, _ := r.ByIdentity(alert.Identity)
		for _, episode := range slices.Backward(in.Episodes) {
			startedBefore := !episode.Start.After(cmp.Or(alert.StartedAt, alert.EndedAt, episode.Start))
			if episode.Identity == alert.Identity && startedBefore && (episode.End.IsZero() || alert.StartedAt.IsZero()) {
				return in, episode, true
			}
		}
	}
	return incident.Incident{}, incident.Episode{}, false
}

// home returns the existing incident that a group's answer belongs to.
func (d *Desk) home(r *memory.Reader, g group, route routing) (incident.Incident, bool) {
	if i := slices.IndexFunc(route.holders, func(in incident.Incident) bool { return in.Status == incident.Open }); i >= 0 {
		return route.holders[i], true
	}
	if len(route.holders) > 0 && !route.homeless {
		return route.holders[0], true
	}
	lead := g.lead()
	if in, ok := d.shortcuts.follow(r, lead, d.Now()); ok {
		return in, true
	}
	signature := lead.Profile().Signature
	// Past this many, only an equal signature rejoins: comparing costs a recall.
	const maxCompared = 20
	var others []incident.Incident
	for in := range r.OpenOn(lead.Subject(), d.Now().Add(-day)) {
		alert := in.Alert()
		switch {
		case alert.Environment() != lead.Environment() && alert.Environment() != "" && lead.Environment() != "":
		case alert.Profile().Signature == signature:
			return in, true
		case len(others) < maxCompared:
			others = append(others, in)
		}
	}
	if i := slices.IndexFunc(others, func(in incident.Incident) bool { return analyzer.SameKind(r, in.Alert(), lead) }); i >= 0 {
		return others[i], true
	}
	return incident.Incident{}, false
}

// incidentOf returns the incident that a group would rejoin. The reader may be nil.
func (d *Desk) incidentOf(r *memory.Reader, g group) (incident.Incident, bool) {
	if r == nil {
		return incident.Incident{}, false
	}
	return d.home(r, g, d.route(r, g))
}

// admit records a group's alerts and returns their incident. The effect is empty when they have none.
func (d *Desk) admit(w *memory.Writer, g group) (incident.Incident, Effect) {
	lead, route := g.lead(), d.route(w.Reader, g)
	before, exists := d.home(w.Reader, g, route)
	key := before.Key
	switch {
	case !exists && !route.homeless:
		return incident.Incident{}, ""
	case !exists:
		for _, alert := range g {
			if fires(alert) && !alert.StartedAt.IsZero() && alert.StartedAt.Before(lead.StartedAt) {
				lead.StartedAt = alert.StartedAt
			}
		}
		key = keyFor(w.Reader, route.fresh)
		w.Open(key, lead, route.fresh)
	case fires(lead):
		d.rejoin(w, before, route, lead.Changes)
	case len(before.Episodes) == 0 && before.Status == incident.Open: // a pasted alert, now pasted as resolved
		w.Resolve(key, incident.Cleared, "", nil)
	}
	for _, holder := range route.holders {
		if ended := route.ended[holder.Key]; len(ended) > 0 {
			w.Join(holder.Key, ended, nil)
		}
	}

	after, _ := w.Incident(key)
	switch {
	case !exists:
		return after, Opened
	case before.Status == incident.Open && after.Status == incident.Resolved:
		return after, Closed
	}
	return after, Rejoined
}

// keyFor returns the key of a new incident: that of its first episode, which a teammate's bank would choose too.
func keyFor(r *memory.Reader, episodes []incident.Episode) incident.Key {
	var key incident.Key
	for _, episode := range episodes {
		if next := episode.Key(); !next.IsZero() && (key.IsZero() || next.Compare(key) < 0) {
			key = next
		}
	}
	if key.IsZero() || r.Forgotten(key) {
		return incident.NewKey()
	}
	return key
}

// rejoin records what is new about an incident's alerts. With nothing new it
// writes at most once an hour, which keeps an open incident from going quiet.
func (d *Desk) rejoin(w *memory.Writer, in incident.Incident, route routing, changes []incident.Change) {
	fresh := slices.DeleteFunc(route.fresh, func(e incident.Episode) bool {
		return slices.ContainsFunc(in.Episodes, isEpisodeOf(incident.Alert{Identity: e.Identity, StartedAt: e.Start}))
	})
	changes = slices.DeleteFunc(slices.Clone(changes), func(change incident.Change) bool {
		later := change.At.After(in.OpenedAt) // a fix, not a cause
		return later || slices.ContainsFunc(in.Changes, func(c incident.Change) bool { return c.Ref == change.Ref && c.Summary == change.Summary })
	})
	lately := func(step memory.Step) bool { return d.Now().Sub(step.At) < time.Hour }
	if len(fresh)+len(changes) > 0 || in.Status == incident.Open && !slices.ContainsFunc(w.Steps(in.Key), lately) {
		w.Join(in.Key, fresh, changes)
	}
}
