package view

import (
	"cmp"
	"fmt"

	"dejavu/analyzer/model"
	"dejavu/cmd/internal/oncall"
)

// Opinion prints what a model added to an answer. link spells the command that
// confirms a similar incident, and is nil when the answer has no incident to link.
func (p *Printer) Opinion(o oncall.Opinion, link func(other string) string) {
	if len(o.Similar) > 0 {
		p.modelHeading("Similar in meaning", "unconfirmed, not counted")
	}
	for _, similar := range o.Similar {
		p.similar(similar)
		if link != nil {
			p.line(spaces(gutter) + p.faint("If it is the same: ") + p.bold(Clean(link(similar.Incident))))
		}
	}
	if r := o.Reflection; r != nil {
		p.modelHeading("Second opinion", r.Model+", on a close call")
		p.hang("  ", Clean(likeness(*r)+" "+r.Reason))
		if r.FirstActionRisky {
			p.hangIn(p.bad, "  ", "The first action may do harm here: check first.")
		}
		if r.Escalate {
			p.hangIn(p.bad, "  ", "It may be time to call for help.")
		}
	}
	if b := o.Briefing; b != nil {
		p.modelHeading("Briefing", b.Model+"; the counts are from memory")
		p.hang("  ", Clean(b.Text))
	}
}

func (p *Printer) modelHeading(heading, caveat string) {
	p.Blank()
	p.hangIn(p.faint, p.notice(p.bold(heading))+" ", "("+Clean(caveat)+")")
}

func (p *Printer) similar(s oncall.Similar) {
	id, score := "  "+Clean(s.Incident)+"  ", fmt.Sprintf("  %.2f", s.Similarity)
	p.line(id + cut(Clean(s.Title), max(12, p.Width-width(id+score))) + p.faint(score))
	for _, cited := range s.Worked {
		p.hang(spaces(gutter), Clean(cited.Action)+": "+p.good("worked")+" in "+Clean(cited.Incident))
	}
	for _, cited := range s.Failed {
		p.hang(spaces(gutter), Clean(cited.Action)+": "+p.bad("failed")+" in "+Clean(cited.Incident))
	}
}

func likeness(r model.Reflection) string {
	other := cmp.Or(r.Incident, "before")
	switch r.SameTrouble {
	case model.Same:
		return "Probably the same trouble as " + other + "."
	case model.Different:
		return "Probably not the same trouble as " + other + "."
	}
	return "Unsure whether this is the same trouble as " + other + "."
}
