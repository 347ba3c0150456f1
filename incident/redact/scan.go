package redact

import "strings"

// A scanner reads a text once, word by word. Rules are written by hand, so
// that nothing is compiled at start-up and an ordinary word costs a few comparisons.
type scanner struct {
	text string
	// flags are those that take a secret in the command being read.
	flags secretFlags
}

// scan returns the secrets that the built-in rules find.
func scan(text string) []span {
	var secrets []span
	s := scanner{text: text}
	for i := 0; i < len(text); {
		var secret span
		switch c := text[i]; {
		case wordlike.has(c):
			word := span{i, wordlike.skip(text, i)}
			secret, i = s.secretAt(word), word.end
		case c == '@':
			secret = dsnPassword(text, i)
			i++
		case c == '\n' && at(text, i-1) != '\\', c == '|', c == ';', c == '&' && at(text, i+1) == '&':
			s.flags = secretFlags{}
			i++
		case c == '\\' && oneOf(at(text, i+1), "nrt"):
			i += len(`\n`)
		case c == '%' && digit.has(at(text, i+1)) && alnum.has(at(text, i+2)):
			i += len("%20")
		default:
			i++
		}
		if !secret.empty() {
			secrets = append(secrets, secret)
			i = max(i, secret.end)
		}
	}
	return secrets
}

// secretAt returns the secret that a word is, or announces.
func (s *scanner) secretAt(word span) span {
	text, name := s.text, word.of(s.text)
	if secret := shapedToken(text, word); !secret.empty() {
		return secret
	}
	switch {
	case strings.HasSuffix(name, "--BEGIN"):
		return privateKey(text, word)
	case name[0] == '-':
		return s.flagValue(word)
	case strings.HasPrefix(text[word.end:], "://"):
		return urlPassword(text, word.end+len("://"))
	case at(text, word.end) == '/':
		return webhookPath(text, word)
	}
	if flags, ok := flagsOf(name); ok {
		s.flags = flags
	}
	if kind := secrecyOf(name); kind != public {
		return field{text, word, kind}.secret()
	}
	return afterKeyword(text, word)
}

// afterKeyword returns the secret after "Bearer", "Basic" or SQL's "IDENTIFIED BY".
func afterKeyword(text string, word span) span {
	is := func(keyword string) bool {
		return word.end-word.start == len(keyword) && at(text, word.end) == ' ' && strings.EqualFold(word.of(text), keyword)
	}
	switch {
	case is("bearer"):
		if v := valueAt(text, blank.skip(text, word.end)); v.given() && v.opaque() && !v.path() {
			return v.span
		}
	case is("basic"):
		if v := valueAt(text, blank.skip(text, word.end)); isBasicCredential(v.text) {
			return v.span
		}
	case is("identified"):
		by := span{word.end + 1, letter.skip(text, word.end+1)}
		if v := valueAt(text, blank.skip(text, by.end)); strings.EqualFold(by.of(text), "by") && v.quote == '\'' && v.given() {
			return v.span
		}
	}
	return span{}
}
