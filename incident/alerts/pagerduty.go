package alerts

import (
	"cmp"
	"time"

	"dejavu/incident"
)

func isPagerDuty(doc node) bool {
	return doc.has("event_action") || doc.has("service_key", "event_type") ||
		doc.has("event.event_type", "event.data.type") ||
		doc.at("messages.0.incident", "incident.incident_number", "incidents.0.incident_number").Exists() ||
		doc.has("incident_number", "urgency")
}

// readPagerDuty reads the Events API (v1 and v2), webhooks (v2 and v3) and the REST API's incidents.
func readPagerDuty(r *reading, doc node) {
	switch {
	case doc.has("event.event_type"):
		r.readPagerDutyWebhook(doc.at("event"))
	case doc.has("messages"):
		for message := range r.records(doc.at("messages")) {
			r.add(pagerDutyIncident(message.at("incident"), message.time("created_on")))
		}
	case doc.has("incidents"):
		for listed := range r.records(doc.at("incidents")) {
			r.add(pagerDutyIncident(listed, time.Time{}))
		}
	case doc.has("incident"):
		r.add(pagerDutyIncident(doc.at("incident"), time.Time{}))
	case doc.has("incident_number"):
		r.add(pagerDutyIncident(doc, time.Time{}))
	default:
		r.readPagerDutyEvent(doc)
	}
}

func (r *reading) readPagerDutyWebhook(event node) {
	data, kind, at := event.at("data"), event.text("event_type"), event.time("occurred_at")
	switch {
	case kind == "incident.annotated":
		r.note(Note{Identity: identity("pagerduty", data.text("incident.id")), Text: data.text("content"), By: event.text("agent.summary"), At: at})
	case data.text("type") == "incident":
		alert := pagerDutyIncident(data, at)
		if kind == "incident.triggered" {
			alert.StartedAt = cmp.Or(alert.StartedAt, at)
		}
		r.add(alert)
	default:
		r.skip("PagerDuty's " + kind + " event is not an alert")
	}
}

func pagerDutyIncident(doc node, notified time.Time) incident.Alert {
	alert := relayed(doc.text("title", "summary"), detailsOf(doc.at("body.details")))
	alert.Service = cmp.Or(doc.text("service.summary", "service.name"), alert.Service)
	alert.Severity = cmp.Or(doc.text("priority.summary", "priority.name"), alert.Severity, doc.text("urgency"))
	alert.Status = statusOf(isOneOf(doc.text("status"), "resolved"))
	alert.StartedAt = doc.time("created_at", "created_on")
	alert.EndedAt = cmp.Or(doc.time("resolved_at", "last_status_change_at"), notified)
	alert.URL = doc.text("html_url")
	alert.Identity = identity("pagerduty", doc.text("id"))
	return alert
}

func (r *reading) readPagerDutyEvent(doc node) {
	action, summary := doc.text("event_action", "event_type"), doc.text("payload.summary", "description")
	if isOneOf(action, "acknowledge") && summary == "" {
		r.skip("this acknowledges an alert without describing it")
		return
	}
	alert := relayed(summary, detailsOf(doc.at("payload.custom_details", "details")))
	for _, name := range []string{"source", "group", "class"} {
		labels(alert.Labels).set(name, doc.text("payload."+name))
	}
	// Grafana names itself as the component, and Alertmanager calls every severity "error".
	if component := doc.text("payload.component"); component != "Grafana" {
		alert.Service = component
	}
	alert.Severity = cmp.Or(alert.Labels["severity"], doc.text("payload.severity"))
	alert.Status = statusOf(isOneOf(action, "resolve"))
	alert.URL = cmp.Or(alert.URL, doc.text("client_url"))
	alert.Identity = identity("pagerduty-event", doc.text("dedup_key", "incident_key"))
	for link := range doc.at("links", "contexts").items() {
		alert.Runbook = cmp.Or(alert.Runbook, findRunbook(link.text("text")+" "+link.text("href")))
	}
	r.add(changedAt(alert, doc.time("payload.timestamp")))
}

// detailsOf reads custom details: free-form, or the group's members as
// Alertmanager and Grafana list them, in text or in JSON.
func detailsOf(details node) body {
	b := parseBody(details.scalar())
	for _, name := range []string{"firing", "resolved"} {
		if len(b.members) > 0 {
			break
		}
		list := details.at(name)
		if parsed, ok := parseJSON(list.scalar()); ok {
			list = parsed
		} else if list.scalar() != "" {
			b = parseBody(list.scalar())
		}
		for member := range list.items() {
			if member.IsObject() && len(b.members) < maxListed {
				b.members = append(b.members, ruleAlertOf(member))
			}
		}
	}
	for name, value := range details.fields() {
		if !isOneOf(name, "firing", "resolved", "num_firing", "num_resolved") {
			b.detail(name, value.scalar())
		}
	}
	return b
}
