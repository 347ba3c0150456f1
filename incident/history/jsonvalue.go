package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A jsonParser builds values in one pass. Unlike what encoding/json decodes,
// a value keeps the order of keys, their repeats and the spelling of numbers.
// It is valid until the next call of parse, though its texts last.
type jsonParser struct {
	src   string
	at    int
	open  []value // the items of unfinished lists and objects
	done  []value // those of finished ones
	names map[string]string
}

// A syntaxError is invalid JSON, some lines below the start of its record.
type syntaxError struct {
	below int
	cause string
}

func (e *syntaxError) Error() string { return "broken JSON: " + e.cause }

// errSyntax is the parser's only word for invalid JSON; [explain] finds better ones.
var errSyntax = errors.New("invalid syntax")

func (p *jsonParser) parse(raw []byte) (value, error) {
	p.src, p.at, p.open, p.done = string(raw), 0, p.open[:0], p.done[:0]
	var v value
	err := p.value(&v, 1)
	if p.next(); errors.Is(err, errSyntax) || err == nil && p.at < len(p.src) {
		err = explain(raw)
	}
	return v, err
}

func explain(raw []byte) error {
	err := json.Unmarshal(raw, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || syntax.Offset == 0 {
		return fmt.Errorf("broken JSON: %w", err)
	}
	before, culprit := string(raw[:syntax.Offset-1]), raw[syntax.Offset-1]
	cause := syntax.Error()
	switch {
	case (culprit == '}' || culprit == ']') && strings.HasSuffix(strings.TrimSpace(before), ","):
		cause = fmt.Sprintf("remove the comma before %c", culprit)
	case culprit == '/':
		cause = "remove the comment"
	case culprit == 'N' || culprit == 'I':
		cause = "write null for NaN, None or Infinity"
	case culprit == '\'':
		cause = "use double quotes"
	}
	return &syntaxError{below: strings.Count(before, "\n"), cause: cause}
}

// next skips blanks and returns the byte that follows, or zero at the end.
func (p *jsonParser) next() byte {
	for ; p.at < len(p.src); p.at++ {
		if c := p.src[p.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *jsonParser) accept(c byte) bool {
	if p.next() != c {
		return false
	}
	p.at++
	return true
}

func (p *jsonParser) value(v *value, depth int) (err error) {
	switch {
	case p.accept('"'):
		v.kind = text
		v.text, err = p.string()
	case p.accept('['):
		v.kind = list
		v.items, err = p.items(']', depth)
	case p.accept('{'):
		v.kind = object
		v.items, err = p.items('}', depth)
	default:
		word := p.src[p.at:]
		if end := strings.IndexAny(word, ",]}\"[{ \t\r\n"); end >= 0 {
			word = word[:end]
		}
		if word != "true" && word != "false" && !json.Valid([]byte(word)) {
			return errSyntax
		}
		if p.at += len(word); word != "null" {
			v.kind, v.text = literal, word
		}
	}
	return err
}

func (p *jsonParser) items(closing byte, depth int) ([]value, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	first := len(p.open)
	for !p.accept(closing) {
		if len(p.open) > first && !p.accept(',') {
			return nil, errSyntax
		}
		if len(p.open)+len(p.done) >= maxValues {
			return nil, errTooMany
		}
		var item value
		if closing == '}' {
			if err := p.key(&item); err != nil {
				return nil, err
			}
		}
		if err := p.value(&item, depth+1); err != nil {
			return nil, err
		}
		p.open = append(p.open, item)
	}
	start := len(p.done)
	p.done, p.open = append(p.done, p.open[first:]...), p.open[:first]
	return p.done[start:len(p.done):len(p.done)], nil
}

func (p *jsonParser) key(member *value) (err error) {
	const remembered, longest = 1024, 64
	if !p.accept('"') {
		return errSyntax
	}
	if member.key, err = p.string(); err != nil || !p.accept(':') {
		return errSyntax
	}
	var known bool
	if member.name, known = p.names[member.key]; known {
		return nil
	}
	member.name = fold(member.key)
	if p.names != nil && len(p.names) < remembered && len(member.key) < longest {
		p.names[strings.Clone(member.key)] = strings.Clone(member.name)
	}
	return nil
}

// string reads what follows an opening quote.
func (p *jsonParser) string() (string, error) {
	src, start, escaped := p.src, p.at, false
	for i := start; i < len(src); i++ {
		switch c := src[i]; {
		case c == '"':
			if p.at = i + 1; escaped {
				return unescape(src[start:i])
			}
			return src[start:i], nil
		case c == '\\':
			escaped = true
			i++
		case c < ' ':
			return "", errSyntax
		}
	}
	return "", errSyntax
}

// unescape undoes the common escapes itself, and leaves a text with any other to encoding/json.
func unescape(s string) (string, error) {
	const escapes, meanings = `"\/ntr`, "\"\\/\n\t\r"
	var out strings.Builder
	out.Grow(len(s))
	for rest := s; ; {
		before, after, found := strings.Cut(rest, `\`)
		if out.WriteString(before); !found {
			return out.String(), nil
		}
		which := strings.IndexByte(escapes, after[0])
		if which < 0 {
			break
		}
		out.WriteByte(meanings[which])
		rest = after[1:]
	}
	var decoded string
	if json.Unmarshal([]byte(`"`+s+`"`), &decoded) != nil {
		return "", errSyntax
	}
	return decoded, nil
}
