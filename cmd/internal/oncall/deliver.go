package oncall

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// serverPrefix starts the author of all that a server records by itself.
const serverPrefix = "serve-"

// As returns a desk at the same bank for someone else, who has no current incident.
func (d *Desk) As(author string) *Desk {
	other := *d
	other.Author, other.Seat = author, &Conversation{}
	return &other
}

// AsServer returns the desk at which webhooks are recorded. Its author tells
// this replica from others, and keeps a person's undo away from the webhooks.
func (d *Desk) AsServer() *Desk {
	host, _ := os.Hostname() // the folder alone is a fair name
	server := d.As(serverPrefix + incident.Digest(host + d.Store.Dir())[:6])
	server.shortcuts = &shortcuts{}
	return server
}

// An Arrival is what some alerts of a webhook did to their incident.
type Arrival struct {
	Incident string          `json:"incident"`
	Effect   Effect          `json:"effect"`
	Status   incident.Status `json:"incident_status"`
	Title    string          `json:"title"`
	Alerts   int             `json:"alerts"`
	// Unannounced is why a new incident could not be put in the outbox.
	Unannounced error `json:"-"`
}

func arrivalAt(in incident.Incident, effect Effect, alerts int) Arrival {
	return Arrival{Incident: in.ID, Effect: effect, Status: in.Status, Title: in.Title, Alerts: alerts}
}

// Deliver is [Desk.Investigate] for many webhooks at once: it stores all of them in one
// transaction, in order, or none. It works out advice only for the incidents that
// it opens, and with announce it puts those in the outbox.
func (d *Desk) Deliver(ctx context.Context, webhooks []Inquiry, announce bool) ([][]Arrival, error) {
	webhooks = slices.Clone(webhooks)
	d.prepareNews(ctx, webhooks)
	arrivals := make([][]Arrival, len(webhooks))
	err := d.update(ctx, time.Time{}, func(w *memory.Writer) error {
		for i, webhook := range webhooks {
			arrivals[i] = d.deliver(w, webhook, announce)
		}
		return nil
	})
	return arrivals, err
}

// prepareNews redacts webhooks, and asks git only about those that would open an incident.
func (d *Desk) prepareNews(ctx context.Context, webhooks []Inquiry) {
	for i := range webhooks {
		webhooks[i].Alerts = redact.Copy(d.Redactor, slices.Clone(webhooks[i].Alerts))
	}
	if len(d.Config.Repos) == 0 {
		return
	}
	var news []*Inquiry
	_ = d.Store.View(ctx, func(r *memory.Reader) error { // the write that follows meets any fault of the bank
		isNew := func(g group) bool { _, known := d.incidentOf(r, g); return !known }
		for i := range webhooks {
			if slices.ContainsFunc(groupAlerts(r, webhooks[i].Alerts, d.Now()), isNew) {
				news = append(news, &webhooks[i])
			}
		}
		return nil
	})
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	for _, webhook := range news {
		d.prepare(ctx, webhook)
	}
}

func (d *Desk) deliver(w *memory.Writer, webhook Inquiry, announce bool) []Arrival {
	var arrivals []Arrival
	for _, g := range groupAlerts(w.Reader, webhook.Alerts, d.Now()) {
		var repeated incident.Incident
		size := len(g)
		g = slices.DeleteFunc(g, func(alert incident.Alert) bool {
			in, late := d.lateRepeat(w.Reader, alert)
			if late {
				repeated = in
			}
			return late
		})
		if len(g) < size {
			arrivals = append(arrivals, arrivalAt(repeated, Rejoined, size-len(g)))
		}
		if len(g) == 0 {
			continue
		}
		in, effect := d.admit(w, g)
		d.shortcuts.learn(in, d.Now())
		arrival := arrivalAt(in, effect, len(g))
		if effect == Opened {
			d.offer(w, in, analyzer.Question{Alert: g.lead()})
		}
		if effect == Opened && announce {
			arrival.Unannounced = d.Outbox().add(in.Key)
		}
		if effect != "" {
			arrivals = append(arrivals, arrival)
		}
	}
	addNotes(w, webhook.Notes)
	return arrivals
}

// retryWindow is how long after an incident was resolved the very words that opened it are taken for a retry.
const retryWindow = 10 * time.Minute

// lateRepeat returns the resolved incident that a firing alert repeats. It is
// for alerts without an episode's key, which would otherwise open another.
func (d *Desk) lateRepeat(r *memory.Reader, alert incident.Alert) (incident.Incident, bool) {
	if !fires(alert) || alert.Identity != "" && !alert.StartedAt.IsZero() {
		return incident.Incident{}, false
	}
	resolvedWithin := func(in incident.Incident, window time.Duration) bool {
		return in.Status == incident.Resolved && d.Now().Sub(in.ResolvedAt) < window
	}
	if alert.Identity != "" { // it is the same firing until its sender says that it has ended
		in, _ := r.ByIdentity(alert.Identity)
		stillFires := func(e incident.Episode) bool { return e.Identity == alert.Identity && e.End.IsZero() }
		return in, resolvedWithin(in, day) && slices.ContainsFunc(in.Episodes, stillFires)
	}

	const few = 50
	filter, dated := memory.Filter{Service: alert.Subject(), Status: incident.Resolved}, !alert.StartedAt.IsZero()
	if dated {
		filter.Since = alert.StartedAt.Truncate(time.Second)
		filter.Until = filter.Since.Add(time.Second)
	} else {
		filter.Since = d.Now().Add(-7 * day)
	}
	for _, in := range r.List(filter, few) {
		sameWords := in.Title == alert.Title && in.Description == alert.Description && maps.Equal(in.Labels, alert.Labels)
		if sameWords && (dated || in.Resolution != incident.Cleared && resolvedWithin(in, retryWindow)) {
			return in, true
		}
	}
	return incident.Incident{}, false
}
