// Package headline reads the titles that monitors give their notifications, so
// that a live alert and a tracker's record of it get the same name.
package headline

import (
	"iter"
	"maps"
	"strings"
	"unicode"
)

// A Headline is a notification's title, apart from its decoration.
type Headline struct {
	Title      string
	Name       string // of the rule, when the title shows it beyond doubt
	Resolved   bool
	Grouped    bool   // in Alertmanager's grammar: "[FIRING:2] group values (other values)"
	Transition string // in Datadog's or legacy Grafana's word
	Priority   string
	Scope      string // as [Tags] reads it
}

// Parse reads the titles that Alertmanager, Grafana, Datadog and
// CloudWatch write. It reports false for any other, which stays whole.
func Parse(line string) (Headline, bool) {
	line = strings.TrimSpace(line)
	if h, ok := parseAlarmSubject(line); ok {
		return h, true
	}
	var h Headline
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
		if rest = strings.TrimLeft(after, ": "); h.Transition != "" || h.Grouped && !strings.HasPrefix(rest, "[") {
			break
		}
	}
	if h.Transition == "" && !h.Grouped {
		return Headline{Title: line}, false
	}
	h.Name, h.Title = h.readName(rest)
	h.Title = strings.TrimSpace(strings.Join(append(kept, h.Title), " "))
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
	return tag, rest, ok && (IsTransition(tag) || tag == "FIRING" || tag == "RESOLVED" ||
		strings.HasPrefix(strings.TrimLeft(rest, " "), "[") && strings.Count(tag, " ") < 2)
}

// decorate takes in one tag, and reports whether it was decoration.
func (h *Headline) decorate(tag string, bracketed bool) bool {
	state, scope, _ := strings.Cut(tag, " on {")
	word := strings.TrimSuffix(tag, strings.TrimLeftFunc(tag, unicode.IsLetter))
	switch {
	case (strings.EqualFold(word, "FIRING") || strings.EqualFold(word, "RESOLVED")) && (bracketed || word == strings.ToUpper(word)):
		h.Grouped, h.Resolved = true, !strings.Contains(strings.ToUpper(tag), "FIRING")
	case IsTransition(state), bracketed && (state == "Alerting" || state == "OK"):
		h.Transition, h.Resolved, h.Scope = state, IsRecovery(state), strings.TrimSuffix(scope, "}")
	case len(tag) == 2 && tag[0] == 'P' && strings.Contains(digits, tag[1:]):
		h.Priority = tag
	default:
		return false
	}
	return true
}

// readName returns the rule's name, if the text after the decoration shows it, and the title.
func (h *Headline) readName(text string) (name, title string) {
	if h.Grouped {
		return groupedName(text), text
	}
	// In chat, Datadog puts the scope last: "Disk is full on host:db-1".
	if cut := strings.LastIndex(text, " on "); cut > 0 {
		if scope := text[cut+len(" on "):]; strings.Contains(scope, ":") && !strings.Contains(scope, " ") && unicode.IsLetter(rune(scope[0])) {
			h.Scope, text = strings.TrimPrefix(h.Scope+","+scope, ","), text[:cut]
		}
	}
	// People and programs write "[OK]" and "Warn:" too; a scope or a rarer word shows a monitor.
	if (h.Scope != "" || h.Transition != "OK" && h.Transition != "Warn") && IsStableName(text, maps.Collect(Tags(h.Scope))) {
		name = text
	}
	return name, text
}

// parseAlarmSubject reads CloudWatch's `ALARM: "name" in Region`.
func parseAlarmSubject(line string) (Headline, bool) {
	state, quoted, _ := strings.Cut(line, `: "`)
	name, _, closed := strings.Cut(quoted, `" in `)
	if !closed || name == "" || state != "ALARM" && state != "OK" && state != "INSUFFICIENT_DATA" {
		return Headline{}, false
	}
	h := Headline{Title: name, Resolved: state == "OK", Transition: state}
	if !strings.HasSuffix(name, "...") { // a long name is cut short
		h.Name = name
	}
	return h, true
}

// IsTransition reports whether word is one of a monitor's changes of state.
func IsTransition(word string) bool {
	switch strings.TrimPrefix(word, "Re-") {
	case "Triggered", "Recovered", "Warn", "No Data", "No data", "Renotify":
		return true
	}
	return false
}

// IsRecovery reports whether a monitor's change of state ends the alert.
func IsRecovery(transition string) bool {
	return strings.EqualFold(transition, "Recovered") || strings.EqualFold(transition, "OK")
}

// Tags yields the "name:value" tags that commas separate. A bare tag is its own flag.
func Tags(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for tag := range strings.SplitSeq(text, ",") {
			name, value := tag, "true"
			if cut := strings.IndexAny(tag, ":="); cut >= 0 {
				name, value = tag[:cut], tag[cut+1:]
			}
			if name = strings.TrimSpace(name); name != "" && !yield(name, strings.TrimSpace(value)) {
				return
			}
		}
	}
}
