package alerts

import "dejavu/incident"

func isGrafana(doc node) bool {
	return doc.has("orgId") && doc.at("alerts").IsArray() || doc.has("ruleName", "state")
}

// readGrafana reads unified alerting, which is Alertmanager's webhook with more fields, and legacy alerting.
func readGrafana(r *reading, doc node) {
	if doc.at("alerts").IsArray() {
		readAlertmanager(r, doc)
		return
	}
	if !r.fits(doc.Raw) {
		return
	}
	state := doc.text("state")
	if isOneOf(state, "pending", "paused") {
		r.skip("the Grafana rule is " + state + ", not firing")
		return
	}
	tags, name := labels{}, doc.text("ruleName")
	tags.set(incident.NameLabel, name)
	tags.take(doc.at("tags"))
	for match := range doc.at("evalMatches").items() {
		tags.take(match.at("tags"))
		tags.set("metric", match.text("metric"))
	}
	tags.alias("env", "environment")
	r.add(incident.Alert{
		Title:       name,
		Description: doc.text("message"),
		Labels:      tags,
		Status:      statusOf(isOneOf(state, "ok")),
		URL:         doc.text("ruleUrl"),
		Identity:    identity("grafana-rule", doc.text("ruleId")),
	})
}
