package history

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"dejavu/incident"
)

// tidy removes the differences that come from how a file was saved, so that
// they neither change an incident's key nor make it look updated.
func tidy(in *incident.Incident) {
	for _, s := range []*string{&in.ID, &in.Title, &in.Service, &in.Severity, &in.URL, &in.Runbook} {
		*s = oneLine(tidyText(*s))
	}
	in.Description, in.RootCause = tidyText(in.Description), tidyText(in.RootCause)
	for name, content := range in.Labels {
		if tidied := tidyText(content); tidied != content {
			in.Labels[name] = tidied
		}
	}
	for i := range in.Actions {
		verdict := &in.Actions[i]
		verdict.Action, verdict.Note = oneLine(tidyText(verdict.Action)), tidyText(verdict.Note)
	}
	for i := range in.Notes {
		in.Notes[i].Text = tidyText(in.Notes[i].Text)
	}
	for i := range in.Changes {
		in.Changes[i].Summary = tidyText(in.Changes[i].Summary)
	}
}

func tidyText(s string) string {
	if !isPlainASCII(s) {
		s = norm.NFC.String(strings.ReplaceAll(withoutControls(s), "\u00a0", " "))
	}
	return strings.TrimSpace(s)
}

func isPlainASCII(s string) bool {
	for i := range len(s) {
		if c := s[i]; c > '~' || c < ' ' && c != '\n' && c != '\t' {
			return false
		}
	}
	return true
}

var terminalEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)`)
})

// withoutControls drops terminal escapes, the controls that reorder text, and
// all others but the line end and the tab.
func withoutControls(s string) string {
	if strings.Contains(s, "\x1b") {
		s = terminalEscape().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r), '\u202a' <= r && r <= '\u202e', '\u2066' <= r && r <= '\u2069':
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func oneLine(s string) string {
	if strings.IndexByte(s, '\n') < 0 && strings.IndexByte(s, '\t') < 0 {
		return s
	}
	return strings.Join(strings.Fields(s), " ")
}
