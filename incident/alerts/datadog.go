package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident"
	"dejavu/incident/internal/headline"
)

// datadogTitle returns the title. The body is a template that each team edits, so key names vary.
func datadogTitle(doc node) string { return doc.text("title", "event_title", "alert_title") }

func isDatadog(doc node) bool {
	title := datadogTitle(doc)
	if strings.HasPrefix(title, "[") && doc.at("body", "message", "text", "tags").Exists() {
		if head, _ := headline.Parse(title); headline.IsTransition(head.Transition) {
			return true
		}
	}
	return title != "" && doc.at("event_type", "alert_transition", "transition", "org", "alert_cycle_key", "monitor_id").Exists()
}

func readDatadog(r *reading, doc node) {
	head, _ := headline.Parse(datadogTitle(doc))
	transition := cmp.Or(doc.text("alert_transition", "transition"), head.Transition)
	text := doc.text("body", "event_msg", "text_only_msg", "message", "text", "description")

	scope := labels{}
	scope.takeText(head.Scope)
	scope.take(doc.at("alert_scope", "scope", "scopes"))
	tags := labels{}
	tags.merge(scope)
	tags.take(doc.at("tags"))
	tags.set("host", doc.text("hostname", "host"))
	tags.alias("pod", "pod_name")
	tags.alias("namespace", "kube_namespace")
	tags.alias("deployment", "kube_deployment")
	if headline.IsStableName(head.Title, scope) && headline.IsStableName(head.Title, labels{"host": tags["host"]}) && transition != "" {
		tags.set(incident.NameLabel, head.Title)
	}

	alert := incident.Alert{
		Title:       head.Title,
		Description: datadogMessage(text),
		Service:     doc.text("service"),
		Severity:    cmp.Or(doc.text("alert_priority"), head.Priority, doc.text("severity")),
		Labels:      tags,
		Status:      statusOf(headline.IsRecovery(transition) || transition == "" && doc.text("alert_type") == "success"),
		URL:         doc.text("link", "url"),
		Runbook:     findRunbook(text),
	}
	if monitor := cmp.Or(doc.text("alert_id", "monitor_id"), monitorID(text), head.Title); monitor != "" {
		alert.Identity = identity("datadog", strings.TrimSuffix(monitor+":"+scope.String(), ":"))
	}
	// A reminder is dated when it is sent, which is not when the trouble began.
	if !hasAnyPrefix(strings.ToLower(transition), "re-", "renotify") {
		alert = changedAt(alert, doc.time("date", "last_updated", "timestamp"))
	}
	r.add(alert)
}

// monitorID finds the monitor in the links that the stock message ends with.
func monitorID(text string) string {
	for _, path := range []string{"/monitors/", "/monitors#"} {
		_, after, _ := strings.Cut(text, path)
		if id := after[:len(after)-len(strings.TrimLeft(after, digits))]; id != "" {
			return id
		}
	}
	return ""
}

// datadogMessage drops the markers, graphs, handles and footer around a monitor's message.
func datadogMessage(text string) string {
	text, _, _ = strings.Cut("\n"+text, "\n- - -")
	var lines []string
	for line := range filledLines(strings.ReplaceAll(text, "%%%", ""), maxListed) {
		if hasAnyPrefix(line, "[![", "![", "The monitor was last triggered") {
			continue
		}
		var words []string
		for word := range strings.FieldsSeq(strings.ReplaceAll(line, "**", "")) {
			if !strings.HasPrefix(word, "@") {
				words = append(words, word)
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return paragraphs(lines...)
}
