package view

import (
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/memory"
)

// Checkup prints what a repair did, if there was one, and then the state of each part.
func (p *Printer) Checkup(c oncall.Checkup) {
	p.line(p.bold("Bank "+c.Bank) + "  " + p.faint(Clean(c.Path)))
	// The heading has the folder, which would crowd the lines.
	brief := strings.NewReplacer(c.Path+": ", "").Replace
	for _, problem := range c.Repaired {
		p.finding(p.good, "repaired", problem.Part, brief(problem.Text))
	}
	if c.Salvage != nil {
		p.Blank()
		p.salvage(*c.Salvage)
		p.Blank()
	}
	for _, part := range c.Checked {
		sound := true
		for _, problem := range c.Problems {
			if problem.Part != part {
				continue
			}
			switch sound = false; {
			case problem.Damage:
				p.finding(p.bad, "DAMAGED", part, brief(problem.Text))
			case part == oncall.PartSettings && c.Misconfigured:
				p.finding(p.bad, "WRONG", part, problem.Text)
			default:
				p.finding(p.notice, "warning", part, brief(problem.Text))
			}
		}
		if sound {
			p.finding(p.good, "ok", part, p.soundness(c, part))
		}
	}
	if len(c.Checked) == 1 {
		p.Say("Nothing has been recorded in this bank yet.")
	}
}

func (p *Printer) finding(s style, status string, part memory.Part, text string) {
	p.hang("  "+pad(s(status), len("repaired")+2)+pad(string(part), len(memory.PartPermissions)+2), Clean(text))
}

// soundness says what holds of a part that has no problem.
func (p *Printer) soundness(c oncall.Checkup, part memory.Part) string {
	switch part {
	case oncall.PartSettings:
		return "valid"
	case memory.PartFile:
		return "every page and checksum holds"
	case memory.PartLog:
		return Count(c.Events, "event") + " in " + Count(c.Origins, "whole hash chain")
	case memory.PartIndex:
		return "equals what the log gives"
	case memory.PartErasure:
		return "no forget is left unfinished"
	case memory.PartBackups:
		if len(c.Backups) == 0 {
			return "none yet"
		}
		return Count(len(c.Backups), "backup") + ", the newest from " + p.date(c.Backups[0])
	}
	return "closed to other users"
}

func (p *Printer) salvage(s memory.Salvage) {
	p.Say("Rebuilt the bank from %s.", Count(s.Events, "event"))
	if s.Lost > 0 {
		const few = 10
		text := Count(s.Lost, "event") + " could not be recovered"
		if len(s.Affected) > 0 {
			text += ", from " + strings.Join(s.Affected[:min(few, len(s.Affected))], " ")
		}
		if len(s.Affected) > few {
			text += " and " + Count(len(s.Affected)-few, "other")
		}
		p.hangIn(p.bad, "", Clean(text)+".")
	}
	switch {
	case s.Events == 0 && !s.EndKnown:
		p.hangIn(p.bad, "", "All that it held is lost: neither the file nor a backup gave anything back.")
	case !s.EndKnown:
		p.hangIn(p.bad, "", "Anything recorded after "+p.date(s.Newest)+" is lost; the file no longer says if there was any.")
	case s.Lost == 0:
		p.Say("Nothing was lost.")
	}
	if s.Lost > 0 || !s.EndKnown {
		p.Say("A sync, or importing an export, adds whatever it has that is missing.")
	}
	if s.Kept != "" {
		p.line("The damaged file is kept as " + Clean(s.Kept))
	}
}
