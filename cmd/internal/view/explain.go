package view

import (
	"fmt"
	"strings"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
)

func (p *Printer) explanation(a oncall.Answer) {
	e := a.Explanation
	p.weights("Terms of the alert, by weight", e.Terms)
	p.Blank()
	p.line(p.bold("Nearest wordings") + p.faint(fmt.Sprintf(" (a match needs %.2f)", e.Threshold)))
	if len(e.Candidates) == 0 {
		p.line("  none shares a term with the alert")
	}
	for _, c := range e.Candidates {
		ruling := p.bad("miss ")
		if c.Matched {
			ruling = p.good("match")
		}
		start := fmt.Sprintf("  %.2f %s ", c.Score, ruling)
		p.line(start + cut(Clean(c.Title), p.Width-width(start)))
		p.hangIn(p.faint, spaces(width(start)), Count(c.Incidents, "incident")+"; "+Clean(c.Reason))
	}
	if len(a.Matches) > 0 {
		p.Blank()
		p.line(p.bold("Best matches"))
	}
	for _, m := range a.Matches {
		p.hang(fmt.Sprintf("  %.2f %s ", m.Score, Clean(m.ID)), Clean(strings.Join(m.Why, "; ")))
	}
	p.weights("Weight of each incident", e.Incidents)
	p.weights("Share of that weight that each action fixed", e.Actions)
}

func (p *Printer) weights(heading string, weights []analyzer.Weight) {
	if len(weights) == 0 {
		return
	}
	var parts []string
	for _, w := range weights {
		parts = append(parts, fmt.Sprintf("%s %.0f%%", Clean(w.Name), 100*w.Weight))
	}
	p.Blank()
	p.line(p.bold(heading))
	p.hang("  ", strings.Join(parts, ", "))
}
