package analyzer

import (
	"slices"
	"strings"
	"unicode"

	"dejavu/incident"
)

// serviceNames is the sorted list of the services that a memory knows.
type serviceNames []string

// A mention is a word of a title that may say where the trouble is.
type mention struct {
	name string
	// marked is set when the wording makes it a place: "(checkout)", "on checkout", "checkout: ".
	marked bool
	// bracketed is set when it stands alone in brackets.
	bracketed bool
}

func mentions(title string) []mention {
	var found []mention
	previous := ""
	for field := range strings.FieldsSeq(strings.ToLower(title)) {
		name := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		m := mention{name: strings.ReplaceAll(name, "_", "-")}
		m.bracketed = strings.IndexAny(field, "([") == 0 && strings.ContainsAny(field, ")]")
		m.marked = m.bracketed || previous == "on" || previous == "in" || previous == "" && strings.HasSuffix(field, ":")
		found, previous = append(found, m), field
	}
	return found
}

// namedIn returns the service that the words of a title name, or "". Of several it takes
// the most plainly marked, then the longest, then the last.
func (s serviceNames) namedIn(words []mention) string {
	const maxWords = 3
	var best string
	var bestRank int
	for i, first := range words {
		parts := make([]string, 0, maxWords)
		for _, word := range words[i:min(len(words), i+maxWords)] {
			parts = append(parts, word.name)
			name := strings.Join(parts, "-")
			_, known := slices.BinarySearch(s, name)
			if !known && (len(parts) > 1 || !first.marked || !looksLikeService(name)) {
				continue
			}
			rank := 1 + strings.Count(name, "-")
			if first.bracketed {
				rank += 2 * maxWords
			} else if first.marked {
				rank += maxWords
			}
			if rank >= bestRank {
				best, bestRank = name, rank
			}
		}
	}
	return best
}

// looksLikeService reports whether a name that no incident has yet is plainly
// a service's, as "payments-api" is and "read-only" or "us-east-1" are not.
func looksLikeService(name string) bool {
	cut := strings.LastIndexByte(name, '-')
	switch name[cut+1:] {
	case "api", "service", "svc", "worker", "app", "web", "server", "gateway", "db", "backend", "frontend", "proxy", "consumer":
		return cut > 0
	}
	return false
}

// WithService returns the alert with the service that its title names, if it has none.
// The known services are sorted, as [Memory] gives them.
func WithService(known []string, alert incident.Alert) incident.Alert {
	if alert.Subject() == "" {
		alert.Service = serviceNames(known).namedIn(mentions(alert.Title))
	}
	return alert
}
