package alerts

import (
	"cmp"
	"strings"
)

func isOpsgenie(doc node) bool {
	return doc.has("action", "alert.alertId") || doc.has("data.tinyId") || doc.has("data.0.tinyId") ||
		doc.has("message") && doc.at("alias", "tinyId", "responders").Exists()
}

// readOpsgenie reads a webhook, a create-alert request or the REST API's alerts.
func readOpsgenie(r *reading, doc node) {
	alert, action := doc.at("alert", "data"), doc.text("action")
	switch {
	case alert.IsArray():
		for listed := range r.records(alert) {
			r.addOpsgenieAlert(listed, "")
		}
	case !alert.IsObject():
		r.addOpsgenieAlert(doc, "")
	case isOneOf(action, "AddNote"):
		r.note(Note{Identity: opsgenieIdentity(alert), Text: alert.text("note"), By: alert.text("username"), At: alert.time("updatedAt")})
	case isOneOf(action, "", "Create", "Close", "Acknowledge", "UnAcknowledge", "Escalate", "EscalateToNext", "Snooze"):
		r.addOpsgenieAlert(alert, action)
	default: // tags and owners change on closed alerts too
		r.skip("Opsgenie's " + action + " action does not say whether the alert fires")
	}
}

func (r *reading) addOpsgenieAlert(doc node, action string) {
	b := parseBody(doc.text("description"))
	for name, value := range doc.at("details").fields() {
		b.detail(name, value.scalar())
	}
	b.details.take(doc.at("tags"))
	alert := relayed(doc.text("message"), b)
	alert.Service = cmp.Or(alert.Labels["service"], doc.text("entity"))
	priority := doc.text("priority")
	if consistsOf(priority, digits) {
		priority = "P" + priority
	}
	alert.Severity = cmp.Or(strings.ToUpper(priority), alert.Severity)
	alert.Status = statusOf(isOneOf(action, "Close") || isOneOf(doc.text("status"), "closed"))
	alert.StartedAt, alert.EndedAt = doc.time("createdAt"), doc.time("updatedAt")
	alert.Identity = opsgenieIdentity(doc)
	r.add(alert)
}

func opsgenieIdentity(alert node) string {
	return cmp.Or(identity("opsgenie", alert.text("alertId", "id")), identity("opsgenie-alias", alert.text("alias")))
}
