package history

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	absent  kind = iota // missing or null
	text                // a string, a cell or any YAML scalar
	literal             // a JSON number or boolean
	list
	object
)

// A value is a piece of JSON or YAML, or a table's row, so that one reader
// serves a tool's API and its CSV alike. Scalars stay as they were spelled.
type value struct {
	key   string // as written, for a member of an object
	name  string // key, folded
	kind  kind
	text  string
	items []value
}

// fold reduces a key to its letters and digits in lower case, so that
// "Opened At", "openedAt" and "opened_at" are one name.
func fold(key string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z':
			return r
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// named reports whether the member has the name, which is given in snake case.
func (v *value) named(name string) bool {
	at := 0
	for i := range len(name) {
		if name[i] == '_' {
			continue
		}
		if at == len(v.name) || v.name[at] != name[i] {
			return false
		}
		at++
	}
	return at == len(v.name)
}

// has reports whether the object has any of the members, even an empty one.
func (v value) has(names ...string) bool {
	for _, name := range names {
		for i := range v.items {
			if v.items[i].named(name) {
				return true
			}
		}
	}
	return false
}

// all returns every member with one of the names, as a table may repeat a column.
func (v value) all(names ...string) []value {
	var found []value
	for _, name := range names {
		for _, member := range v.items {
			if member.named(name) && !member.empty() {
				found = append(found, member)
			}
		}
	}
	return found
}

// get returns the first value that is not empty at one of the dotted paths.
func (v value) get(paths ...string) value {
	for _, path := range paths {
		name, rest, deeper := strings.Cut(path, ".")
		for i := range v.items {
			if !v.items[i].named(name) {
				continue
			}
			found := v.items[i]
			if deeper {
				found = found.get(rest)
			}
			if !found.empty() {
				return found
			}
		}
	}
	return value{}
}

// str returns the first text at one of the paths, trimmed.
func (v value) str(paths ...string) string {
	for _, path := range paths {
		if s := strings.TrimSpace(v.get(path).text); s != "" {
			return s
		}
	}
	return ""
}

func (v value) empty() bool { return len(v.items) == 0 && isBlank(v.text) }

func isBlank(s string) bool {
	return s == "" || (s[0] <= ' ' || s[0] > '~') && strings.TrimSpace(s) == ""
}

// each returns a list's items, and any other value as a list of one.
func (v value) each() []value {
	switch {
	case v.kind == list:
		return v.items
	case v.empty():
		return nil
	}
	return []value{v}
}

// String returns a scalar's text, and anything else as JSON.
func (v value) String() string {
	if v.kind < list {
		return v.text
	}
	return string(v.appendJSON(nil))
}

func (v value) appendJSON(out []byte) []byte {
	switch v.kind {
	case absent:
		return append(out, "null"...)
	case literal:
		return append(out, v.text...)
	case text:
		quoted, _ := json.Marshal(v.text) // a string always encodes
		return append(out, quoted...)
	}
	brackets := "[]"
	if v.kind == object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range v.items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == object {
			out = append(value{kind: text, text: item.key}.appendJSON(out), ':')
		}
		out = item.appendJSON(out)
	}
	return append(out, brackets[1])
}

// wrapped returns the member that holds the records, when the object is an
// envelope such as {"incidents": [...]} and not a record itself.
func (v value) wrapped() (value, bool) {
	if v.has("id", "opened_at") {
		return value{}, false
	}
	titled := v.has("title", "name", "summary", "number", "short_description")
	bare := !slices.ContainsFunc(v.items, isContent)
	for _, member := range v.items {
		switch {
		case member.kind == list && member.name == "incidents":
			return member, true
		case titled || member.kind < list || !member.holdsRecords():
		case bare || member.kind == list && !member.belongsInRecords():
			return member, true
		}
	}
	return value{}, false
}

// holdsRecords reports whether envelopes keep their records under the member's name.
func (v *value) holdsRecords() bool {
	switch v.name {
	case "incidents", "data", "result", "results", "records", "items", "issues", "logentries":
		return true
	}
	return v.belongsInRecords()
}

// belongsInRecords reports whether records, too, have a member of that name.
func (v *value) belongsInRecords() bool {
	switch v.name {
	case "incident", "history", "notes", "comments", "incidentupdates":
		return true
	}
	return false
}

// isContent tells a record's text from what an API puts beside its answer.
func isContent(member value) bool { return member.kind == text && member.name != "requestid" }

// excerpt shortens a text for a message.
func excerpt(s string) string {
	const most = 40
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	return string([]rune(s)[:most]) + "…"
}
