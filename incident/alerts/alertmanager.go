package alerts

import (
	"cmp"
	"encoding/hex"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"dejavu/incident"
	"dejavu/incident/internal/headline"
)

// isAlertmanager recognises the webhook, a group of the API, the old API's
// wrapper, and one alert as the API and amtool list them.
func isAlertmanager(doc node) bool {
	if first := doc.at("alerts.0", "data.0"); first.has("labels") {
		return !isNative(first)
	}
	return (doc.at("alerts").isEmpty() || isRuleAlert(doc)) && !isNative(doc)
}

// isRuleAlert tells a lone alert from other objects with labels.
func isRuleAlert(doc node) bool {
	return doc.at("labels").IsObject() && doc.at("labels.alertname", "annotations", "startsAt", "activeAt", "fingerprint").Exists()
}

func readAlertmanager(r *reading, doc node) {
	list := doc.at("alerts", "data")
	if !list.IsArray() {
		if r.fits(doc.Raw) {
			r.addRuleAlert(doc, "")
		}
		return
	}
	status := doc.text("status")
	for alert := range r.records(list) {
		r.addRuleAlert(alert, status)
	}
	if left := doc.at("truncatedAlerts").Int(); left > 0 {
		r.warn("the sender left out %d more of this group's alerts", left)
	}
}

// addRuleAlert reads one alert of Alertmanager, Prometheus or Grafana.
func (r *reading) addRuleAlert(doc node, groupStatus string) {
	if state, _, _ := strings.Cut(doc.text("state"), " "); isOneOf(state, "pending", "inactive", "normal") {
		r.skip("no alert is firing yet; pending ones are left out")
		return
	}
	rule := ruleAlertOf(doc)
	alert := rule.alert()
	alert.Status = statusOf(strings.EqualFold(cmp.Or(doc.text("status", "status.state"), groupStatus), "resolved"))
	alert.StartedAt, alert.EndedAt = doc.time("startsAt", "activeAt"), doc.time("endsAt")
	alert.Identity = identity("fingerprint", cmp.Or(doc.text("fingerprint"), fingerprint(rule.labels)))
	r.add(alert)
}

// A ruleAlert is an alert in Prometheus's model, however it travelled.
type ruleAlert struct {
	labels      labels
	annotations map[string]string // by folded name
	url         string
}

func newRuleAlert() ruleAlert {
	return ruleAlert{labels: labels{}, annotations: map[string]string{}}
}

func ruleAlertOf(doc node) ruleAlert {
	rule := newRuleAlert()
	for name, value := range doc.at("labels", "Labels").fields() {
		rule.labels.set(name, value.scalar())
	}
	for name, value := range doc.at("annotations", "Annotations").fields() {
		rule.annotate(name, value.scalar())
	}
	for _, name := range []string{"summary", "description"} { // as people write it by hand
		rule.annotate(name, doc.text(name))
	}
	rule.url = doc.text("generatorURL", "panelURL", "dashboardURL")
	return rule
}

// annotate keeps the first value of each annotation that has a conventional meaning.
func (a ruleAlert) annotate(name, value string) {
	switch foldKey(name) {
	case "summary", "title":
		name = "summary"
	case "description", "message":
		name = foldKey(name)
	case "runbookurl", "runbook", "playbook", "playbookurl":
		name = "runbook"
	default:
		return
	}
	a.annotations[name] = cmp.Or(a.annotations[name], value)
}

func (a ruleAlert) alert() incident.Alert {
	tags, summary := maps.Clone(a.labels), a.annotations["summary"]
	description := paragraphs(a.annotations["description"], a.annotations["message"])
	// Grafana reports a rule that it cannot evaluate under one of two fixed names.
	if name := tags[incident.NameLabel]; headline.IsDatasourceFault(name) && tags["rulename"] != "" {
		tags[incident.NameLabel] = tags["rulename"]
		summary, description = name, paragraphs(summary, description)
	}
	title := titled(tags[incident.NameLabel], summary)
	if title == "" && description == "" {
		title = tags.String()
	}
	runbook := a.annotations["runbook"]
	if !isLink(runbook) { // the steps themselves, or a link among words
		description = paragraphs(description, runbook)
		_, runbook, _ = cutLink(runbook)
	}
	return incident.Alert{Title: title, Description: description, Labels: tags, URL: a.url, Runbook: runbook}
}

// titled returns "name: summary", or whichever of them there is.
func titled(name, summary string) string {
	if name == "" || summary == "" || summary == name {
		return cmp.Or(name, summary)
	}
	return name + ": " + summary
}

// fingerprint hashes labels as Prometheus does.
func fingerprint(set labels) string {
	if len(set) == 0 {
		return ""
	}
	hash := fnv.New64a()
	for _, name := range slices.Sorted(maps.Keys(set)) {
		hash.Write([]byte(name + "\xff" + set[name] + "\xff"))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
