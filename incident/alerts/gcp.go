package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident"
)

func isGCP(doc node) bool { return doc.has("incident.incident_id") }

// readGCP reads a notification of Google Cloud Monitoring.
func readGCP(r *reading, doc node) {
	doc = doc.at("incident")
	policy := doc.text("policy_name")
	if strings.HasPrefix(policy, "projects/") { // a path, not a name
		policy = ""
	}
	tags := labels{}
	tags.set(incident.NameLabel, policy)
	for _, path := range []string{"policy_user_labels", "resource.labels", "metric.labels", "metadata.user_labels"} {
		tags.take(doc.at(path))
	}
	tags.set("metric", doc.text("metric.type"))
	tags.set("resource", doc.text("resource_display_name", "resource_name"))
	for _, name := range []string{"pod", "namespace", "cluster"} {
		tags.alias(name, name+"_name")
	}
	tags.alias("workload", "function_name", "module_id")
	alert := incident.Alert{
		Title:       policy,
		Description: paragraphs(doc.text("summary"), doc.text("condition_name"), doc.text("documentation.content", "documentation")),
		Service:     tags["service_name"],
		Labels:      tags,
		Status:      statusOf(isOneOf(doc.text("state"), "closed")),
		StartedAt:   doc.time("started_at"),
		EndedAt:     doc.time("ended_at"),
		URL:         doc.text("url"),
		Identity:    identity("gcp", doc.text("incident_id")),
	}
	if severity := doc.text("severity"); !isOneOf(severity, "no severity") {
		alert.Severity = severity
	}
	for link := range doc.at("documentation.links").items() {
		alert.Runbook = cmp.Or(alert.Runbook, findRunbook(link.text("displayName", "display_name")+" "+link.text("url")))
	}
	r.add(alert)
}
