package alerts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dejavu/incident"
	"dejavu/incident/redact"
)

// The most characters that are kept of each part of an alert.
const (
	maxTitle       = 300
	maxDescription = 4000
	maxField       = 1000
	maxLink        = 8000
)

// tidy bounds an alert's texts and makes them safe to print.
func tidy(a incident.Alert) incident.Alert {
	title, description := printable(a.Title), printable(a.Description)
	if title == "" {
		title, description = description, ""
	}
	title, below, _ := strings.Cut(title, "\n")
	title, overflow := cutAtWord(oneLine(title), maxTitle)
	a.Title = title
	a.Description, _ = cutAtWord(paragraphs(overflow, below, description), maxDescription)
	a.Service, a.Severity, a.Identity = field(a.Service), field(a.Severity), field(a.Identity)
	a.URL, a.Runbook = clip(oneLine(a.URL), maxLink), clip(oneLine(a.Runbook), maxLink)
	a.Status = cmp.Or(a.Status, incident.Firing)
	if len(a.Labels) == 0 {
		a.Labels = nil
	}
	return a
}

// field returns text as one short, printable line.
func field(text string) string { return clip(oneLine(text), maxField) }

func oneLine(text string) string {
	if text = printable(text); strings.ContainsAny(text, "\n\t") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// printable drops terminal escapes, control characters and invisible marks, and trims the ends.
func printable(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\r\n", "\n"), "\r", "\n")
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && (r == '\u200b' || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, redact.Printable(text)))
}

// clip returns at most limit characters of text.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for i := range text {
		if limit--; limit < 0 {
			return text[:i]
		}
	}
	return text
}

// cutAtWord splits text after at most limit characters, between words if it has any nearby.
func cutAtWord(text string, limit int) (head, rest string) {
	head = clip(text, limit)
	if len(head) == len(text) {
		return text, ""
	}
	if space := strings.LastIndexAny(text[:len(head)+1], " \n"); space > len(head)/2 {
		head = head[:space]
	}
	return strings.TrimSpace(head), strings.TrimSpace(text[len(head):])
}

// paragraphs joins the parts that say something new, one to a line.
func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" && !slices.Contains(kept, part) {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n")
}
