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

	letter   = lower | upper
	alnum    = letter | digit
	wordlike = alnum | joiner
)

// classes is a table because every byte of every text is looked up in it.
var classes = [256]class{
	'a': lower, 'b': lower, 'c': lower, 'd': lower, 'e': lower, 'f': lower, 'g': lower, 'h': lower, 'i': lower,
	'j': lower, 'k': lower, 'l': lower, 'm': lower, 'n': lower, 'o': lower, 'p': lower, 'q': lower, 'r': lower,
	's': lower, 't': lower, 'u': lower, 'v': lower, 'w': lower, 'x': lower, 'y': lower, 'z': lower,
	'A': upper, 'B': upper, 'C': upper, 'D': upper, 'E': upper, 'F': upper, 'G': upper, 'H': upper, 'I': upper,
	'J': upper, 'K': upper, 'L': upper, 'M': upper, 'N': upper, 'O': upper, 'P': upper, 'Q': upper, 'R': upper,
	'S': upper, 'T': upper, 'U': upper, 'V': upper, 'W': upper, 'X': upper, 'Y': upper, 'Z': upper,
	'0': digit, '1': digit, '2': digit, '3': digit, '4': digit, '5': digit, '6': digit, '7': digit, '8': digit, '9': digit,
	'-': joiner, '_': joiner, '.': joiner, ' ': blank, '\t': blank,
}

func (k class) has(c byte) bool { return k&classes[c] != 0 }

// skip returns the index of the first byte from i on that is not in the class.
func (k class) skip(text string, i int) int {
	for i < len(text) && k.has(text[i]) {
		i++
	}
	return i
}

// covers reports whether text is made of the class alone.
func (k class) covers(text string) bool { return k.skip(text, 0) == len(text) }

// classesIn returns the kinds of character that text has. Other characters add none.
func classesIn(text string) class {
	var found class
	for i := range len(text) {
		found |= classes[text[i]]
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
