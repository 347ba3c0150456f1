package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident"
)

func isSentry(doc node) bool {
	return doc.has("project_slug", "event") ||
		doc.has("action") && doc.at("data.event", "data.issue", "data.metric_alert", "data.error", "installation.uuid").Exists()
}

// readSentry takes named fields only: stack variables, requests and users hold secrets.
func readSentry(r *reading, doc node) {
	switch data := doc.at("data"); {
	case data.has("metric_alert"):
		r.add(sentryMetricAlert(data, doc.text("action")))
	case data.has("issue"):
		r.add(sentryIssue(data.at("issue"), doc.text("action")))
	case data.at("event", "error").IsObject():
		event := data.at("event", "error")
		alert := sentryEvent(event)
		alert.Service = segmentAfter(event.text("url"), "projects", 2)
		alert.URL = event.text("web_url")
		alert.Identity = identity("sentry", cmp.Or(event.text("issue_id"), segmentAfter(event.text("issue_url"), "issues", 1)))
		r.add(alert)
	case doc.has("event"): // the legacy plugin
		alert := sentryEvent(doc.at("event"))
		alert.Description = paragraphs(doc.text("message"), alert.Description, doc.text("culprit"))
		alert.Service, alert.Severity = doc.text("project_slug"), cmp.Or(doc.text("level"), alert.Severity)
		alert.URL, alert.Identity = doc.text("url"), identity("sentry", doc.text("id"))
		r.add(alert)
	case data.has("comment") && doc.text("action") == "created":
		r.note(Note{Identity: identity("sentry", data.text("issue_id")), Text: data.text("comment"), By: doc.text("actor.name"), At: data.time("timestamp")})
	default:
		r.skip("this Sentry webhook is not about an alert")
	}
}

func sentryEvent(event node) incident.Alert {
	tags := labels{}
	tags.set("env", event.text("environment"))
	tags.take(event.at("tags"))
	tags.alias("env", "environment")
	delete(tags, "environment")
	delete(tags, "url") // the request's, with its query
	return incident.Alert{
		Title:       event.text("title"),
		Description: paragraphs(event.text("metadata.value", "logentry.formatted", "message"), event.text("culprit")),
		Severity:    event.text("level"),
		Labels:      tags,
		StartedAt:   event.time("datetime", "timestamp"),
	}
}

func sentryIssue(issue node, action string) incident.Alert {
	alert := sentryEvent(issue)
	alert.Service = issue.text("project.slug")
	alert.Status = statusOf(cmp.Or(issue.text("status"), action) == "resolved")
	alert.URL = issue.text("web_url", "permalink")
	alert.Identity = identity("sentry", issue.text("id"))
	// An issue keeps its firstSeen through every regression, so that dates only the first episode.
	switch action {
	case "created":
		alert.StartedAt = issue.time("firstSeen")
	case "unresolved":
		alert.StartedAt = issue.time("lastSeen")
	}
	return alert
}

func sentryMetricAlert(data node, action string) incident.Alert {
	metric := data.at("metric_alert")
	tags := labels{}
	tags.set(incident.NameLabel, metric.text("alert_rule.name"))
	tags.set("env", metric.text("alert_rule.environment"))
	alert := incident.Alert{
		Title:       metric.text("alert_rule.name", "title"),
		Description: paragraphs(data.text("description_text"), metric.text("alert_rule.query")),
		Service:     metric.text("projects.0", "alert_rule.projects.0"),
		Labels:      tags,
		Status:      statusOf(action == "resolved"),
		StartedAt:   metric.time("date_started"),
		EndedAt:     metric.time("date_closed"),
		URL:         data.text("web_url"),
		Identity:    identity("sentry-metric", metric.text("id")),
	}
	if alert.Status == incident.Firing {
		alert.Severity = action
	}
	return alert
}

// segmentAfter returns the nth segment of a link's path after the named one.
func segmentAfter(link, name string, n int) string {
	_, path, _ := strings.Cut(link, "/"+name+"/")
	if segments := strings.SplitN(path, "/", n+1); len(segments) >= n {
		return segments[n-1]
	}
	return ""
}
