package incident

import (
	"strings"
	"time"
	"unicode"
)

// AlertStatus says whether an alert still fires.
type AlertStatus string

// The statuses of an alert.
const (
	Firing    AlertStatus = "firing"
	Recovered AlertStatus = "resolved"
)

// NameLabel is the label that holds the name of the rule that fired.
// Alerts with the same name are of one kind.
const NameLabel = "alertname"

// An Alert is what came in: a page, a payload or a typed phrase.
type Alert struct {
	Title       string            `json:"title"`
	Description string            `json:"description,omitempty"`
	Service     string            `json:"service,omitempty"`
	Severity    string            `json:"severity,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Status      AlertStatus       `json:"status"`
	StartedAt   time.Time         `json:"opened_at,omitzero"`
	EndedAt     time.Time         `json:"resolved_at,omitzero"`
	URL         string            `json:"url,omitempty"`
	Runbook     string            `json:"runbook,omitempty"`
	// Identity is the sender's name for this alert, such as a fingerprint, the
	// same in every notification about it. With StartedAt it names one episode.
	Identity string   `json:"identity,omitempty"`
	Files    []string `json:"files,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
}

// An Episode is one firing of one alert.
type Episode struct {
	Identity string    `json:"identity"`
	Start    time.Time `json:"start,omitzero"`
	// End is zero while the alert fires.
	End time.Time `json:"end,omitzero"`
}

// Name returns the name of the rule that fired, or "" when the alert has none.
func (a Alert) Name() string { return a.Labels[NameLabel] }

// Subject returns the service, in a spelling fit for comparing. Where no
// service is named, the workload stands in.
func (a Alert) Subject() string {
	if a.Service != "" {
		return ServiceKey(a.Service)
	}
	if workload := a.label("service", "app", "app_kubernetes_io_name", "deployment", "statefulset", "daemonset", "workload"); workload != "" {
		return ServiceKey(workload)
	}
	return ServiceKey(workloadOf(a.Labels["pod"]))
}

// Environment returns where the alert fired, such as "prod", or "" when it does not say.
func (a Alert) Environment() string {
	if named := strings.ToLower(a.label("environment", "env", "stage")); named != "" {
		if common, ok := commonEnvironment(named); ok {
			return common
		}
		return named
	}
	for _, label := range []string{"namespace", "cluster"} {
		for word := range strings.FieldsFuncSeq(strings.ToLower(a.Labels[label]), isSeparator) {
			if common, ok := commonEnvironment(word); ok {
				return common
			}
		}
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(a.Title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if common, _ := commonEnvironment(word); word == "prod" || word == "production" || word == "staging" { // the rest are plain words too
			return common
		}
	}
	return ""
}

// ServiceKey returns one spelling for "Payments API", "payments_api" and "payments-api".
func ServiceKey(name string) string {
	if !strings.ContainsAny(name, " _") {
		return strings.ToLower(name)
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
}

// label returns the first of the named labels that is set.
func (a Alert) label(names ...string) string {
	for _, name := range names {
		if value := a.Labels[name]; value != "" {
			return value
		}
	}
	return ""
}

func commonEnvironment(word string) (string, bool) {
	switch word {
	case "prod", "production", "prd":
		return "prod", true
	case "staging", "stage", "stg":
		return "staging", true
	case "dev", "development":
		return "dev", true
	case "qa", "uat", "test", "sandbox":
		return word, true
	}
	return "", false
}

func isSeparator(r rune) bool { return r == ' ' || r == '_' || r == '-' }

// workloadOf strips the suffixes that Kubernetes adds to a workload's name to name its pods.
func workloadOf(pod string) string {
	for range 2 {
		cut := strings.LastIndexByte(pod, '-')
		if cut <= 0 || !isGenerated(pod[cut+1:]) {
			break
		}
		pod = pod[:cut]
	}
	return pod
}

// isGenerated reports whether a part of a name is an ordinal or a random
// suffix, which Kubernetes draws from an alphabet without vowels.
func isGenerated(part string) bool {
	only := func(alphabet string) bool { return strings.Trim(part, alphabet) == "" }
	return only("0123456789") ||
		len(part) >= 5 && only("bcdfghjklmnpqrstvwxz0123456789") ||
		len(part) >= 8 && only("abcdef0123456789")
}
