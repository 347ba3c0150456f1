package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// gutter is the width of the numbers before actions.
const gutter = 5

// Answer prints an answer whole: what this is, what to do, and the evidence.
func (p *Printer) Answer(a oncall.Answer) {
	p.headline(a)
	p.Blank()
	p.Steps(a)
	p.context(a)
	if a.Explanation != nil {
		p.explanation(a)
	}
}

func (p *Printer) headline(a oncall.Answer) {
	title := Clean(a.Alert.Title)
	if service := Clean(a.Alert.Service); !strings.Contains(strings.ToLower(title), strings.ToLower(service)) {
		title += " (" + service + ")"
	}
	if a.Alert.Status == incident.Recovered {
		title = "Resolved: " + title
	}
	lines := wrap(title, p.Width)
	if len(lines) > 2 {
		lines = []string{lines[0], cut(lines[1]+" "+lines[2], p.Width)}
	}
	p.line(p.bold(strings.Join(lines, "\n")))

	var tags []string
	if a.Demo {
		tags = append(tags, "demo history")
	}
	if a.Alerts > 1 {
		tags = append(tags, Count(a.Alerts, "alert"))
	}
	if a.Incident != "" {
		tags = append(tags, Clean(a.Incident+" "+state(a)))
	}
	seen, tag := p.seen(a), strings.Join(tags, ", ")
	if width(seen)+2+width(tag) <= p.Width {
		p.line(pad(seen, min(p.Width, 100)-width(tag)-2) + "  " + p.faint(tag))
		return
	}
	p.hang("", seen)
	if tag != "" {
		p.hangIn(p.faint, "", tag)
	}
}

func state(a oncall.Answer) string {
	if a.Effect == oncall.Rejoined && a.Status == incident.Resolved {
		return "already resolved"
	}
	return cmp.Or(string(a.Effect), string(a.Status))
}

func (p *Printer) seen(a oncall.Answer) string {
	switch {
	case a.Amnesic:
		return "Without memory"
	case !a.Known:
		return "Never seen: no similar incidents in memory"
	}
	text, last := fmt.Sprintf("Seen %d times", a.MatchCount), "last "
	if a.MatchCount == 1 {
		text, last = "Seen once", ""
	}
	if a.Borderline {
		text = "Probably s" + text[1:]
	}
	if n := len(a.Services); n > 2 {
		text += fmt.Sprintf(" on %d services", n)
	} else if n > 0 {
		text += " on " + Clean(strings.Join(a.Services, " and "))
	}
	if !a.LastSeen.IsZero() {
		text += ", " + last + p.ago(a.LastSeen)
	}
	return text
}

// Steps prints what has been tried, what to try and what to avoid.
func (p *Printer) Steps(a oncall.Answer) {
	column := 0
	for _, s := range slices.Concat(a.DoFirst, a.Avoid) {
		if n := width(Clean(s.Action)); n <= p.Width*2/5 {
			column = max(column, n)
		}
	}
	generic := len(a.DoFirst) > 0 && a.DoFirst[0].Generic
	if len(a.DoFirst) > 0 && !generic {
		p.line(p.good(p.bold("Do first")))
		for _, s := range a.DoFirst {
			p.suggestion(s, column, p.good(fmt.Sprintf("worked %d/%d", s.Worked, s.Tried)), s.WorkedIn)
		}
	}
	if len(a.Leads) > 0 {
		p.line(p.notice(p.bold("Leads")) + p.faint(" (from notes, unconfirmed)"))
		for _, lead := range a.Leads {
			p.lead(lead)
		}
	}
	if generic {
		p.line(p.bold("Generic steps") + p.faint(" (no track record)"))
		for _, s := range a.DoFirst {
			p.hang(p.number(s.Number), s.Action)
		}
	}
	if len(a.Steps()) == 0 {
		p.line("Nothing on record is left to try. It may be time to call for help.")
	}
	if len(a.Avoid) > 0 {
		p.line(p.bad(p.bold("Avoid")))
		for _, s := range a.Avoid {
			p.suggestion(s, column, p.bad(fmt.Sprintf("failed %d/%d", s.Tried-s.Worked, s.Tried)), s.FailedIn)
		}
	}
	if len(a.Tried) > 0 {
		p.line(p.bold("Tried this time"))
		for _, verdict := range a.Tried {
			p.hang(p.number(verdict.Suggested), Clean(verdict.Action)+": "+p.outcome(verdict.Outcome()))
		}
	}
}

func (p *Printer) number(n int) string {
	if n == 0 {
		return spaces(gutter)
	}
	return p.bold(fmt.Sprintf("%3d", n)) + "  "
}

func (p *Printer) outcome(outcome incident.Outcome) string {
	switch outcome {
	case incident.Worked, incident.Mitigated:
		return p.good(string(outcome))
	case incident.Worse:
		return p.bad("made it worse")
	}
	return p.bad(string(outcome))
}

