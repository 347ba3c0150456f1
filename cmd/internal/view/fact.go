package view

import (
	"fmt"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// Facts prints each fact whole, with its standing below it.
func (p *Printer) Facts(facts []incident.Fact) {
	for _, fact := range facts {
		start := p.bold(fact.ID) + "  "
		p.hang(start, Clean(fact.Text))
		p.hangIn(p.faint, spaces(width(start)), standing(fact))
	}
}

// FactChanged echoes what was done to a fact.
func (p *Printer) FactChanged(what string, fact incident.Fact) {
	p.hang(p.bold(what+" "+fact.ID+": "), Clean(fact.Text))
}

// FactHistory prints a fact and every step by which it came to be so.
func (p *Printer) FactHistory(h oncall.FactHistory) {
	p.Facts([]incident.Fact{h.Fact})
	if len(h.When) > 0 {
		var tags []string
		for _, tag := range h.When {
			tags = append(tags, strings.TrimPrefix(tag.Name, "label:")+"="+tag.Value)
		}
		p.hang(p.faint("Shown for: "), Clean(strings.Join(tags, " and ")))
	}
	if len(h.Cited) > 0 {
		p.hang(p.faint("Evidence: "), Clean(strings.Join(h.Cited, " ")))
	}
	p.Blank()
	confidence := 1.0
	for _, step := range h.Trail {
		text := step.By + " " + step.What
		switch {
		case step.Incident != "":
			text = step.By + ": " + step.What + " in " + step.Incident + confidenceMove(confidence, step)
			confidence = step.Confidence
		case step.Text != "":
			text += ": " + step.Text
		case step.What != "pinned" && step.What != "unpinned":
			text = step.By + " marked it " + step.What
		default:
			text += " it"
		}
		p.hang(p.faint(p.date(step.At))+"  ", Clean(text))
	}
}

func confidenceMove(before float64, step oncall.FactStep) string {
	switch {
	case step.Confidence != before:
		return fmt.Sprintf(", confidence %.2f → %.2f", before, step.Confidence)
	case step.What == "used":
		return fmt.Sprintf(", confidence stays %.2f (the cap)", before)
	case before <= incident.MinConfidence:
		return fmt.Sprintf(", confidence stays %.2f (the floor)", before)
	}
	return fmt.Sprintf(", confidence stays %.2f (pinned)", before)
}

func standing(fact incident.Fact) string {
	text := string(fact.Type)
	if fact.Service != "" {
		text += " for " + fact.Service
	}
	if fact.Status != incident.Live {
		text += ", " + string(fact.Status)
	}
	if text += fmt.Sprintf(", confidence %.2f", fact.Confidence); fact.Pinned {
		text += ", pinned"
	}
	return Clean(text)
}
