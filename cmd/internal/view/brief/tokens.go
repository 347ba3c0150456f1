package brief

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Tokens estimates how many tokens a language model reads in a text. Models
// differ, so it errs high, above all for what tokenizers split finely: ids,
// hashes and scripts other than Latin.
func Tokens(text string) int {
	total := 0
	for text != "" {
		size, tokens := firstPiece(text)
		text, total = text[size:], total+tokens
	}
	return total
}

// firstPiece returns the length of the run of like characters that starts a text, and its cost.
func firstPiece(text string) (size, tokens int) {
	switch c := text[0]; {
	case c >= utf8.RuneSelf:
		_, size = utf8.DecodeRuneInString(text)
		return size, [...]int{1: 1, 2: 1, 3: 2, 4: 4}[size]
	case c == ' ' && len(text) > 1 && (isLower(text[1]) || isUpper(text[1]) || isMark(text[1])), c == '_' && len(text) > 1 && isLower(text[1]):
		return 1, 0 // it is part of what follows
	case isLower(c), isUpper(c) && len(text) > 1 && isLower(text[1]):
		size = 1 + span(text[1:], isLower)
		if pronounceable(text[:size]) {
			return size, (size + 4) / 5
		}
		return size, (2*size + 2) / 3
	case isUpper(c):
		size = span(text, isUpper)
		return size, (2*size + 2) / 3
	case isDigit(c):
		size = span(text, isDigit)
		return size, (size + 1) / 2
	case isMark(c):
		size = span(text, isMark)
		if strings.Trim(text[:size], `"{}[]:,`) == "" { // JSON's punctuation is well known to every tokenizer
			return size, (size + 2) / 3
		}
		return size, (2*size + 2) / 3
	}
	return 1, 1
}

func span(text string, in func(byte) bool) (n int) {
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

// pronounceable tells a likely word from random letters, which cost far more.
func pronounceable(word string) bool {
	const longestWord, longestCluster = 14, 3
	cluster := 0
	for _, letter := range word {
		if cluster++; strings.ContainsRune("aeiouyAEIOUY", letter) {
			cluster = 0
		} else if cluster > longestCluster {
			return false
		}
	}
	return cluster < len(word) && len(word) <= longestWord
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isMark(c byte) bool  { return '!' <= c && c <= '~' && !isLower(c) && !isUpper(c) && !isDigit(c) }

// Clip cuts a text to about some tokens, and marks the cut.
func Clip(text string, tokens int) string {
	const widestToken = 8 // in bytes, with room to spare
	start := text[:min(len(text), widestToken*(tokens+1))]
	if start == text && Tokens(text) <= tokens {
		return text
	}
	end := sort.Search(len(start), func(n int) bool { return Tokens(start[:n+1]) > tokens })
	for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	if space := strings.LastIndexByte(text[:end], ' '); space > end*2/3 {
		end = space
	}
	return text[:end] + "…"
}
