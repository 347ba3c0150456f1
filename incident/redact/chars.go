package redact

import "strings"

// A class is a set of kinds of ASCII character.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	joiner // - _ .
	blank  // space and tab
	other

	letter   = lower | upper
	alnum    = letter | digit
	wordlike = alnum | joiner
)

func classOf(c byte) class {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case c == ' ' || c == '\t':
		return blank
	case '0' <= c && c <= '9':
		return digit
	case 'A' <= c && c <= 'Z':
		return upper
	case c == '-' || c == '_' || c == '.':
		return joiner
	}
	return other
}

func (k class) has(c byte) bool { return k&classOf(c) != 0 }

// skip returns the index of the first byte from i on that is not in the class.
func (k class) skip(text string, i int) int {
	for i < len(text) && k.has(text[i]) {
		i++
	}
	return i
}

// covers reports whether text is made of the class alone.
func (k class) covers(text string) bool { return k.skip(text, 0) == len(text) }

// classesIn returns the kinds of character that text has.
func classesIn(text string) class {
	var found class
	for i := range len(text) {
		found |= classOf(text[i])
	}
	return found
}

// at returns the byte at i. Outside the text it is a newline, so that the
// text's edges are a line's edges.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

func inRange[T byte | rune](c, low, high T) bool { return low <= c && c <= high }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// until returns the index of the first of stops from i on, or the text's length.
func until(text string, i int, stops string) int {
	if n := strings.IndexAny(text[i:], stops); n >= 0 {
		return i + n
	}
	return len(text)
}

// listed reports whether word, in any case, is among the space-separated words of list.
func listed(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if strings.EqualFold(word, entry) {
			return true
		}
	}
	return false
}
