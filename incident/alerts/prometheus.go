package alerts

// isPrometheus recognises the answers of /api/v1/alerts and /api/v1/rules.
func isPrometheus(doc node) bool {
	return doc.at("data.alerts", "data.groups").IsArray() && (doc.has("status") || doc.has("data.alerts.0.labels"))
}

func readPrometheus(r *reading, doc node) {
	for alert := range r.records(doc.at("data.alerts")) {
		r.addRuleAlert(alert, "")
	}
	for group := range doc.at("data.groups").items() {
		for rule := range group.at("rules").items() {
			for alert := range r.records(rule.at("alerts")) {
				r.addRuleAlert(alert, "")
			}
		}
	}
}
