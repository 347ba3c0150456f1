package alerts

import (
	"cmp"
	"slices"
	"strings"

	"dejavu/incident"
	"dejavu/incident/internal/headline"
)

// isSlackMessage recognises what is posted to an incoming webhook, or exported from a channel.
func isSlackMessage(doc node) bool {
	return doc.at("attachments", "blocks").IsArray() || doc.has("text") && doc.at("channel", "username", "icon_emoji").Exists()
}

func readSlackMessage(r *reading, doc node) {
	lines := appendBlocks([]string{doc.text("text")}, doc)
	for attachment := range doc.at("attachments").items() {
		lines = append(lines, attachment.text("title"), attachment.text("pretext"), attachment.text("text"))
		for f := range attachment.at("fields").items() {
			lines = append(lines, titled(f.text("title"), f.text("value")))
		}
		lines = appendBlocks(lines, attachment)
		if !attachment.at("title", "text", "blocks").Exists() {
			lines = append(lines, attachment.text("fallback"))
		}
	}
	readPaste(r, paragraphs(lines[:min(len(lines), maxListed)]...))
}

func appendBlocks(lines []string, message node) []string {
	for block := range message.at("blocks").items() {
		lines = append(lines, block.text("text.text"))
		for f := range block.at("fields").items() {
			lines = append(lines, strings.Replace(f.text("text"), "\n", " ", 1))
		}
	}
	return lines
}

// isPaste recognises a notification copied from a chat or a mail: it has a
// sender's line or a monitor's headline near the top, or lists an alertname.
func isPaste(text string) bool {
	const top, span = 5, 40
	n := 0
	for line := range filledLines(text, span) {
		line, _ = stripMarkup(clip(line, maxField))
		if n++; n <= top {
			if head, ok := headline.Parse(line); head.Grouped || (ok || isSenderLine(line)) && !isLog(text) {
				return true
			}
		}
		if hasAnyPrefix(strings.ToLower(strings.TrimLeft(line, "-•◦* ")), "alertname =", "alertname:") || isLabelSet(line) {
			return true
		}
	}
	return false
}

// isLabelSet recognises Prometheus's `{alertname="…", …}`, with or without its braces.
func isLabelSet(line string) bool {
	return hasAnyPrefix(strings.TrimPrefix(line, "ALERTS"), `{alertname="`, `alertname="`)
}

// A message is one notification in a paste.
type message struct {
	title, runbook string
	lines          []string
	grouped        bool
}

// readPaste reads one alert for each headline, or one in all if there is none.
func readPaste(r *reading, text string) {
	if !r.fits(text) {
		return
	}
	messages := []message{{}}
	for line := range filledLines(text, allLines) {
		line, runbook := stripMarkup(line)
		m := &messages[len(messages)-1]
		// Under Alertmanager's headline, "Warn: …" is part of the body.
		if head, ok := headline.Parse(line); ok && line != m.title && (head.Grouped || !m.grouped) {
			if m.title != "" {
				messages = append(messages, message{})
				m = &messages[len(messages)-1]
			}
			m.title, m.grouped = line, head.Grouped
		} else if line != m.title {
			m.take(line)
		}
		m.runbook = cmp.Or(m.runbook, runbook)
	}
	for _, m := range messages {
		r.add(m.alert())
	}
}

func (m *message) take(line string) {
	switch {
	case isSenderLine(line):
		// The sender's name has the line above when this one starts with the badge or the time.
		first, _, _ := strings.Cut(line, " ")
		if last := len(m.lines) - 1; last >= 0 && (first == "APP" || isClock(first)) && strings.Count(m.lines[last], " ") < 3 && !strings.ContainsAny(m.lines[last], ":=") {
			m.lines = m.lines[:last]
		}
	case isLabelSet(line):
		m.lines = append(m.lines, "Labels:")
		for name, value := range pairs(line) {
			if name != "alertstate" {
				m.lines = append(m.lines, "- "+name+" = "+value)
			}
		}
	case !isChrome(line):
		m.lines = append(m.lines, line)
	}
}

func (m *message) alert() incident.Alert {
	b := parseBody(strings.Join(m.lines, "\n"))
	title := m.title
	if title == "" && len(b.prose) > 0 && b.shared().annotations["summary"] == "" {
		title, b.prose = b.prose[0], b.prose[1:]
	}
	alert := relayed(title, b)
	alert.Runbook = cmp.Or(alert.Runbook, m.runbook)
	return alert
}

// isSenderLine recognises "APP  3:12 AM", "oncall  03:12" and "3:12".
func isSenderLine(line string) bool {
	line = strings.Trim(line, "[]")
	line = strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(line, "AM"), "PM"))
	clock := line[strings.LastIndexAny(line, " [")+1:]
	sender := strings.TrimRight(strings.TrimSuffix(line, clock), "[")
	return isClock(clock) && len(sender) < 60 &&
		(sender == "" || strings.HasSuffix(sender, "  ") || containsAny(sender, "APP ", "Today at ", "Yesterday at "))
}

func isClock(word string) bool {
	hours, minutes, _ := strings.Cut(word, ":")
	return len(hours) <= 2 && len(minutes) == 2 && consistsOf(hours, digits) && consistsOf(minutes, digits)
}

// isChrome recognises the lines that a chat window adds to a message.
func isChrome(line string) bool {
	return isOneOf(line, "", "Show more", "Show less", "APP", "(edited)", "View thread", "Runbook") ||
		isOneOf(strings.TrimLeft(line, digits), " reply", " replies") ||
		hasAnyPrefix(line, "Added by ", "Last reply ", "Grafana v")
}

// stripMarkup returns a line of Slack's markup as plain text, and the runbook that it links to.
func stripMarkup(line string) (text, runbook string) {
	line, runbook = stripLinks(printable(line))
	if strings.ContainsAny(line, "*`:") {
		words := strings.Split(strings.ReplaceAll(line, "`", ""), " ")
		for i, word := range words {
			if bare := strings.Trim(strings.Replace(word, "*:", ":", 1), "*"); bare != "" {
				words[i] = bare
			}
		}
		line = strings.Join(slices.DeleteFunc(words, isEmojiCode), " ")
	}
	for _, entity := range [][2]string{{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", `"`}, {"&#39;", "'"}, {"&amp;", "&"}} {
		line = strings.ReplaceAll(line, entity[0], entity[1])
	}
	return strings.TrimSpace(strings.TrimLeft(line, "> ")), strings.ReplaceAll(runbook, "&amp;", "&")
}

func isEmojiCode(word string) bool {
	return len(word) > 2 && word[0] == ':' && word[len(word)-1] == ':' && consistsOf(word, "abcdefghijklmnopqrstuvwxyz_+-:"+digits)
}

// stripLinks replaces <url|text> with its text and drops mentions.
func stripLinks(line string) (text, runbook string) {
	if !strings.Contains(line, "<") {
		return line, ""
	}
	var plain strings.Builder
	for {
		before, rest, _ := strings.Cut(line, "<")
		inner, after, closed := strings.Cut(rest, ">")
		if !closed {
			return plain.String() + line, runbook
		}
		plain.WriteString(before)
		switch target, label, _ := strings.Cut(inner, "|"); {
		case isLink(target) && (mentionsRunbook(inner) || mentionsRunbook(before)):
			runbook = cmp.Or(runbook, target)
			if mentionsRunbook(before) {
				label = target
			}
			plain.WriteString(label)
		case isLink(target):
			plain.WriteString(cmp.Or(label, target))
		case !hasAnyPrefix(target, "!", "@", "#"):
			plain.WriteString("<" + inner + ">")
		}
		line = after
	}
}