func (p *Printer) suggestion(s analyzer.Suggestion, column int, counts string, cited []string) {
	indent, action := spaces(gutter), Clean(s.Action)
	start := p.number(s.Number) + pad(action, column) + "  "
	if width(action) > column {
		p.hang(p.number(s.Number), action)
		start = indent + spaces(column+min(column, 2))
	}
	start += counts + "  "
	if width(start+cite(cited, 0)) > p.Width {
		p.line(start)
		start = indent
	}
	p.line(start + p.faint(cite(cited, p.Width-width(start))))

	why := slices.Clone(s.Why)
	if s.Mitigated > 0 && s.Mitigated < s.Worked {
		why = append(why, fmt.Sprintf("%d of those only mitigated", s.Mitigated))
	}
	if s.Note != "" {
		why = append(why, `"`+cut(Clean(s.Note), 2*(p.Width-gutter)-10)+`"`)
	}
	if len(why) > 0 {
		style := p.faint
		if len(s.WorseIn) > 0 {
			style = p.bad
		}
		p.hangIn(style, indent, Clean(strings.Join(why, "; ")))
	}
	if c := s.Command; c != nil {
		from := slices.DeleteFunc([]string{c.Incident, c.Environment, p.ago(c.At)}, func(part string) bool { return part == "" })
		p.command(indent, c.Text, "# "+Clean(strings.Join(from, ", ")))
	}
}

// command prints each step whole, to be copied, with a comment after the last.
func (p *Printer) command(indent, steps, comment string) {
	var line string
	for step := range strings.Lines(printable(steps)) {
		if line != "" {
			p.line(line)
		}
		line = indent + p.faint("$ ") + p.accent(strings.TrimSpace(step))
	}
	if comment != "" && width(line)+2+width(comment) > p.Width {
		p.line(line)
		line = indent
	}
	p.line(line + "  " + p.faint(comment))
}

// cite returns as many ids as fit, at least one, and the number of the rest.
func cite(ids []string, room int) string {
	const most = 6
	for n := min(len(ids), most); n > 0; n-- {
		text := Clean(strings.Join(ids[:n], " "))
		if n < len(ids) {
			text += fmt.Sprintf(" +%d", len(ids)-n)
		}
		if width(text) <= room || n == 1 {
			return text
		}
	}
	return ""
}

func (p *Printer) lead(lead analyzer.Lead) {
	said := "said to have worked in"
	if !lead.Worked {
		said = p.bad("said to have failed") + " in"
	}
	p.hang(p.number(lead.Number), Clean(lead.Action)+": "+said+" "+Clean(lead.Incident))
	if lead.Quote != "" {
		p.hangIn(p.faint, spaces(gutter), `"`+cut(Clean(lead.Quote), 2*(p.Width-gutter)-12)+`"`)
	}
}

// context prints the lines below the actions.
func (p *Printer) context(a oncall.Answer) {
	var lines []func()
	add := func(label, text string) {
		lines = append(lines, func() { p.hang(p.faint(label), Clean(text)) })
	}
	for _, hint := range a.Hints {
		lines = append(lines, func() { p.hangIn(p.notice, "", Clean(hint)) })
	}
	for _, fact := range a.Facts {
		add(strings.ToUpper(string(fact.Type[:1]))+Clean(string(fact.Type[1:]))+": ", fact.Text+" ("+fact.ID+fromAgent(fact)+")")
	}
	var causes []string
	for _, match := range a.Matches {
		if match.RootCause != "" && len(causes) < 2 && !slices.Contains(causes, match.RootCause) {
			causes = append(causes, match.RootCause)
			add("Cause in "+Clean(match.ID)+": ", cut(Clean(match.RootCause), 2*p.Width-50))
		}
	}
	if a.MinutesToResolve > 0 {
		add("Time to resolve: ", "about "+Duration(time.Duration(a.MinutesToResolve)*time.Minute))
	}
	if a.Alert.Runbook != "" {
		add("Runbook: ", a.Alert.Runbook)
	}
	if len(lines) > 0 {
		p.Blank()
	}
	for _, print := range lines {
		print()
	}
	if len(a.DoFirst) == 0 || a.DoFirst[0].Generic { // with no counts to cite them, name the incidents themselves
		p.incidents("Matches", a.Matches)
	}
	if !a.Known {
		const worthALook = 0.25
		p.incidents("Related, but not counted", slices.DeleteFunc(slices.Clone(a.Related), func(m analyzer.Match) bool { return m.Score < worthALook }))
	}
}

func (p *Printer) incidents(heading string, matches []analyzer.Match) {
	const most = 3
	if len(matches) == 0 {
		return
	}
	p.Blank()
	p.line(p.bold(heading))
	var rows [][]string
	for _, m := range matches[:min(len(matches), most)] {
		rows = append(rows, []string{"  " + Clean(m.ID), Clean(m.Title), p.faint(p.ago(m.OpenedAt))})
	}
	p.idTable(rows, 1)
}
