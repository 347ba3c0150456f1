// Package prose reads what people wrote about an incident, without a model.
//
// [Postmortem] turns a Markdown postmortem into an incident, and [Propose]
// finds in an incident's notes what was tried and how it went. Both give the
// same answer for the same text, and both read English only.
package prose

import (
	"strings"
	"unicode/utf8"
)

// shorten cuts text to at most limit characters, at a space where it can.
func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	kept := string([]rune(text)[:limit-1])
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)/2 {
		kept = kept[:space]
	}
	return kept + "…"
}

// containsAny reports whether text contains one of parts.
func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
