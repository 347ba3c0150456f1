package alerts

import (
	"strings"

	"dejavu/incident"
)

func isCloudWatch(doc node) bool {
	return doc.has("AlarmName") && doc.at("NewStateValue", "StateValue").Exists() ||
		doc.text("detail-type") == "CloudWatch Alarm State Change" ||
		doc.at("alarmData", "MetricAlarms", "CompositeAlarms").Exists()
}

// readCloudWatch reads an alarm from SNS, EventBridge, a Lambda action or describe-alarms.
func readCloudWatch(r *reading, doc node) {
	switch alarm := doc.at("detail", "alarmData"); {
	case doc.at("MetricAlarms", "CompositeAlarms").Exists():
		for _, list := range []string{"MetricAlarms", "CompositeAlarms"} {
			for listed := range r.records(doc.at(list)) {
				r.addAlarm(listed, listed.text("AlarmArn"))
			}
		}
	case !r.fits(doc.Raw):
	case alarm.IsObject():
		r.addAlarm(alarm, doc.text("resources.0", "alarmArn"))
	default:
		r.addAlarm(doc, doc.text("AlarmArn"))
	}
}

func (r *reading) addAlarm(alarm node, arn string) {
	name := alarm.text("AlarmName", "alarmName")
	tags := labels{}
	tags.set(incident.NameLabel, name)
	takeMetric(tags, alarm)
	takeMetric(tags, alarm.at("Trigger"))
	for query := range alarm.at("Trigger.Metrics", "Metrics", "configuration.metrics").items() {
		takeMetric(tags, query.at("MetricStat.Metric", "metricStat.metric"))
	}
	tags.alias("workload", "ServiceName", "FunctionName")
	if parts := strings.SplitN(arn, ":", 5); len(parts) == 5 {
		tags.set("region", parts[3])
	}
	if arn == "" && name != "" { // old messages have none
		arn = alarm.text("AWSAccountId") + ":" + alarm.text("Region") + ":" + name
	}
	alert := incident.Alert{
		Title: name,
		Description: paragraphs(alarm.text("AlarmDescription", "configuration.description"),
			alarm.text("NewStateReason", "StateReason", "state.reason")),
		Labels:   tags,
		Status:   statusOf(isOneOf(alarm.text("NewStateValue", "StateValue", "state.value"), "OK")),
		Identity: identity("cloudwatch", arn),
	}
	r.add(changedAt(alert, alarm.time("StateChangeTime", "StateTransitionedTimestamp", "StateUpdatedTimestamp", "state.timestamp")))
}

func takeMetric(tags labels, metric node) {
	tags.set("metric", metric.text("MetricName", "name"))
	tags.set("metric_namespace", metric.text("Namespace", "namespace"))
	tags.take(metric.at("Dimensions", "dimensions"))
}
