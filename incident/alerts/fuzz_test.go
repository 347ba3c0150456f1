package alerts

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func FuzzAlertmanager(f *testing.F) { fuzz(f, "alertmanager", "alertmanager") }
func FuzzAmtool(f *testing.F)       { fuzz(f, "amtool", "amtool") }
func FuzzAzure(f *testing.F)        { fuzz(f, "azure", "azure") }
func FuzzCloudWatch(f *testing.F)   { fuzz(f, "cloudwatch", "cloudwatch") }
func FuzzDatadog(f *testing.F)      { fuzz(f, "datadog", "datadog") }
func FuzzGCP(f *testing.F)          { fuzz(f, "gcp", "gcp") }
func FuzzGrafana(f *testing.F)      { fuzz(f, "grafana", "grafana") }
func FuzzJSON(f *testing.F)         { fuzz(f, "json", "json") }
func FuzzKubernetes(f *testing.F)   { fuzz(f, "kubernetes", "kubernetes") }
func FuzzLogs(f *testing.F)         { fuzz(f, "logs", "logs") }
func FuzzNative(f *testing.F)       { fuzz(f, "native", "native") }
func FuzzOpsgenie(f *testing.F)     { fuzz(f, "opsgenie", "opsgenie") }
func FuzzPagerDuty(f *testing.F)    { fuzz(f, "pagerduty", "pagerduty") }
func FuzzPrometheus(f *testing.F)   { fuzz(f, "prometheus", "prometheus") }
func FuzzSentry(f *testing.F)       { fuzz(f, "sentry", "sentry") }
func FuzzSlack(f *testing.F)        { fuzz(f, "slack", "slack") }
func FuzzText(f *testing.F)         { fuzz(f, "text", "text") }

func FuzzDetection(f *testing.F) { fuzz(f, "", Formats()...) }

// fuzz checks what Read promises of any input, starting from the examples of the seed formats.
func fuzz(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		for _, ex := range examplesOf(f, seed) {
			f.Add(ex.input)
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		result, err := Read(strings.NewReader(input), Options{Format: format, Now: testNow()})
		if err != nil {
			require.False(t, strings.ContainsFunc(err.Error(), unicode.IsControl), "an error is one line: %q", err)
			return
		}
		require.Equal(t, len(result.Alerts) == 0, result.Nothing != "")
		for _, alert := range result.Alerts {
			requireSound(t, alert)
		}
	})
}

func requireSound(t *testing.T, alert incident.Alert) {
	t.Helper()
	require.Contains(t, []incident.AlertStatus{incident.Firing, incident.Recovered}, alert.Status)
	require.Equal(t, alert.Status == incident.Firing, alert.EndedAt.IsZero())
	require.True(t, alert.Title != "" || alert.Status == incident.Recovered && alert.Identity != "")
	require.LessOrEqual(t, utf8.RuneCountInString(alert.Title), maxTitle)
	require.LessOrEqual(t, utf8.RuneCountInString(alert.Description), maxDescription)
	lines := []string{alert.Title, alert.Service, alert.Severity, alert.URL, alert.Runbook, alert.Identity}
	lines = append(lines, strings.FieldsFunc(alert.Description, func(r rune) bool { return r == '\n' || r == '\t' })...)
	for name, value := range alert.Labels {
		lines = append(lines, name, value)
	}
	for _, line := range lines {
		require.True(t, utf8.ValidString(line) && !strings.ContainsFunc(line, unicode.IsControl), "not printable: %q", line)
	}
	_, err := json.Marshal(alert)
	require.NoError(t, err)
}
