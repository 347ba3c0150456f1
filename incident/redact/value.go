package redact

import "strings"

// A value is what follows a name or a flag, without its quotes.
type value struct {
	span
	text  string
	quote byte
}

// longestHarmless bounds what may pass for a reference or a word. Anything
// longer is taken, so that no stretch of text is read over and over.
const longestHarmless = 256

// valueAt reads the value that starts at i.
func valueAt(text string, i int) value {
	i = min(i, len(text))
	v := value{span: span{i, i}}
	switch opening := quoteLen(text, i); {
	case opening > 0:
		v.quote = text[i+opening-1]
		v.span = span{i + opening, closingQuote(text, i+opening, text[i:i+opening])}
	case strings.HasPrefix(text[i:], marker):
		v.end = i + len(marker)
	default:
		v.end = bareEnd(text, i)
	}
	v.text = v.of(text)
	return v
}

// quoteLen returns the length of the quote at i, with the backslashes that it
// gains in JSON within JSON, or zero.
func quoteLen(text string, i int) int {
	n := 0
	for n < 3 && at(text, i+n) == '\\' {
		n++
	}
	if c := at(text, i+n); c == '"' || c == '\'' || c == '`' {
		return n + 1
	}
	return 0
}

// closingQuote returns where a quoted value ends: at its line's end, if it was cut short.
func closingQuote(text string, i int, quote string) int {
	for ; at(text, i) != '\n' && !strings.HasPrefix(text[i:], quote); i++ {
		if text[i] == '\\' && at(text, i+1) != '\n' {
			i++
		}
	}
	return i
}

// bareEnd returns where an unquoted value ends. Punctuation may be part of a
// password, so it ends one only before a gap or the next field.
func bareEnd(text string, start int) int {
	end := start
	for ; !oneOf(at(text, end), " \t\n"); end++ {
		c := text[end]
		if oneOf(c, "&;,") && at(text, wordlike.skip(text, end+1)) == '=' ||
			quoteLen(text, end) > 0 && !alnum.has(at(text, end+quoteLen(text, end))) ||
			c == '\\' && oneOf(at(text, end+1), "nr") || strings.HasPrefix(text[end:], "</") {
			break
		}
	}
	return start + len(strings.TrimRight(text[start:end], ".,;)]}"))
}

// given reports whether the value is a real one, as opposed to a stand-in.
func (v value) given() bool { return !isPlaceholder(v.text) }

// opaque reports whether the value looks like no word, number or error code.
func (v value) opaque() bool {
	has := classesIn(v.text)
	switch {
	case len(v.text) > longestHarmless:
		return true
	case len(v.text) < 6, strings.HasSuffix(v.text, ":"), has&blank != 0, has&lower == 0 && strings.Contains(v.text, "_"):
		return false
	}
	return has&digit != 0 && (has&letter != 0 || len(v.text) >= 10 && digit.covers(v.text)) ||
		len(v.text) >= 20 && has&joiner == 0
}

// random reports whether the value looks like random bytes in base64, which a
// hash in hexadecimal, a UUID and a file's name do not.
func (v value) random() bool {
	return len(v.text) > longestHarmless || isBasicCredential(v.text) ||
		len(v.text) >= 16 && classesIn(v.text)&(alnum|blank) == alnum && !strings.ContainsAny(v.text, ".:") && isJumbled(v.text)
}

// isJumbled reports whether text changes between kinds of character more often
// than words do, even in CamelCase.
func isJumbled(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		if before, this := classes[text[i-1]], classes[text[i]]; before != this && (before == digit || this&(upper|digit) != 0) {
			changes++
		}
	}
	return changes*4 >= len(text)
}

// path reports whether the value says where a secret is kept.
func (v value) path() bool {
	return strings.Contains(v.text, "/") && classesIn(v.text)&upper == 0 && len(v.text) <= longestHarmless
}

// isPlaceholder reports whether text stands in for a secret, or says that there is none.
func isPlaceholder(text string) bool {
	if len(text) > longestHarmless {
		return false
	}
	switch {
	case text == marker, strings.Trim(text, "*.•…|>-=[{(") == "", strings.HasPrefix(text, "{{"):
		return true
	case text[0] == '$':
		name := wordlike.skip(text, 1)
		has := classesIn(text[1:name])
		return oneOf(at(text, 1), "{(") || name == len(text) && (has&lower == 0 || has&(upper|digit) == 0)
	case text[0] == '<':
		return classesIn(text)&digit == 0
	}
	return listed(strings.Trim(text, "()"), "true false yes no null nil none unset undefined redacted %s %v %q")
}

// isPlainWord reports whether text is spelled like a word in a sentence.
func isPlainWord(text string) bool {
	return text != "" && letter.has(text[0]) && lower.covers(text[1:])
}

// isRemark reports whether word is how an error message goes on after "password:".
func isRemark(word string) bool {
	word = strings.TrimSuffix(word, ":")
	return listed(word, "a an in the this is was has must should can cannot can't could couldn't does doesn't did please not "+
		"invalid incorrect wrong bad empty blank unset unknown unable unavailable unauthorized forbidden mismatch ok valid "+
		"error failure timeout context connection permission access authentication too see eof dial read open get post "+
		"expired revoked required missing failed denied rejected refused changed rotated updated reset accepted "+
		"malformed unexpected disabled enabled locked timed")
}
