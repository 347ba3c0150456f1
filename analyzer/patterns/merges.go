package patterns

import (
	"fmt"
	"slices"
	"strings"

	"dejavu/incident"
)

// maxCompared bounds the actions of one kind that are compared with one another, most used first.
const maxCompared = 40

// Merges proposes to join actions that were used on one kind and are worded nearly alike.
// It never pairs those that one incident tells apart, nor those whose outcomes disagree.
func (h *History) Merges() []incident.Finding {
	var findings []incident.Finding
	ruled := map[string]bool{}
	for _, k := range h.kinds {
		records := k.records()
		slices.SortStableFunc(records, func(a, b *record) int { return len(b.uses) - len(a.uses) })
		records = first(records, maxCompared)
		for i, minor := range records {
			alike := where(records[:i], minor.resembles)
			if len(alike) != 1 || ruled[minor.key] { // with two to choose from, the difference matters
				continue
			}
			ruled[minor.key] = true
			findings = append(findings, merge(minor, alike[0]))
		}
	}
	return first(findings, maxFindings)
}

func merge(minor, major *record) incident.Finding {
	keys := []string{minor.key, major.key}
	slices.Sort(keys)
	finding := incident.Finding{
		Key: incident.KeyOf("merge", keys[0], keys[1]), Type: incident.MergeFinding, Action: minor.wording(), Into: major.wording(),
	}
	finding.Text = fmt.Sprintf("%q looks like %q", finding.Action, finding.Into)
	for _, u := range slices.Concat(last(minor.uses, maxCited/2), last(major.uses, maxCited/2)) {
		finding.Evidence = append(finding.Evidence, u.in.ImportKey())
	}
	return finding
}

func (r *record) resembles(other *record) bool {
	failing := func(r *record) float64 { return share(len(where(r.uses, use.failed)), len(r.uses)) }
	if !lookAlike(r.key, other.key, r.uses[0].in.Service) {
		return false
	}
	if gap := failing(r) - failing(other); len(r.uses) >= minFailures && max(gap, -gap) >= failingShare {
		return false
	}
	return !slices.ContainsFunc(r.uses, func(u use) bool {
		return slices.ContainsFunc(u.in.tries, func(t try) bool { return t.key == other.key })
	})
}

// lookAlike reports whether two actions' keys differ only by a slip of the keyboard,
// a space, or words that say where and not what: the service's own name, "pods", "the service".
// Any other difference may be an opposite or another target.
func lookAlike(a, b, service string) bool {
	if strings.ContainsAny(a+b, "=;") { // a person split it off, or it has several steps
		return false
	}
	x, y := strings.Fields(a), strings.Fields(b)
	onlyX := where(x, func(term string) bool { return !slices.Contains(y, term) })
	onlyY := where(y, func(term string) bool { return !slices.Contains(x, term) })
	shared := len(x) - len(onlyX)
	if len(onlyX) > len(onlyY) {
		onlyX, onlyY = onlyY, onlyX
	}
	switch {
	case shared == 0:
		return false
	case len(onlyX) == 0:
		own := incident.Terms(service)
		return shared > 1 && !slices.ContainsFunc(onlyY, func(term string) bool {
			return !namesNoTarget(term) && !slices.Contains(own, term)
		})
	case len(onlyX) == 1 && len(onlyY) == 1:
		return isSlip(onlyX[0], onlyY[0])
	case len(onlyX) == 1 && len(onlyY) == 2:
		return isCompound(onlyX[0], onlyY[0], onlyY[1]) || isCompound(onlyX[0], onlyY[1], onlyY[0])
	}
	return false
}

func namesNoTarget(term string) bool {
	switch term {
	case "servic", "pod", "process", "instanc", "app", "applic":
		return true
	}
	return false
}

// isCompound reports whether a word is two others written as one.
func isCompound(word, head, tail string) bool { return len(head) > 2 && word == head+tail }

// isSlip reports whether one word is the other with two inner letters swapped, or one of them dropped.
// Words that differ by a changed letter, or near their start, are too often different words: mysql and mssql, lock and block.
func isSlip(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	at := 0
	for at < len(b) && a[at] == b[at] {
		at++
	}
	const shortest, earliest = 6, 3
	switch {
	case len(a) < shortest || at < earliest || at >= len(a)-1 || strings.ContainsAny(a+b, "0123456789:"):
		return false
	case len(a) == len(b):
		return a[at] == b[at+1] && a[at+1] == b[at] && a[at+2:] == b[at+2:]
	}
	return a[at+1:] == b[at:]
}
