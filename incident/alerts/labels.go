package alerts

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dejavu/incident"
	"dejavu/incident/internal/headline"
)

// labels collects an alert's labels. The first value given for a name stays.
type labels map[string]string

// maxLabels is far above what any sender allows. It bounds memory.
const maxLabels = 256

func (l labels) set(name, value string) {
	name, value = field(name), field(value)
	if name != "" && value != "" && l[name] == "" && (len(l) < maxLabels || name == incident.NameLabel) {
		l[name] = value
	}
}

// take copies a sender's free-form tags, in any of the shapes that they come in:
// an object, "a:b,c" text, or a list of such texts, of pairs or of {name, value}.
func (l labels) take(tags node) {
	for name, value := range tags.fields() {
		l.tag(name, value.scalar())
	}
	l.takeText(tags.scalar())
	for tag := range tags.items() {
		l.takeText(tag.scalar())
		l.tag(tag.text("0", "name", "Name", "key"), tag.text("1", "value", "Value"))
	}
}

// takeText copies "name:value" tags that commas separate.
func (l labels) takeText(tags string) {
	for name, value := range headline.Tags(tags) {
		l.tag(name, value)
	}
}

// tag sets a label unless it is about a person, a request or a credential.
func (l labels) tag(name, value string) {
	if !isPrivate(name) {
		l.set(name, value)
	}
}

func isPrivate(name string) bool {
	folded := foldKey(name)
	return hasAnyPrefix(folded, "user.", "sentry:user", "request.", "header") ||
		isOneOf(folded, "user", "username", "email", "authorization", "cookie", "cookies",
			"routingkey", "servicekey", "integrationkey", "apikey")
}

// alias gives a label the name by which the rest of dejavu knows it.
func (l labels) alias(name string, others ...string) {
	for _, other := range others {
		l.set(name, l[other])
	}
}

func (l labels) merge(others map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(others)) {
		l.set(name, others[name])
	}
}

// String spells the labels as sorted "name:value" tags.
func (l labels) String() string {
	tags := make([]string, 0, len(l))
	for name, value := range l {
		tags = append(tags, name+":"+value)
	}
	slices.Sort(tags)
	return strings.Join(tags, ",")
}

// foldKey gives one spelling to "opened_at", "openedAt" and "Opened At".
func foldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// pairs yields the name=value and name="value" pairs in text.
func pairs(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := text; ; {
			before, after, found := strings.Cut(rest, "=")
			if !found {
				return
			}
			var value string
			value, rest = cutValue(after)
			if name := before[len(strings.TrimRightFunc(before, headline.IsNameRune)):]; name != "" && !yield(name, value) {
				return
			}
		}
	}
}

// cutValue splits text after the value at its start. amtool does not escape
// the quotes inside a value, so one closes only before the next pair, or last.
func cutValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		value, rest, _ = strings.Cut(text, " ")
		return strings.TrimRight(value, ",})"), rest
	}
	end := 0
	for i := 1; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == '"' {
			if end = i; startsPair(text[i+1:]) {
				break
			}
		}
	}
	if end == 0 {
		return text[1:], ""
	}
	if value, err := strconv.Unquote(text[:end+1]); err == nil {
		return value, text[end+1:]
	}
	return text[1:end], text[end+1:]
}

func startsPair(text string) bool {
	name := strings.TrimLeft(text, ", ")
	after := strings.TrimLeftFunc(name, headline.IsNameRune)
	return name != text && after != name && strings.HasPrefix(after, "=")
}
