package patterns

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"dejavu/incident"
)

// A Hotspot is a service, or a word of titles, with the number of incidents that have it.
type Hotspot struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// services returns the services with the most incidents.
func (h *History) services() []Hotspot {
	return hottest(h.troubles, func(t *trouble) []string { return []string{t.Alert().Subject()} })
}

// titleWords returns what titles name most. It stands in for services in a history that mostly names none.
func (h *History) titleWords() []Hotspot {
	if named := where(h.troubles, func(t *trouble) bool { return t.Alert().Subject() != "" }); len(named)*2 > len(h.troubles) {
		return []Hotspot{}
	}
	telling := map[string]bool{}
	return hottest(h.troubles, func(t *trouble) []string {
		words := strings.FieldsFunc(strings.ToLower(t.Title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		slices.Sort(words)
		return where(slices.Compact(words), func(word string) bool {
			if _, seen := telling[word]; !seen {
				terms := incident.Terms(word)
				telling[word] = len(terms) > 0 && !FitsAnyAlert(terms[0])
			}
			return telling[word]
		})
	})
}

func hottest(troubles []*trouble, names func(*trouble) []string) []Hotspot {
	counts := map[string]int{}
	for _, t := range troubles {
		for _, name := range names(t) {
			counts[name]++
		}
	}
	var hotspots []Hotspot
	for name, count := range counts {
		if name != "" && count >= minSupport {
			hotspots = append(hotspots, Hotspot{name, count})
		}
	}
	slices.SortFunc(hotspots, func(a, b Hotspot) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return first(hotspots, maxItems)
}

// FitsAnyAlert reports whether a term only says that there is trouble, or how much, and not where. See [incident.Terms].
func FitsAnyAlert(term string) bool {
	switch term {
	case "incid", "outag", "issu", "problem", "error", "fail", "down", "degrad", "disrupt", "unavail", "elev", "increas",
		"high", "low", "slow", "partial", "intermitt", "multipl", "general", "critic", "warn", "investig", "report", "perform",
		"servic", "server", "request", "user", "prod", "product", "rate", "time", "not", "new", "use", "run", "check":
		return true
	}
	return false
}
