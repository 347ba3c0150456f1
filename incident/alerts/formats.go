package alerts

import "slices"

// A format recognises and reads one sender's JSON, its text, or both.
type format struct {
	name     string
	isJSON   func(node) bool
	readJSON func(*reading, node)
	isText   func(string) bool
	readText func(*reading, string)
	// batch is set when one JSON document lists many records, each with its own size limit.
	batch bool
}

// formats lists every format. The first that recognises the input reads it.
func formats() []format {
	return []format{
		{name: "cloudwatch", isJSON: isCloudWatch, readJSON: readCloudWatch, batch: true},
		{name: "azure", isJSON: isAzure, readJSON: readAzure},
		{name: "gcp", isJSON: isGCP, readJSON: readGCP},
		{name: "grafana", isJSON: isGrafana, readJSON: readGrafana, batch: true},
		{name: "prometheus", isJSON: isPrometheus, readJSON: readPrometheus, batch: true},
		{name: "alertmanager", isJSON: isAlertmanager, readJSON: readAlertmanager, batch: true},
		{name: "amtool", isText: isAmtool, readText: readAmtool, isJSON: isAlertmanager, readJSON: readAlertmanager},
		{name: "pagerduty", isJSON: isPagerDuty, readJSON: readPagerDuty},
		{name: "opsgenie", isJSON: isOpsgenie, readJSON: readOpsgenie},
		{name: "sentry", isJSON: isSentry, readJSON: readSentry},
		{name: "kubernetes", isJSON: isKubernetes, readJSON: readKubernetes, isText: isKubectl, readText: readKubectl, batch: true},
		{name: "datadog", isJSON: isDatadog, readJSON: readDatadog},
		{name: "native", isJSON: isNative, readJSON: readNative},
		{name: "slack", isJSON: isSlackMessage, readJSON: readSlackMessage, isText: isPaste, readText: readPaste},
		{name: logsFormat, isJSON: isLogRecord, readJSON: readLogRecord, isText: isLog, readText: readLog},
		{name: unknownFormat, isJSON: always[node], readJSON: readUnknown, batch: true},
		{name: "text", isText: always[string], readText: readPlain},
	}
}

const (
	logsFormat    = "logs"
	unknownFormat = "json"
)

func always[T any](T) bool { return true }

// Formats returns the names that [Options.Format] accepts, sorted.
func Formats() []string {
	var names []string
	for _, f := range formats() {
		names = append(names, f.name)
	}
	slices.Sort(names)
	return names
}
