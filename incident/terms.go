package incident

import (
	"iter"

	"dejavu/incident/internal/words"
)

// Terms returns the stems by which a text is compared, in order.
// They may change between releases: compare them, never store them.
func Terms(text string) []string { return words.Terms(text) }

// Words yields the words behind a text's [Terms], each with its term.
func Words(text string) iter.Seq2[string, string] {
	return func(yield func(word, term string) bool) {
		for _, word := range words.Split(text) {
			if words.Tells(word) && !yield(word, words.Stem(word)) {
				return
			}
		}
	}
}
