package headline

import (
	"strings"
	"unicode"
)

const digits = "0123456789"

// groupedName finds the rule's name among label values. They are sorted by
// label name, so "alertname" leads the group's values, or else the others.
func groupedName(values string) string {
	group, others, _ := strings.Cut(values, "(")
	if group == strings.ToLower(group) {
		group = others
	}
	first, _, _ := strings.Cut(strings.TrimSpace(group), " ")
	if first = strings.TrimRight(first, ":,)"); isRuleName(first) && !IsDatasourceFault(first) {
		return first
	}
	return ""
}

// isRuleName tells "HighErrorRate" and "TargetDown" from "RabbitMQ" and
// "CloudFront", which would be the first word of a longer name.
func isRuleName(word string) bool {
	if !IsName(word) || !unicode.IsUpper(rune(word[0])) {
		return false
	}
	parts, start := []string(nil), 0
	isUpper := func(i int) bool { return word[i] >= 'A' && word[i] <= 'Z' }
	for i := 1; i < len(word); i++ {
		if isUpper(i) && (!isUpper(i-1) || i+1 < len(word) && !isUpper(i+1)) {
			parts, start = append(parts, word[start:i]), i
		}
	}
	if parts = append(parts, word[start:]); len(parts) != 2 {
		return len(parts) > 2
	}
	switch strings.ToLower(parts[0]) {
	case "high", "low", "no", "slow":
		return true
	}
	switch last := strings.ToLower(parts[1]); last {
	case "high", "low", "lag", "latency", "missing", "absent", "expiry", "expiring", "pressure", "usage":
		return true
	default:
		return IsTroubleWord(last)
	}
}

// IsStableName reports whether a monitor's name is the same each time that it
// fires, rather than a template filled in with a host or a reading.
func IsStableName(name string, scope map[string]string) bool {
	for word := range strings.FieldsSeq(name) {
		word = strings.Trim(word, `()[]{}"',.:;`)
		isStatusClass := len(word) == 3 && strings.EqualFold(word[1:], "xx")
		if word != "" && strings.ContainsAny(word[:1], digits) && !isStatusClass ||
			strings.ContainsAny(word, digits) && strings.ContainsAny(word, ".-_:/") {
			return false
		}
	}
	for _, value := range scope {
		if value != "" && strings.Contains(name, value) {
			return false
		}
	}
	return !strings.Contains(name, "{{")
}

// IsDatasourceFault reports whether name is one that Grafana gives to any rule whose query fails.
func IsDatasourceFault(name string) bool {
	return name == "DatasourceNoData" || name == "DatasourceError"
}

// IsTroubleWord reports whether a lower-case word says that something is wrong.
func IsTroubleWord(word string) bool {
	switch word {
	case "fail", "fails", "failed", "failing", "failure", "failures", "fatal", "panic", "crash", "crashed", "crashing",
		"down", "full", "slow", "stuck", "broken", "killed", "oomkilled", "deadlock", "segfault", "corrupt", "corrupted",
		"refused", "denied", "rejected", "unable", "cannot", "unavailable", "unreachable", "unhealthy", "invalid",
		"timeout", "timeouts", "exceeded", "exhausted", "expired", "errors", "5xx", "500s":
		return true
	}
	return strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception")
}

// IsNameRune reports whether r may stand in the name of a rule or a label.
func IsNameRune(r rune) bool {
	return r == '_' || r == '.' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// IsName reports whether text could be the name of a rule or a label.
func IsName(text string) bool { return text != "" && strings.TrimFunc(text, IsNameRune) == "" }
