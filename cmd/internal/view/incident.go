package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory"
)

// List prints incidents, one a line.
func (p *Printer) List(incidents []incident.Incident) {
	const wide = 100
	var rows [][]string
	for _, in := range incidents {
		row := []string{Clean(in.ID), p.faint(p.date(in.OpenedAt)), p.status(in), cut(Clean(in.Alert().Subject()), 24), Clean(in.Title)}
		if p.Width < wide {
			day, _, _ := strings.Cut(p.date(in.OpenedAt), " ")
			row[1], row[3] = p.faint(day), cut(row[3], 14)
		}
		if p.Width < 72 {
			row[3] = ""
		}
		rows = append(rows, row)
	}
	p.idTable(rows, 4)
}

func (p *Printer) status(in incident.Incident) string {
	if in.Status == incident.Open {
		return p.notice(string(in.Status))
	}
	return Clean(string(in.Status))
}

// Timeline prints all that is known about an incident.
func (p *Printer) Timeline(t oncall.Timeline) {
	in := t.Incident
	p.hangIn(p.bold, p.bold(Clean(in.ID))+"  ", Clean(in.Title))
	status := string(in.Status)
	if in.Resolution != "" {
		status += " (" + string(in.Resolution) + ")"
	}
	if in.Duration() > 0 {
		status += " after " + Duration(in.Duration())
	}
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(in.Labels)) {
		labels = append(labels, name+"="+in.Labels[name])
	}
	for _, field := range [][2]string{
		{"Status", status}, {"Service", in.Service}, {"Severity", in.Severity}, {"Cause", in.RootCause},
		{"Files", strings.Join(in.Files, " ")}, {"Labels", strings.Join(labels, " ")}, {"Link", in.URL}, {"Runbook", in.Runbook},
	} {
		if field[1] != "" {
			p.hang(p.faint(pad(field[0], 10)), Clean(field[1]))
		}
	}
	if in.Description != "" {
		p.Blank()
		p.paragraphs("  ", in.Description)
	}
	p.Blank()
	p.line(p.bold("Timeline") + p.faint(" ("+p.Now.Format("MST")+")"))
	for _, m := range moments(t) {
		p.moment(m)
	}
	if waiting := slices.DeleteFunc(slices.Clone(in.Proposed), func(x incident.Proposal) bool { return x.Decision != "" }); len(waiting) > 0 {
		p.Blank()
		p.line(p.bold("Proposed") + p.faint(" (not counted until accepted in dejavu review)"))
		for _, proposal := range waiting {
			p.hang("  ", Clean(proposal.Action)+": "+p.outcome(proposal.Verdict().Outcome()))
		}
	}
}

func (p *Printer) paragraphs(indent, text string) {
	for line := range strings.Lines(printable(text)) {
		p.hang(indent, Clean(line))
	}
}

// A moment is one line of a timeline.
type moment struct {
	at time.Time
	// order places it even when it has no time.
	order time.Time
	// written orders those of one second.
	written  int
	by, text string
	// item is how `dejavu forget` names it, such as "note 2".
	item    string
	verdict *incident.Verdict
}

