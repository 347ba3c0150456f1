package words

import (
	"slices"
	"strconv"
	"strings"
)

// Action returns a text that is equal for the wordings of one action: its
// steps, each as a sorted set of terms, with the two ends of a move kept apart.
func Action(wording string) string {
	var steps []string
	for _, fields := range splitSteps(wording) {
		if step := stepKey(fields); step != "" {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return Literal(wording)
	}
	slices.Sort(steps)
	return strings.Join(steps, "; ")
}

// Literal returns a wording with only its letter case and spacing evened out.
func Literal(wording string) string {
	return strings.Join(strings.Fields(strings.ToLower(wording)), " ")
}

// splitSteps cuts "enable A and disable B" in two, so that each verb keeps its
// target, and leaves "restart A and B" whole.
func splitSteps(wording string) [][]string {
	fields := strings.Fields(strings.ToLower(wording))
	var steps [][]string
	start := 0
	for i := 1; i < len(fields); i++ {
		before := fields[i-1]
		joined := before == "and" || before == "then" || strings.HasSuffix(before, ",") || strings.HasSuffix(before, ";")
		if _, isVerb := verb(Stem(fields[i])); joined && isVerb {
			steps, start = append(steps, fields[start:i]), i
		}
	}
	return append(steps, fields[start:])
}

// stepKey returns the key of one step.
func stepKey(fields []string) string {
	parts, role := map[string][]string{}, ""
	for _, field := range fields {
		switch field {
		case "from", "to", "before", "after", "instead":
			role = field
		case "into", "onto":
			role = "to"
		case "with":
			if slices.Contains(stepTerms(parts[""]), "replace") {
				role = "to"
			}
		default:
			parts[role] = append(parts[role], field)
		}
	}
	terms := stepTerms(parts[""])
	from, to := parts["from"], parts["to"]
	switch direction := resizing(from, to); {
	case direction != "":
		terms = append(without(terms, "scale", "set", "change"), direction)
		terms = append(terms, stepTerms(slices.Concat(from, to))...)
	case from != nil && to != nil || slices.Contains(terms, "failover") || slices.Contains(terms, "move"):
		terms = slices.Concat(terms, places("from:", from), places("to:", to))
	case slices.Contains(terms, "scale") || slices.Contains(terms, "set"):
		terms = slices.Concat(terms, stepTerms(from), places("to:", to)) // only the value tells up from down
	case slices.Contains(terms, "increase") || slices.Contains(terms, "decrease"):
		terms = append(terms, stepTerms(slices.Concat(from, to))...) // "scale up to 9 replicas"
	default:
		terms = slices.Concat(terms, prefixed("from:", stepTerms(from)), prefixed("to:", stepTerms(to)))
	}
	for _, role := range []string{"before", "after", "instead"} {
		terms = append(terms, prefixed(role+":", stepTerms(parts[role]))...)
	}
	slices.Sort(terms)
	return strings.Join(slices.Compact(terms), " ")
}

// stepTerms returns the stems of a phrase with each verb in its one spelling.
func stepTerms(fields []string) []string {
	var stems []string
	for _, word := range Split(strings.Join(fields, " ")) {
		stems = append(stems, Stem(present(word)))
	}
	stems = joinPhrasalVerb(stems)
	terms := stems[:0]
	for i, stem := range stems {
		if canonical, ok := verb(stem); ok {
			stem = canonical
		}
		// A lone letter at the end names a target: "drain zone a".
		if isLetter := len(stem) == 1 && i > 0 && i == len(stems)-1; isLetter || !IsFiller(stem) && !isVague(stem) {
			terms = append(terms, stem)
		}
	}
	return terms
}

// joinPhrasalVerb turns "rolled the deploy back" into "rollback the deploy".
func joinPhrasalVerb(stems []string) []string {
	for i, first := range stems {
		for j := i + 1; j < len(stems); j++ {
			// In the middle of a phrase, "on" and "in" are only prepositions.
			if j > i+1 && j < len(stems)-1 && (stems[j] == "on" || stems[j] == "in") {
				continue
			}
			if joined := phrasalVerb(first, stems[j]); joined != "" {
				stems[i] = joined
				return slices.Delete(stems, j, j+1)
			}
		}
	}
	return stems
}

// resizing returns the direction of "from 3 to 6", or "" when the ends are not amounts.
func resizing(from, to []string) string {
	amount := func(fields []string) (value float64, unit string, ok bool) {
		if len(fields) == 0 {
			return 0, "", false
		}
		unit = strings.TrimLeft(fields[0], digits+".")
		value, err := strconv.ParseFloat(strings.TrimSuffix(fields[0], unit), 64)
		return value, unit, err == nil
	}
	before, beforeUnit, ok1 := amount(from)
	after, afterUnit, ok2 := amount(to)
	switch {
	case !ok1 || !ok2 || beforeUnit != afterUnit:
		return ""
	case after > before:
		return "increase"
	}
	return "decrease"
}

// places returns one end of a move with its names whole: db-1 is not db-2 here.
func places(role string, fields []string) []string {
	var names []string
	for i, field := range fields {
		field = strings.Trim(field, ".,;:!\"'`()")
		if field != "the" && field != "" && (field != "a" || i == len(fields)-1) {
			names = append(names, role+field)
		}
	}
	return names
}

func prefixed(role string, terms []string) []string {
	for i, term := range terms {
		terms[i] = role + term
	}
	return terms
}

func without(terms []string, unwanted ...string) []string {
	return slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(unwanted, term) })
}
