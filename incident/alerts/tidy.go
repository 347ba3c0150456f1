package alerts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dejavu/incident"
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

// printable drops terminal escapes and control characters, and trims the ends.
func printable(text string) string {
	if !strings.ContainsFunc(text, isUnprintable) {
		return strings.TrimSpace(text)
	}
	var kept strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\x1b':
			size = escapeLength(text)
		case r == '\r' && !strings.HasPrefix(text, "\r\n"):
			kept.WriteByte('\n')
		case r == utf8.RuneError || !isUnprintable(r):
			kept.WriteRune(r)
		}
		text = text[size:]
	}
	return strings.TrimSpace(kept.String())
}

func isUnprintable(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == '\x7f'
	}
	return r == utf8.RuneError || r == '\u200b' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// escapeLength returns the length of the terminal escape at the start of text.
func escapeLength(text string) int {
	switch {
	case strings.HasPrefix(text, "\x1b["): // colours and cursor moves end at a letter
		final := strings.TrimLeft(text[2:], "0123456789;:?<=>")
		if final != "" && final[0] >= '@' && final[0] <= '~' {
			final = final[1:]
		}
		return len(text) - len(final)
	case strings.HasPrefix(text, "\x1b]"): // titles and links end at a bell or another escape
		if end := strings.IndexAny(text[2:], "\a\x1b\n"); end >= 0 {
			return 2 + end
		}
		return len(text)
	case strings.HasPrefix(text, "\x1b\\"):
		return 2
	}
	return 1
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
