package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A jsonParser builds values from JSON that encoding/json has found valid.
// Unlike a map, a value keeps the order of keys, their repeats and the
// spelling of numbers, and it shares one copy of the text.
type jsonParser struct {
	src   string
	at    int
	stack []value
}

// A syntaxError is invalid JSON, some lines below the start of its record.
type syntaxError struct {
	below int
	cause string
}

func (e *syntaxError) Error() string { return "broken JSON: " + e.cause }

func (p *jsonParser) parse(raw []byte) (value, error) {
	if !json.Valid(raw) {
		return value{}, explain(raw)
	}
	p.src, p.at, p.stack = string(raw), 0, p.stack[:0]
	return p.value(1)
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

// next skips what separates values and returns the byte that follows.
func (p *jsonParser) next() byte {
	for ; ; p.at++ {
		if c := p.src[p.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
}

func (p *jsonParser) value(depth int) (value, error) {
	switch p.next() {
	case '"':
		return value{kind: text, text: p.string()}, nil
	case '[':
		return p.items(list, depth)
	case '{':
		return p.items(object, depth)
	}
	word := p.src[p.at:]
	if end := strings.IndexAny(word, ",]} \t\r\n"); end >= 0 {
		word = word[:end]
	}
	p.at += len(word)
	if word == "null" {
		return value{}, nil
	}
	return value{kind: literal, text: word}, nil
}

func (p *jsonParser) items(of kind, depth int) (value, error) {
	if depth > maxDepth {
		return value{}, errTooDeep
	}
	p.at++
	first := len(p.stack)
	for c := p.next(); c != ']' && c != '}'; c = p.next() {
		var key string
		if of == object {
			key = p.string()
		}
		item, err := p.value(depth + 1)
		if err != nil {
			return value{}, err
		}
		item.key, item.name = key, fold(key)
		p.stack = append(p.stack, item)
	}
	p.at++
	items := slices.Clone(p.stack[first:])
	p.stack = p.stack[:first]
	return value{kind: of, items: items}, nil
}

func (p *jsonParser) string() string {
	start := p.at
	plain := p.src[start+1:]
	plain = plain[:strings.IndexByte(plain, '"')]
	if strings.IndexByte(plain, '\\') < 0 {
		p.at += len(plain) + len(`""`)
		return plain
	}
	for p.at++; p.src[p.at] != '"'; p.at++ {
		if p.src[p.at] == '\\' {
			p.at++
		}
	}
	p.at++
	quoted := p.src[start:p.at]
	// Go's escapes cover JSON's, but for \/ and surrogate pairs, and are quicker to undo.
	if s, err := strconv.Unquote(quoted); err == nil {
		return s
	}
	var s string
	_ = json.Unmarshal([]byte(quoted), &s) // known to be valid
	return s
}
