// Package words turns text into the terms by which alerts and actions are compared.
//
// Terms are derived data: after any change to what this package returns, raise
// the store's index version so that existing banks are indexed again.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Split returns the words of a text in lower case, without accents, with
// CamelCase taken apart and what varies between firings left out.
func Split(text string) []string {
	text = foldAccents(text)
	words := make([]string, 0, len(text)/5+2)
	for field := range strings.FieldsSeq(text) {
		if !strings.Contains(field, "://") {
			words = joinNegation(appendField(words, field))
		}
	}
	return words
}

// joinNegation spells a closing "not healthy" as "unhealthy".
func joinNegation(words []string) []string {
	if n := len(words); n >= 2 && words[n-2] == "not" {
		switch last := words[n-1]; last {
		case "healthy", "available", "reachable", "responsive", "stable":
			return append(words[:n-2], "un"+last)
		case "up":
			return append(words[:n-2], "down")
		}
	}
	return words
}

// appendField appends the words of a run of text without spaces.
func appendField(words []string, field string) []string {
	for start := 0; start < len(field); {
		r, size := utf8.DecodeRuneInString(field[start:])
		switch {
		case isUnspaced(r):
			end := runEnd(field, start, isUnspaced)
			words, start = appendPairs(words, field[start:end]), end
		case isWordRune(r):
			end := runEnd(field, start, isWordRune)
			words, start = appendChunk(words, field[:start], field[start:end], field[end:]), end
		default:
			start += size
		}
	}
	return words
}

// appendChunk appends the words of a run of letters and digits, given what touches it on each side.
func appendChunk(words []string, before, chunk, after string) []string {
	switch {
	case strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’"):
		if chunk == "t" && len(words) > 0 { // isn't, can't
			words[len(words)-1] = "not"
			return words
		}
	case strings.HasSuffix(before, "-") && isPodSuffix(chunk):
		return words
	}
	if !strings.ContainsFunc(chunk, func(r rune) bool { return '0' <= r && r <= '9' }) {
		return appendCamel(words, chunk)
	}
	previous := ""
	if len(words) > 0 {
		previous = words[len(words)-1]
	}
	if code, ok := tellingCode(previous, before, chunk, after); ok {
		return append(words, code)
	}
	return appendCamel(words, stableLetters(chunk))
}

// appendCamel appends the parts of "KubePodOOMKilled": kube, pod, oom, killed.
func appendCamel(words []string, chunk string) []string {
	start := 0
	for i := 1; i < len(chunk); i++ {
		// The SQL of MySQL and PostgreSQL is no word of its own: they are not alike.
		if startsPart(chunk, i) && !strings.HasPrefix(chunk[i:], "SQL") {
			words, start = append(words, strings.ToLower(chunk[start:i])), i
		}
	}
	if start < len(chunk) {
		words = append(words, strings.ToLower(chunk[start:]))
	}
	return words
}

func startsPart(chunk string, i int) bool {
	switch {
	case !isUpper(chunk[i]) || i == 1: // gRPC and IPv6 are one word
		return false
	case isLower(chunk[i-1]):
		return true
	}
	// The last capital of a run starts the next part, unless a plural follows: IPs.
	return i+2 < len(chunk) && isLower(chunk[i+1]) && isLower(chunk[i+2]) ||
		i+1 < len(chunk) && isLower(chunk[i+1]) && chunk[i+1] != 's'
}

// appendPairs appends each two neighbouring characters, which stand in for
// words in scripts that are written without spaces.
func appendPairs(words []string, run string) []string {
	runes := []rune(run)
	if len(runes) == 1 {
		return append(words, run)
	}
	for i := range len(runes) - 1 {
		words = append(words, string(runes[i:i+2]))
	}
	return words
}

func runEnd(text string, start int, belongs func(rune) bool) int {
	for i, r := range text[start:] {
		if !belongs(r) {
			return start + i
		}
	}
	return len(text)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isLower(byte(r)) || isUpper(byte(r)) || isDigit(byte(r))
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// foldAccents drops the accents of alphabetic scripts and unifies full-width forms.
func foldAccents(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if 0x0300 <= r && r <= 0x036F {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}
