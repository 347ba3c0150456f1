package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dejavu/incident"
)

// A reply has one field in the model's own words, which may only describe the
// trouble. Actions and counts have fields of their own, where they are checked
// exactly, so prose that so much as sounds like either is discarded.
const proseRules = `In your own sentences only describe, in plain English and in under 60 words, using the facts given.
Give no advice, name no action or fix, and give no count: those are added for you.
Copy names and figures exactly. Use no Markdown.`

const maxProse = 600

// checkProse returns a model's sentences fit to print, or the reason to discard them.
func (c *Client) checkProse(text string, f *facts) (string, error) {
	text = c.line(text, maxProse+1)
	for i, match := range f.incidents.items { // labels mean nothing to a reader
		text = replaceWord(text, f.incidents.label(i), c.line(match.ID, maxField))
	}
	switch {
	case len(wordsOf(text)) == 0:
		return "", discarded("it says nothing")
	case utf8.RuneCountInString(text) > maxProse:
		return "", discarded("it is too long")
	}
	known := newVocabulary(f.trouble)
	for _, clause := range clausesOf(text) {
		if err := known.check(clause); err != nil {
			return "", err
		}
	}
	for _, avoided := range f.avoid.items {
		// "Restart pod" may be an action, but it is also what an alert about restarts says.
		if covers(text, avoided.Action) && !covers(f.title, avoided.Action) {
			return "", discarded("it speaks of an action that is to be avoided")
		}
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".!?", last) {
		text += "."
	}
	return text, nil
}

// A vocabulary is what the facts say about the trouble.
type vocabulary struct {
	text string
	// phrases holds each word, and each pair of neighbours, in lower case.
	phrases map[string]bool
}

func newVocabulary(texts []string) vocabulary {
	v := vocabulary{text: strings.Join(texts, "\n"), phrases: map[string]bool{}}
	for _, text := range texts {
		words := wordsOf(strings.ToLower(text))
		for i, word := range words {
			v.phrases[word] = true
			if i > 0 {
				v.phrases[words[i-1]+" "+word] = true
			}
		}
	}
	return v
}

// has reports whether the facts have a word, in any of its forms.
func (v vocabulary) has(word string) bool { return v.phrases[word] || covers(v.text, word) }

// covers reports whether a text has every term of a phrase.
func covers(text, phrase string) bool {
	has, wanted := incident.Terms(text), incident.Terms(phrase)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(has, term) })
}

func (v vocabulary) check(clause []string) error {
	for i, written := range clause {
		word, before, after := at(clause, i), at(clause, i-1), at(clause, i+1)
		// Whether the facts have the word beside the same neighbour.
		left, right := v.phrases[before+" "+word], v.phrases[word+" "+after]
		switch {
		case isNumber(word) || isFrequency(word):
			if !left && !right || isCounted(after) && (!left || !right) {
				return discarded("it gives a count or a figure of its own (%.20q)", written)
			}
		case isName(written):
			if !v.phrases[word] {
				return discarded("it cites %.40q, which is not in the facts", written)
			}
		case isAdvising(word) && !left,
			isRemedy(word) && (i == 0 || !v.has(word)),
			i == 0 && !opensStatement(word) && !v.has(word):
			return discarded("it may be giving advice of its own (%.20q)", written)
		}
	}
	return nil
}

// clausesOf splits a text into words, and those wherever an order could begin.
func clausesOf(text string) [][]string {
	var clauses [][]string
	var clause []string
	end := func() {
		if len(clause) > 0 {
			clauses, clause = append(clauses, clause), nil
		}
	}
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, "—", " — ")) {
		words := wordsOf(field)
		if len(words) == 0 && strings.ContainsAny(field, "-–—>") || len(words) == 1 && isConsequence(strings.ToLower(words[0])) {
			end()
			continue
		}
		clause = append(clause, words...)
		if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(field, `"')”’`)); strings.ContainsRune(".!?;:,", last) {
			end()
		}
	}
	end()
	return clauses
}

// wordsOf splits a text at spaces and drops the punctuation around each word, so that names and paths stay whole.
func wordsOf(text string) []string {
	var words []string
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, "’", "'")) {
		if word := strings.TrimSuffix(strings.TrimFunc(field, isPunctuation), "'s"); word != "" {
			words = append(words, word)
		}
	}
	return words
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

// replaceWord replaces a word in any case, but not where it is a part of a longer one.
func replaceWord(text, word, with string) string {
	fields := strings.Fields(text)
	for i, field := range fields {
		if words := wordsOf(field); len(words) == 1 && strings.EqualFold(words[0], word) {
			fields[i] = strings.Replace(field, words[0], with, 1)
		}
	}
	return strings.Join(fields, " ")
}

// isName reports whether a word looks like an id, a path, an address or code rather than English.
func isName(word string) bool {
	const longestAcronym = 5
	notPlain := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' }
	return strings.ContainsFunc(word, notPlain) || strings.HasPrefix(strings.ToLower(word), "inc-") ||
		len(word) > longestAcronym && word == strings.ToUpper(word)
}

// at returns a word in lower case, or "" past either end.
func at(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return strings.ToLower(words[i])
}
