package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// Receipt echoes a verdict, and prints what is left to try.
func (p *Printer) Receipt(r oncall.Receipt) {
	p.hang(p.bold("Recorded: "), Clean(r.Action)+" "+p.outcome(r.Outcome))
	if r.Command != "" {
		p.command(spaces(len("Recorded: ")), r.Command, "")
	}
	status := "is still open"
	switch {
	case r.Reopened:
		status = "is open again"
	case r.Status == incident.Resolved:
		status = "is resolved"
	}
	p.line(p.faint(cut(Clean(r.Incident+" "+status+": "+r.Title), p.Width)))
	if r.Next != nil {
		p.Blank()
		p.Steps(*r.Next)
	}
}

// Changed says what a command did to an incident, and which incident that is.
func (p *Printer) Changed(what string, in incident.Incident) {
	start := p.bold(what+" "+Clean(in.ID)) + ": "
	p.line(start + cut(Clean(in.Title), max(20, p.Width-width(start))))
}

// Undoing says what undo took back.
func (p *Printer) Undoing(u oncall.Undoing) {
	if first := u.Events[0]; first.Type == "incident.imported" && u.Count > 1 {
		p.Say("Undid the import of %s. Importing again brings them back.", Count(u.Count, "record"))
		return
	}
	// That advice was shown is only worth saying when nothing else was undone.
	events := slices.DeleteFunc(slices.Clone(u.Events), func(e oncall.UndoneEvent) bool { return e.Type == "incident.offered" })
	if len(events) == 0 {
		events = u.Events[:1]
	}
	if len(events) == 2 && events[0].Type == "incident.linked" { // it is written on both sides
		p.Say("Undid the link between %s and %s.", events[1].ID, events[0].ID)
		return
	}
	for _, event := range events {
		text := strings.TrimSpace("Undid " + deed(event.Type) + " " + event.ID)
		if event.Text != "" {
			text += ": " + event.Text
		}
		p.Say("%s", text)
	}
	if more := u.Count - len(u.Events); more > 0 {
		p.Say("and %d more.", more)
	}
}

// deed names an event for "Undid … ID".
func deed(eventType string) string {
	return cmp.Or(map[string]string{
		"incident.opened": "opening an incident", "incident.imported": "the import of", "incident.alerted": "adding alerts to",
		"incident.offered": "showing new advice for", "incident.verdict": "the verdict on", "incident.noted": "the note on",
		"incident.resolved": "resolving", "incident.reopened": "reopening", "incident.edited": "the edit of",
		"incident.linked": "the link of", "incident.proposed": "the proposal on", "incident.reviewed": "the review of a proposal on",
		"fact.added": "adding a fact", "fact.superseded": "superseding", "fact.marked": "marking", "fact.pinned": "pinning or unpinning",
		"fact.used": "the word on", "finding.proposed": "a proposal", "finding.reviewed": "the review of a proposal",
		"actions.ruled": "the merge or split of an action",
	}[eventType], eventType)
}

// Imported prints what an import did.
func (p *Printer) Imported(t oncall.Imported) {
	start := ""
	if t.DryRun {
		start = "Dry run, nothing stored: "
	}
	if events := t.Events + t.KnownEvents; events > 0 {
		p.Say("%s%s added, %d already known.", start, Count(t.Events, "event"), t.KnownEvents)
	}
	if t.Events+t.KnownEvents == 0 || t.Added+t.Updated+t.Unchanged+t.Skipped > 0 {
		p.Say("%s%d added, %d updated, %d unchanged, %d skipped.", start, t.Added, t.Updated, t.Unchanged, t.Skipped)
	}
	for _, skip := range t.Skips {
		first := "first at "
		if skip.Count == 1 {
			first = ""
		}
		p.hang(fmt.Sprintf("  %d skipped: ", skip.Count), Clean(skip.Reason+" ("+first+skip.First+")"))
	}
	if t.Proposals > 0 {
		p.Say("Read %s from prose. A proposal shows as a lead, and counts once you accept it.", Count(t.Proposals, "proposal"))
	}
}
