package brief

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"dejavu/cmd/internal/view"
)

// The most tokens that one stored text takes.
const (
	fullTokens     = 1000
	sentenceTokens = 50
	lineTokens     = 24
	stubTokens     = 12
)

// trim returns stored text as one line, of the length that a detail allows.
func trim(text string, d detail) string {
	switch d {
	case full:
		return Clip(view.Clean(text), fullTokens)
	case oneLine:
		return Clip(view.Clean(text), lineTokens)
	}
	return Clip(view.Clean(text), stubTokens)
}

// trimSentence is trim for a text whose end may reverse its start, and so is given more room.
func trimSentence(text string, d detail) string {
	switch d {
	case full:
		return trim(text, full)
	case oneLine:
		return Clip(view.Clean(text), sentenceTokens)
	}
	return trim(text, oneLine)
}

// trimID leaves whole any id that a tool would issue.
func trimID(id string) string { return Clip(view.Clean(id), sentenceTokens) }

// quote marks stored text as data, after a label. It returns "" for none.
func quote(label, text string) string {
	if text == "" {
		return ""
	}
	return join(label, strconv.Quote(text))
}

// bare is quote for ids and names, which need no quotes when they are one plain word.
func bare(label string, names ...string) string {
	var words []string
	for _, name := range names {
		if strings.ContainsFunc(name, func(r rune) bool {
			return r > '~' || !isLower(byte(r)) && !isUpper(byte(r)) && !isDigit(byte(r)) && !strings.ContainsRune("-_./:#", r)
		}) {
			name = strconv.Quote(name)
		}
		words = append(words, name)
	}
	if text := join(words...); text != "" {
		return join(label, text)
	}
	return ""
}

// join puts spaces between the parts that are not empty.
func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func date(t time.Time) string { return when(!t.IsZero(), t.UTC().Format(time.DateOnly)) }

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
