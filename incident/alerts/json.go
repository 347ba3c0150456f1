package alerts

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"dejavu/incident/internal/textfile"
)

// A node is a JSON value, read in place. Senders leave fields out, null them
// and change their types, so a path that leads nowhere gives a zero value.
type node struct{ gjson.Result }

// at returns the value at the first of the dotted paths that is set.
func (n node) at(paths ...string) node {
	for _, path := range paths {
		if value := n.Get(path); value.Type != gjson.Null {
			return node{value}
		}
	}
	return node{}
}

// has reports whether all the paths are set.
func (n node) has(paths ...string) bool {
	for _, path := range paths {
		if n.Get(path).Type == gjson.Null {
			return false
		}
	}
	return true
}

// scalar returns a string, number or boolean as text, and anything else as "".
func (n node) scalar() string {
	if n.Type == gjson.JSON {
		return ""
	}
	return strings.TrimSpace(n.String())
}

// text returns the first scalar at the paths that is not empty.
func (n node) text(paths ...string) string {
	for _, path := range paths {
		if text := n.at(path).scalar(); text != "" {
			return text
		}
	}
	return ""
}

// time returns the first time at the paths.
func (n node) time(paths ...string) time.Time {
	for _, path := range paths {
		if t, ok := textfile.ParseTime(n.text(path)); ok {
			return t
		}
	}
	return time.Time{}
}

// items yields the elements of an array.
func (n node) items() iter.Seq[node] {
	return func(yield func(node) bool) {
		if n.IsArray() {
			n.ForEach(func(_, value gjson.Result) bool { return yield(node{value}) })
		}
	}
}

// fields yields the members of an object.
func (n node) fields() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		if n.IsObject() {
			n.ForEach(func(key, value gjson.Result) bool { return yield(key.Str, node{value}) })
		}
	}
}

func (n node) isEmpty() bool {
	return n.IsArray() && strings.HasPrefix(strings.TrimSpace(n.Raw[1:]), "]")
}

// looksLikeJSON reports whether text was meant as JSON, valid or not. Pasted
// alerts and logs may start with a bracket too: "[FIRING:2] …", "{host:a} …".
func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	inner := strings.TrimLeft(text, "[ \t\n")
	switch {
	case text == "null", inner == "" && text != "":
		return true
	case strings.HasPrefix(inner, "{"):
		line, _, _ := strings.Cut(inner, "\n")
		braced, words, _ := strings.Cut(line, "}")
		isLabelSet := strings.Contains(braced, `="`)
		return strings.Contains(braced, `":`) || !isLabelSet && !strings.Contains(strings.TrimSpace(words), " ")
	case inner == text:
		return false
	case !strings.Contains(text, "]"):
		return strings.ContainsAny(inner[:1], `"0123456789`)
	}
	end, err := valueEnd(text)
	return err != nil || gjson.Valid(text[:end]) && strings.Trim(text[end:], "[] \n") == "" ||
		inner[0] == ']' && strings.HasPrefix(text[end:], "\n")
}

// parseObject returns text as a node if it is one valid JSON object within the limits.
func parseObject(text string) (node, bool) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		return node{}, false
	}
	return parseJSON(text)
}

func parseJSON(text string) (node, bool) {
	if _, err := valueEnd(text); err != nil || !gjson.Valid(text) {
		return node{}, false
	}
	return node{gjson.Parse(text)}, true
}

// jsonValues yields the JSON values that follow each other in text, up to the first error.
func jsonValues(text string) iter.Seq2[node, error] {
	return func(yield func(node, error) bool) {
		for rest := text; ; {
			if rest = strings.TrimLeft(rest, " \t\r\n"); rest == "" {
				return
			}
			end, err := valueEnd(rest)
			if err == nil && !gjson.Valid(rest[:end]) {
				err = syntaxError(text, len(text)-len(rest), rest[:end])
			}
			if err != nil {
				yield(node{}, err)
				return
			}
			if !yield(node{gjson.Parse(rest[:end])}, nil) {
				return
			}
			rest = rest[end:]
		}
	}
}

// valueEnd returns the offset past the bracket that closes the first one, or
// the length of text if none does. It checks the depth and nothing else.
func valueEnd(text string) (int, error) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{', c == '[':
			if depth++; depth > maxDepth {
				return 0, fmt.Errorf("the JSON is nested deeper than the limit of %d levels", maxDepth)
			}
		case c == '}', c == ']':
			if depth--; depth <= 0 {
				return i + 1, nil
			}
		}
	}
	return len(text), nil
}

// syntaxError locates the fault in a value that starts at the given offset of text.
func syntaxError(text string, start int, value string) error {
	value = strings.TrimRight(value, " \t\r\n")
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal([]byte(value), new(struct{})), &syntax) {
		return errors.New("broken JSON")
	}
	before := text[:start+max(int(syntax.Offset)-1, 0)]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("broken JSON at line %d, column %d: %w; mend it, or read it as text with --format text", line, column, syntax)
}
