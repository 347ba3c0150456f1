package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident"
)

func isAzure(doc node) bool {
	return doc.text("schemaId") == "azureMonitorCommonAlertSchema" || doc.has("data.essentials.alertId")
}

// readAzure reads Azure Monitor's common alert schema.
func readAzure(r *reading, doc node) {
	essentials, context := doc.at("data.essentials"), doc.at("data.alertContext")
	rule := essentials.text("alertRule")
	tags := labels{}
	tags.take(context.at("labels")) // managed Prometheus, whose rule is better named here
	tags.set(incident.NameLabel, rule)
	tags.take(doc.at("data.customProperties"))
	var conditions []string
	for condition := range context.at("condition.allOf").items() {
		tags.set("metric", condition.text("metricName"))
		tags.take(condition.at("dimensions"))
		if subject := condition.text("metricName", "searchQuery"); subject != "" {
			conditions = append(conditions, subject+" "+condition.text("operator")+" "+condition.text("threshold"))
		}
	}
	r.add(incident.Alert{
		Title: rule,
		Description: paragraphs(essentials.text("description"), strings.Join(conditions, "\n"),
			context.text("annotations.description", "annotations.summary", "properties.title")),
		Service:   cmp.Or(tags["service"], essentials.text("configurationItems.0")),
		Severity:  essentials.text("severity"),
		Labels:    tags,
		Status:    statusOf(isOneOf(essentials.text("monitorCondition"), "Resolved")),
		StartedAt: essentials.time("firedDateTime"),
		EndedAt:   essentials.time("resolvedDateTime"),
		URL:       essentials.text("investigationLink"),
		Runbook:   context.text("annotations.runbook_url"),
		Identity:  identity("azure", essentials.text("alertId")),
	})
}
