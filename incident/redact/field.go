package redact

import "strings"

// A field is a place where a name that suggests a secret occurs.
type field struct {
	text string
	name span
	kind secrecy
}

// secret returns the field's value, if it has one and that is a secret.
func (f field) secret() span {
	text := f.text
	nameEnd := f.name.end + quoteLen(text, f.name.end)
	quoted := nameEnd > f.name.end
	if at(text, nameEnd) == ']' {
		nameEnd++
	}
	i := blank.skip(text, nameEnd)
	switch rest := text[i:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return span{}
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, ":="):
		return f.assigned(blank.skip(text, i+2))
	case at(text, i) == '=' && i == nameEnd:
		return f.afterEquals(i + 1)
	case at(text, i) == '=', at(text, i) == ':' && quoted:
		return f.assigned(blank.skip(text, i+1))
	case at(text, i) == ':':
		return f.afterColon(i + 1)
	case at(text, i) == '>' && at(text, f.name.start-1) == '<':
		return f.assigned(i + 1)
	case at(text, i) == '\n', at(text, i) == ',':
		return f.inNextEntry(i)
	case i > f.name.end && !quoted:
		return f.inSentence(i)
	}
	return span{}
}

// afterEquals reads "name=value". After "name= " comes the next field, or a careless value.
func (f field) afterEquals(i int) span {
	start := blank.skip(f.text, i)
	if v := valueAt(f.text, start); start > i && (!v.opaque() || strings.Contains(v.text, "=")) {
		return span{}
	}
	return f.assigned(start)
}

// assigned returns the secret at i, where the syntax leaves no doubt that a value starts.
func (f field) assigned(i int) span {
	if f.nested(i) {
		return span{}
	}
	v := valueAt(f.text, i)
	if f.kind == cookie {
		return cookies(f.text, v)
	}
	if f.kind == authorization {
		v = afterScheme(f.text, v)
	}
	return f.kind.take(v)
}

// nested reports whether what starts at i is not the field's own value: an
// object, the next field or a PEM block, which are read in their turn.
func (f field) nested(i int) bool {
	next := at(f.text, i+1)
	return oneOf(at(f.text, i), "{[") && oneOf(next, "\"'\\ \n{") ||
		oneOf(at(f.text, i), "&;,") && (!alnum.has(next) || at(f.text, wordlike.skip(f.text, i+1)) == '=') ||
		strings.HasPrefix(f.text[min(len(f.text), i+quoteLen(f.text, i)):], "-----BEGIN")
}

// afterColon reads "name: value", which may be YAML, a header or just a sentence.
func (f field) afterColon(i int) span {
	text, start := f.text, blank.skip(f.text, i)
	if before := at(text, f.name.start-1); before == '/' || before == ':' && start == i {
		return span{} // a path, an image or an ARN
	}
	v := valueAt(text, start)
	switch {
	case start == i && len(v.text) <= 8 && (digit | joiner).covers(strings.TrimPrefix(v.text, "v")):
		return span{} // a port or a version
	case v.quote != 0, f.kind == cookie, f.kind == authorization && isScheme(v.text):
		return f.assigned(start)
	case isRemark(v.text), f.nested(start), f.name.of(text) == "PASS": // as test runners print it
		return span{}
	case f.kind == password && v.given() && f.startsLine() && isPlainWord(v.text):
		return passphrase(text, v.span)
	case f.kind == password, v.opaque() && !v.path(), f.labelsValue(v):
		return f.assigned(start)
	}
	return span{}
}

// passphrase extends a word to the end of its line, unless other fields follow it.
func passphrase(text string, word span) span {
	end := until(text, word.end, "\n#=:,")
	if !oneOf(at(text, end), "\n#") {
		return word
	}
	return span{word.start, word.end + len(strings.TrimRight(text[word.end:end], " "))}
}

// labelsValue reports whether name and value stand as a pair, not in a sentence.
func (f field) labelsValue(v value) bool {
	name := f.name.of(f.text)
	compound := classesIn(name)&joiner != 0 || classesIn(name[1:])&letter == letter
	return (compound || f.startsLine()) && oneOf(at(f.text, blank.skip(f.text, v.end)), "\n,}#\"'")
}

func (f field) startsLine() bool {
	i := f.name.start - 1
	for oneOf(at(f.text, i), " \t-") {
		i--
	}
	return at(f.text, i) == '\n'
}

// inSentence reads "password hunter2", "the token is …" and SQL's "PASSWORD 'x'".
func (f field) inSentence(i int) span {
	if verb := (span{i, letter.skip(f.text, i)}); at(f.text, verb.end) == ' ' && listed(verb.of(f.text), "is was to") {
		i = blank.skip(f.text, verb.end)
	}
	if f.kind == doubtful || f.nested(i) {
		return span{}
	}
	v := valueAt(f.text, i)
	if v.quote == 0 && strings.Contains(strings.TrimRight(v.text, "="), "=") {
		return span{}
	}
	chosen := v.quote == '\'' || v.opaque() && !v.path() && classesIn(v.text)&joiner == 0
	if v.given() && (v.random() || f.kind == password && chosen) {
		return v.span
	}
	return span{}
}

// inNextEntry reads Kubernetes' "name: DB_PASSWORD", then "value: …", in YAML or JSON.
func (f field) inNextEntry(i int) span {
	text := f.text
	for i < len(text) && oneOf(text[i], ", \t\n\\\"") {
		i++
	}
	if !strings.HasPrefix(text[i:], "value") {
		return span{}
	}
	i += len("value")
	if i += quoteLen(text, i); at(text, i) != ':' {
		return span{}
	}
	return f.assigned(blank.skip(text, i+1))
}

func isScheme(word string) bool {
	return listed(word, "bearer basic token apikey negotiate ntlm geniekey splunk ssws bot")
}

// afterScheme returns the credential in an Authorization header's value.
func afterScheme(text string, v value) value {
	scheme := span{v.start, letter.skip(text, v.start)}
	if at(text, scheme.end) != ' ' || !isScheme(scheme.of(text)) {
		return v
	}
	if v = valueAt(text, blank.skip(text, scheme.end)); isRemark(v.text) || listed(v.text, "token header auth") {
		return value{}
	}
	return v
}

// cookies returns all the "name=value" pairs of a Cookie header.
func cookies(text string, v value) span {
	if !v.given() || !strings.Contains(v.text, "=") && !v.opaque() {
		return span{}
	}
	for v.quote == 0 && strings.HasPrefix(text[v.end:], "; ") && at(text, wordlike.skip(text, v.end+2)) == '=' {
		v.end = bareEnd(text, v.end+2)
	}
	return v.span
}
