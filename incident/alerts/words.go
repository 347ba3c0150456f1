package alerts

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// filledLines yields at most limit lines of text that are not blank, with their indentation.
func filledLines(text string, limit int) iter.Seq[string] {
	return func(yield func(string) bool) {
		left := limit
		for line := range strings.Lines(text) {
			if line = strings.TrimRightFunc(line, unicode.IsSpace); line == "" {
				continue
			}
			if left--; left < 0 || !yield(line) {
				return
			}
		}
	}
}

// allLines is a limit for [filledLines] that no input reaches.
const allLines = MaxInput

// isOneOf reports whether word is among the choices, in any letter case.
func isOneOf(word string, choices ...string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(word, choice) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

const digits = "0123456789"

// consistsOf reports whether text is made of the given characters alone.
func consistsOf(text, characters string) bool {
	return text != "" && strings.Trim(text, characters) == ""
}
