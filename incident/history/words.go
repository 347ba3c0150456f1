package history

import (
	"regexp"
	"strings"
	"sync"

	"dejavu/incident"
)

// statusOf reads the words that trackers and teams use for a status.
func statusOf(word string) (status incident.Status, known bool) {
	switch fold(word) {
	case "resolved", "closed", "done", "fixed", "complete", "completed", "solved", "recovered", "finished",
		"postmortem", "learning", "archived", "canceled", "cancelled":
		return incident.Resolved, true
	case "open", "opened", "reopened", "new", "active", "firing", "triggered", "acknowledged", "ongoing", "unresolved",
		"inprogress", "investigating", "identified", "monitoring", "mitigated", "triage", "live", "paused",
		"onhold", "pending", "todo":
		return incident.Open, true
	}
	return "", false
}

// truthOf reads yes and no as people and programs spell them.
func truthOf(word string) (truth, known bool) {
	switch strings.ToLower(strings.TrimSuffix(strings.Trim(word, " \t\n.!"), "\ufe0f")) {
	case "true", "yes", "y", "t", "1", "1.0", "on", "✓", "✔", "✅":
		return true, true
	case "false", "no", "n", "f", "0", "0.0", "off", "✗", "✘", "❌":
		return false, true
	}
	return false, false
}

// outcomeOf reads how an action went.
func outcomeOf(word string) (outcome incident.Outcome, known bool) {
	if truth, known := truthOf(word); known {
		if truth {
			return incident.Worked, true
		}
		return incident.Failed, true
	}
	switch fold(word) {
	case "worked", "success", "successful", "succeeded", "fixed", "resolved", "helped", "ok":
		return incident.Worked, true
	case "mitigated":
		return incident.Mitigated, true
	case "failed", "fail", "failure", "unsuccessful", "didntwork", "didnotwork", "didnthelp", "didnothelp", "noeffect", "nochange":
		return incident.Failed, true
	case "worse", "madeitworse", "madeworse":
		return incident.Worse, true
	}
	return "", false
}

// isPlaceholder reports whether a cell holds only a way of saying that it is empty.
func isPlaceholder(cell string) bool {
	switch strings.ToLower(strings.Trim(cell, " \t\n.?-–—")) {
	case "", "n/a", "#n/a", "na", "nan", "nat", "none", "nothing", "null", "nil", "tbd", "tbc", "todo", "unknown":
		return true
	}
	return false
}

var severityTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(sev|severity|s|p)[ _-]?[0-5]$`)
})

// tag reads a tracker's free-form label: "service:api", "Service::api" and
// "sev1" fill those fields, other pairs become labels, and bare words are
// gathered in the label "tags".
func (e *entry) tag(tag string) {
	in := &e.Incident
	tag = strings.TrimSpace(tag)
	name, content := tag, ""
	if at := strings.IndexAny(tag, ":=/"); at > 0 {
		name, content = strings.TrimSpace(tag[:at]), strings.TrimSpace(strings.TrimLeft(tag[at+1:], ":"))
	}
	switch folded := fold(name); {
	case tag == "" || strings.EqualFold(tag, "incident"):
	case content == "" && in.Severity == "" && severityTag().MatchString(tag):
		in.Severity = tag
	case content == "" && in.Labels["tags"] == "":
		e.label("tags", tag)
	case content == "":
		if len(in.Labels["tags"]) < maxTags {
			e.label("tags", in.Labels["tags"]+", "+tag)
		}
	case in.Service == "" && (folded == "service" || folded == "svc" || folded == "component"):
		in.Service = content
	case in.Severity == "" && (folded == "severity" || folded == "sev" || folded == "priority"):
		in.Severity = content
	default:
		e.label(strings.ToLower(name), content)
	}
}

// maxTags bounds the label "tags", in bytes.
const maxTags = 4096

// services names the first as the incident's service, and keeps the others in a label.
func (e *entry) services(names []string) {
	if len(names) > 0 {
		e.Incident.Service = names[0]
	}
	if len(names) > 1 {
		e.label("services", strings.Join(names, ", "))
	}
}

// namesOf returns the name of each object, and the text of each scalar.
func namesOf(values []value) []string {
	var found []string
	for _, v := range values {
		s := strings.TrimSpace(v.text)
		if v.kind == object {
			s = v.str("name")
		}
		if s != "" {
			found = append(found, s)
		}
	}
	return found
}

// split cuts a cell at any of the separators, and drops the blanks.
func split(cell, separators string) []string {
	var parts []string
	for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// prefixed returns an id with a prefix, or nothing when there is no id.
func prefixed(prefix, id string) string {
	if id == "" {
		return ""
	}
	return prefix + id
}
