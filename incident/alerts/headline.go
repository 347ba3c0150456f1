package alerts

import (
	"strings"
	"unicode"
)

// A headline is a notification's title, apart from its decoration.
type headline struct {
	title      string
	name       string // of the rule, when the title shows it beyond doubt
	resolved   bool
	grouped    bool   // in Alertmanager's grammar: "[FIRING:2] group values (other values)"
	transition string // in Datadog's or legacy Grafana's word
	priority   string
	scope      labels
}

// parseHeadline reads the titles that Alertmanager, Grafana, Datadog and
// CloudWatch write. It reports false for any other, which stays whole.
func parseHeadline(line string) (headline, bool) {
	line = strings.TrimSpace(line)
	if h, ok := parseAlarmSubject(line); ok {
		return h, true
	}
	var h headline
	var kept []string
	rest := strings.TrimLeftFunc(line, isOrnament)
	for range 4 {
		tag, after, ok := cutTag(rest)
		if !ok {
			break
		}
		if !h.decorate(tag, rest[0] == '[') && rest[0] == '[' {
			kept = append(kept, "["+tag+"]")
		}
		if rest = strings.TrimLeft(after, ": "); h.transition != "" || h.grouped && !strings.HasPrefix(rest, "[") {
			break
		}
	}
	if h.transition == "" && !h.grouped {
		return headline{title: line}, false
	}
	h.name, h.title = h.readName(rest)
	h.title = strings.TrimSpace(strings.Join(append(kept, h.title), " "))
	return h, true
}

// isOrnament reports whether r is an emoji, a bullet or a space.
func isOrnament(r rune) bool {
	return r != '[' && r != '#' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// cutTag splits text after a leading "[tag]", or after a short "tag:".
func cutTag(text string) (tag, rest string, ok bool) {
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed {
		return strings.Cut(inner, "]")
	}
	tag, rest, ok = strings.Cut(text, ": ")
	return tag, rest, ok && (isTransition(tag) || tag == "FIRING" || tag == "RESOLVED" ||
		strings.HasPrefix(strings.TrimLeft(rest, " "), "[") && strings.Count(tag, " ") < 2)
}

// decorate takes in one tag, and reports whether it was decoration.
func (h *headline) decorate(tag string, bracketed bool) bool {
	state, scope, _ := strings.Cut(tag, " on {")
	word := strings.TrimSuffix(tag, strings.TrimLeftFunc(tag, unicode.IsLetter))
	switch {
	case isOneOf(word, "FIRING", "RESOLVED") && (bracketed || word == strings.ToUpper(word)):
		h.grouped, h.resolved = true, !strings.Contains(strings.ToUpper(tag), "FIRING")
	case isTransition(state), bracketed && (state == "Alerting" || state == "OK"):
		h.transition, h.resolved, h.scope = state, isRecovery(state), labels{}
		h.scope.takeText(strings.TrimSuffix(scope, "}"))
	case len(tag) == 2 && tag[0] == 'P' && consistsOf(tag[1:], digits):
		h.priority = tag
	default:
		return false
	}
	return true
}

// readName returns the rule's name, if the text after the decoration shows it, and the title.
func (h *headline) readName(text string) (name, title string) {
	if h.grouped {
		return groupedName(text), text
	}
	// In chat, Datadog puts the scope last: "Disk is full on host:db-1".
	if cut := strings.LastIndex(text, " on "); cut > 0 {
		if scope := text[cut+len(" on "):]; strings.Contains(scope, ":") && !strings.Contains(scope, " ") && unicode.IsLetter(rune(scope[0])) {
			h.scope.takeText(scope)
			text = text[:cut]
		}
	}
	// People and programs write "[OK]" and "Warn:" too; a scope or a rarer word shows a monitor.
	if (len(h.scope) > 0 || !isOneOf(h.transition, "OK", "Warn")) && isStableName(text, h.scope) {
		name = text
	}
	return name, text
}

// groupedName finds the rule's name among label values. They are sorted by
// label name, so "alertname" leads the group's values, or else the others.
func groupedName(values string) string {
	group, others, _ := strings.Cut(values, "(")
	if group == strings.ToLower(group) {
		group = others
	}
	first, _, _ := strings.Cut(strings.TrimSpace(group), " ")
	if first = strings.TrimRight(first, ":,)"); isRuleName(first) && !isDatasourceFault(first) {
		return first
	}
	return ""
}

// isRuleName tells "HighErrorRate" and "TargetDown" from "RabbitMQ" and
// "CloudFront", which would be the first word of a longer name.
func isRuleName(word string) bool {
	if !isName(word) || !unicode.IsUpper(rune(word[0])) {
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
	return isOneOf(parts[0], "High", "Low", "No", "Slow") || isTroubleWord(strings.ToLower(parts[1])) ||
		isOneOf(parts[1], "High", "Low", "Lag", "Latency", "Missing", "Absent", "Expiry", "Expiring", "Pressure", "Usage")
}

// parseAlarmSubject reads CloudWatch's `ALARM: "name" in Region`.
func parseAlarmSubject(line string) (headline, bool) {
	state, quoted, _ := strings.Cut(line, `: "`)
	name, _, closed := strings.Cut(quoted, `" in `)
	if !closed || name == "" || state != "ALARM" && state != "OK" && state != "INSUFFICIENT_DATA" {
		return headline{}, false
	}
	h := headline{title: name, resolved: state == "OK", transition: state}
	if !strings.HasSuffix(name, "...") { // a long name is cut short
		h.name = name
	}
	return h, true
}
