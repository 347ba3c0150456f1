package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"dejavu/incident"
)

// why names the evidence for a match.
func (h *history) why(c *pastCase) []string {
	var why []string
	switch c.match.ruling {
	case sameName:
		why = append(why, "same alert name")
	case sameKind:
		why = append(why, "another wording of the same alert")
	case linkedByHand:
		why = append(why, "linked as the same kind")
	default:
		if c.match.shared == "" {
			c.match.shared = cmp.Or(spell(c.match.sharedWith(h.today.query), h.today.query.text), "its title")
		}
		why = append(why, "shares "+c.match.shared)
	}
	switch {
	case c.sameService:
		why = append(why, "same service")
	case c.otherService:
		why = append(why, "on "+c.service)
	}
	if c.otherEnvironment {
		why = append(why, "in "+c.Environment)
	}
	if h.today.sharesDetails(c) {
		why = append(why, "same detail: "+h.today.sharedDetail(c))
	}
	if c.sameChange {
		why = append(why, "followed a change to the same files")
	}
	if c.sameFailures > 0 {
		why = append(why, "the same action failed there")
	}
	return why
}

// whyNot says what a near miss has in common with the alert, and why that was not enough.
func (r *recollection) whyNot(c *candidate) []string {
	var why []string
	if shared := c.sharedWith(r.query); len(shared) > 0 {
		why = append(why, "shares "+spell(shared, r.query.text))
	}
	return append(why, r.reason(c))
}

// reason puts a ruling into words.
func (r *recollection) reason(c *candidate) string {
	switch c.ruling {
	case sameName:
		return "same alert name"
	case sameWording:
		return "worded alike"
	case sameKind:
		return "another wording of the same alert"
	case linkedByHand:
		return "linked as the same kind"
	case otherName:
		return "a different alert name"
	case nearerAnother:
		return "another kind is nearer"
	case keptApart:
		return "linked as a different kind"
	}
	ours := spell(r.query.missingFrom(c.wording), r.query.text)
	switch theirs := spell(c.missingFrom(r.query), c.Title); {
	case c.ruling == sibling && theirs != "" && ours != "":
		return "says " + theirs + " for " + ours
	case ours != "":
		return "lacks " + ours
	case theirs != "":
		return "also says " + theirs
	}
	return "too little in common"
}

// sharedWith returns the words of another wording that this one has, weightiest first.
func (w *wording) sharedWith(other *wording) []string {
	return other.weightiest(func(t *term) bool { return w.has(t, other) })
}

// missingFrom returns the words of this wording that another lacks, weightiest first.
func (w *wording) missingFrom(other *wording) []string {
	return w.weightiest(func(t *term) bool { return !t.place && !other.has(t, w) })
}

func (w *wording) weightiest(keep func(*term) bool) []string {
	var kept []*term
	for i := range w.terms {
		if t := &w.terms[i]; t.weight > 0 && keep(t) {
			kept = append(kept, t)
		}
	}
	slices.SortFunc(kept, func(a, b *term) int {
		return cmp.Or(cmp.Compare(b.weight*float64(b.share[wholeFace]), a.weight*float64(a.share[wholeFace])), cmp.Compare(a.text, b.text))
	})
	texts := make([]string, len(kept))
	for i, t := range kept {
		texts[i] = t.text
	}
	return texts
}

// spell returns the first few stems as a text spells them, in its order.
func spell(stems []string, text string) string {
	const few = 4
	stems = slices.Clone(stems[:min(len(stems), few)])
	var spelled []string
	for word, stem := range incident.Words(text) {
		if i := slices.Index(stems, stem); i >= 0 {
			spelled, stems = append(spelled, word), slices.Delete(stems, i, i+1)
		}
		if len(stems) == 0 {
			break
		}
	}
	return strings.Join(append(spelled, stems...), ", ")
}

func (t *today) sharesDetails(c *pastCase) bool { return len(t.details) > 0 && c.details >= 0.6 }

// sharedDetail returns the first words of today's details that a case has too.
func (t *today) sharedDetail(c *pastCase) string {
	const few = 6
	var shared []string
	for word, stem := range incident.Words(t.alert.Description) {
		detail := incident.Fingerprint(stem)
		if !t.isUsual(detail) && slices.Contains(c.Details, detail) && !slices.Contains(shared, word) {
			if shared = append(shared, word); len(shared) == few {
				break
			}
		}
	}
	return strings.Join(shared, " ")
}
