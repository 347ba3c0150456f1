package view

import (
	"cmp"
	"fmt"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// Pending prints one thing that waits for review.
func (p *Printer) Pending(item oncall.Pending) {
	start := p.bold(item.ID) + "  "
	indent := spaces(width(start))
	if item.Proposal == nil {
		p.hang(start, Clean("Proposed "+item.Type+": "+item.Text))
		p.line(indent + p.faint(cite(item.Evidence, p.Width-len(indent))))
		return
	}
	p.hang(start, Clean(item.Action)+": "+p.outcome(item.Verdict().Outcome()))
	if item.Quote != "" {
		p.hang(indent, `"`+Clean(item.Quote)+`"`)
	}
	if item.Command != "" {
		p.command(indent, item.Command, "")
	}
	source := item.Incident + ": " + cut(item.Title, 80)
	if item.Recurrences > 1 {
		source += fmt.Sprintf(" (seen %d times)", item.Recurrences)
	}
	if item.By != "" {
		source += ", proposed by " + item.By
	}
	p.hangIn(p.faint, indent, Clean(source))
}

// Ruling echoes a decision.
func (p *Printer) Ruling(r oncall.Ruling) {
	switch {
	case r.Decision != incident.Accepted:
		p.Say("Rejected %s. It will not be proposed again.", r.ID)
	case r.Proposal != nil:
		p.hang(p.bold("Recorded: "), Clean(r.Verdict().Action)+" "+p.outcome(r.Verdict().Outcome())+" in "+Clean(r.Incident))
	default:
		p.hang(p.bold("Accepted: "), Clean(cmp.Or(r.Reworded, r.Text)))
	}
}

// A Choice is one key of a picker.
type Choice struct {
	Key   rune
	Label string
}

// Menu prints a question and its choices, one a line.
func (p *Printer) Menu(question string, choices []Choice) {
	p.hangIn(p.bold, "", Clean(question))
	for _, choice := range choices {
		p.hang("  "+p.accent(p.bold(string(choice.Key)))+"  ", Clean(choice.Label))
	}
}

// Keys prints choices on one line.
func (p *Printer) Keys(choices []Choice) {
	var parts []string
	for _, choice := range choices {
		parts = append(parts, p.accent(p.bold(string(choice.Key)))+" "+choice.Label)
	}
	p.line(strings.Join(parts, "  "))
}

// Warning prints a line of trouble under a label such as "warning". It is never wrapped, so that scripts can read it.
func (p *Printer) Warning(label, text string) {
	p.line(p.bad(label+":") + " " + strings.ReplaceAll(printable(text), "\n", "; "))
}
