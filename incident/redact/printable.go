package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	bell   = '\a'
	escape = '\x1b'
	// c1Offset is the distance from the byte after an escape to the single
	// control character that means the same as the two.
	c1Offset = 0x40
)

// Printable returns text without what could command a terminal or disguise
// what it says: escape sequences, control characters other than newline and
// tab, bidirectional overrides and invalid UTF-8.
func Printable(text string) string {
	n := printableLen(text)
	if n == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for n < len(text) {
		out.WriteString(text[:n])
		text = text[n+controlLen(text[n:]):]
		n = printableLen(text)
	}
	out.WriteString(text)
	return out.String()
}

// printableLen returns the length of the longest prefix that may stay.
func printableLen(text string) int {
	for i := 0; i < len(text); {
		if c := text[i]; ' ' <= c && c <= '~' || c == '\n' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || unicode.IsControl(r) || isBidiOverride(r) {
			return i
		}
		i += size
	}
	return len(text)
}

func isBidiOverride(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// controlLen returns the length of the unprintable character that starts text,
// with the rest of the ECMA-48 sequence that it opens.
func controlLen(text string) int {
	r, n := utf8.DecodeRuneInString(text)
	var opener rune
	switch {
	case r == escape && inRange(at(text, 1), '0', '~'):
		opener, n = rune(text[1]), 2
	case r == escape:
		return sequenceEnd(text, n, '/')
	case inRange(r, 0x80, 0x9f):
		opener = r - c1Offset
	}
	switch opener {
	case '[':
		return sequenceEnd(text, n, '?')
	case ']', 'P', 'X', '^', '_':
		return n + commandStringLen(text[n:])
	}
	return n
}

// sequenceEnd skips parameter bytes, which range up to last, and one final byte.
func sequenceEnd(text string, i int, last byte) int {
	for inRange(at(text, i), ' ', last) {
		i++
	}
	if inRange(at(text, i), last+1, '~') {
		i++
	}
	return i
}

// commandStringLen returns the length of a window title, a link or the like,
// up to its terminator. One that is never terminated stays, as harmless text.
func commandStringLen(text string) int {
	end := strings.IndexFunc(text, unicode.IsControl)
	if end < 0 {
		return 0
	}
	if rest := text[end:]; rest[0] == bell || strings.HasPrefix(rest, "\x1b\\") || strings.HasPrefix(rest, "\u009c") {
		return end
	}
	return 0
}