func moments(t oncall.Timeline) []moment {
	in := t.Incident
	var all []moment
	for _, change := range in.Changes {
		text := fmt.Sprintf("changed %s: %s %s", cut(strings.Join(change.Files, " "), 60), change.Ref, change.Summary)
		if change.Culprit {
			text += " (the cause)"
		}
		all = append(all, moment{at: change.At, order: cmp.Or(change.At, in.OpenedAt), text: text})
	}
	opening := len(all)
	all = append(all, moment{at: in.OpenedAt, order: in.OpenedAt, text: "opened"})
	end := cmp.Or(in.ResolvedAt, in.OpenedAt)
	for i, note := range in.Notes {
		all = append(all, moment{at: note.At, order: cmp.Or(note.At, end), by: note.By, text: note.Text, item: fmt.Sprint("note ", i+1)})
		all[len(all)-1].written = writtenAs(t, "incident.noted", note.At, note.Text)
	}
	for i, verdict := range in.Actions {
		all = append(all, moment{at: verdict.At, order: cmp.Or(verdict.At, end), by: verdict.By, verdict: &verdict, item: fmt.Sprint("verdict ", i+1)})
		all[len(all)-1].written = writtenAs(t, "incident.verdict", verdict.At, verdict.Action+": "+string(verdict.Outcome()))
	}
	for _, link := range in.Links {
		words := map[incident.Relation]string{incident.SameKind: "the same kind as", incident.DifferentKind: "a different kind from", incident.Duplicate: "a duplicate of"}
		all = append(all, moment{at: link.At, order: link.At, written: writtenAs(t, "incident.linked", link.At, ""), by: link.By, text: "linked as " + words[link.Relation] + " " + cmp.Or(t.Linked[link.To], "a forgotten incident")})
	}
	resolvedByHand := false
	for i, step := range t.Steps {
		switch _, verb, _ := strings.Cut(step.Type, "."); verb {
		case "opened":
			all[opening].by = cmp.Or(all[opening].by, step.By)
		case "resolved", "reopened", "edited", "imported":
			resolvedByHand = resolvedByHand || verb == "resolved"
			all = append(all, moment{at: step.At, order: step.At, written: i, by: step.By, text: verb})
		}
	}
	if !in.ResolvedAt.IsZero() && !resolvedByHand {
		all = append(all, moment{at: in.ResolvedAt, order: in.ResolvedAt, written: len(t.Steps), text: "resolved"})
	}
	slices.SortStableFunc(all, func(a, b moment) int {
		return cmp.Or(cmp.Compare(a.order.Unix(), b.order.Unix()), cmp.Compare(a.written, b.written))
	})
	return all
}

// writtenAs returns the place among an incident's steps of the one with a type, a time and a text, or zero.
func writtenAs(t oncall.Timeline, eventType string, at time.Time, text string) int {
	return max(0, slices.IndexFunc(t.Steps, func(step memory.Step) bool {
		return step.Type == eventType && step.At.Equal(at) && step.Text == text
	}))
}

func (p *Printer) moment(m moment) {
	when := spaces(len("2006-01-02 15:04"))
	if !m.at.IsZero() {
		when = p.faint(p.date(m.at))
	}
	start := "  " + when + "  "
	indent := spaces(width(start))
	text, rest, _ := strings.Cut(printable(m.text), "\n")
	text = Clean(text)
	if m.verdict != nil {
		text, rest = Clean(m.verdict.Action)+": "+p.outcome(m.verdict.Outcome()), m.verdict.Note
	}
	if tag := strings.Trim(m.item+", "+Clean(m.by), ", "); tag != "" {
		for word := range strings.FieldsSeq("(" + tag + ")") { // styled apart, as a line may break between them
			text += " " + p.faint(word)
		}
	}
	p.hang(start, text)
	if rest != "" {
		p.paragraphs(indent, rest)
	}
	if m.verdict != nil && m.verdict.Command != "" {
		p.command(indent, m.verdict.Command, "")
	}
}

// Banks prints the banks, with a star at the one in use.
func (p *Printer) Banks(banks []oncall.Bank) {
	var rows [][]string
	for _, bank := range banks {
		mark := "  "
		if bank.Current {
			mark = "* "
		}
		rows = append(rows, []string{mark + bank.Name, cmp.Or(Clean(bank.Error), Count(bank.Incidents, "incident"))})
	}
	p.table(rows, 1)
}

// Actions prints actions with their counts and their other wordings.
func (p *Printer) Actions(actions []oncall.Action) {
	column := 0
	counts := func(a oncall.Action) string { return fmt.Sprintf("worked %d/%d", a.Worked, a.Tried) }
	for _, action := range actions {
		column = max(column, len(counts(action))+2)
	}
	for _, action := range actions {
		p.hang(pad(counts(action), column), Clean(action.Action))
		if len(action.Wordings) > 1 {
			p.hangIn(p.faint, spaces(column), "also: "+Clean(strings.Join(action.Wordings[1:], "; ")))
		}
	}
}
