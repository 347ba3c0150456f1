package view

import (
	"fmt"
	"net/url"
	"strings"

	"dejavu/analyzer/patterns"
	"dejavu/cmd/internal/oncall"
)

// A check names so many files, and so many incidents of each, which keeps a pull-request comment within its limit.
const maxRisks, maxTied = 15, 5

// Checked prints the files of a changeset that have a past.
func (p *Printer) Checked(c oncall.Checked) {
	p.Say("%s", checkSummary(c))
	for _, risk := range c.Risks[:min(len(c.Risks), maxRisks)] {
		p.Blank()
		p.hang("", p.bold(Clean(risk.File))+": "+riskSummary(risk))
		for _, in := range risk.Incidents[:min(len(risk.Incidents), maxTied)] {
			p.hang("  "+p.accent(Clean(in.ID))+"  ", dayOrUndated(in.OpenedAt)+" "+Clean(onService(in.Title, in.Service)))
			p.hangIn(p.faint, "    ", Clean(tieOf(in)))
			if in.FixedBy != "" {
				p.hang("    "+p.good("Fixed by: "), Clean(in.FixedBy))
			}
		}
		if older := risk.Count - maxTied; older > 0 {
			p.line(p.faint(fmt.Sprintf("  and %d older", older)))
		}
	}
	if more := len(c.Risks) - maxRisks; more > 0 {
		p.Blank()
		p.Say("And %d more, which --json lists.", more)
	}
}

// CheckedMarkdown prints a check as a pull-request comment.
func (p *Printer) CheckedMarkdown(c oncall.Checked) {
	p.line("### dejavu check\n\n" + checkSummary(c))
	for _, risk := range c.Risks[:min(len(c.Risks), maxRisks)] {
		p.line("\n" + markdownCode(cut(risk.File, 200)) + ": " + riskSummary(risk))
		p.line("\n| Incident | Date | What happened | This file | Fixed by |\n|---|---|---|---|---|")
		for _, in := range risk.Incidents[:min(len(risk.Incidents), maxTied)] {
			cells := []string{
				markdownLink(in.ID, in.URL), dayOrUndated(in.OpenedAt), markdownText(onService(in.Title, in.Service)),
				markdownText(tieOf(in)), markdownText(cut(in.FixedBy, longestName)),
			}
			p.line("| " + strings.Join(cells, " | ") + " |")
		}
		if older := risk.Count - maxTied; older > 0 {
			p.line(fmt.Sprintf("\nAnd %d older.", older))
		}
	}
	if more := len(c.Risks) - maxRisks; more > 0 {
		p.line(fmt.Sprintf("\nAnd %s.", Count(more, "more file")))
	}
}

func checkSummary(c oncall.Checked) string {
	searched := Count(c.Incidents, "incident") + " searched"
	if c.Demo {
		searched += ", demo history"
	}
	switch {
	case c.Files == 0:
		return "No file has changed, so there is nothing to check."
	case len(c.Risks) == 0:
		return fmt.Sprintf("No incident is tied to the %s checked (%s).", Count(c.Files, "path"), searched)
	}
	return fmt.Sprintf("Incidents are tied to %s (%s checked, %s).", Count(len(c.Risks), "file"), Count(c.Files, "path"), searched)
}

func riskSummary(r patterns.Risk) string {
	switch r.ChangedBefore {
	case 0:
		return "involved in " + Count(r.Count, "incident")
	case r.Count:
		return "changed just before " + Count(r.Count, "incident")
	}
	return fmt.Sprintf("changed just before %s, involved in %d more", Count(r.ChangedBefore, "incident"), r.Count-r.ChangedBefore)
}

func tieOf(in patterns.TiedIncident) string {
	text := "Involved"
	switch in.Tie {
	case patterns.Caused:
		text = "Its change was blamed"
	case patterns.ChangedBefore:
		text = "Changed just before"
	}
	if in.Change != "" {
		text += ": " + quoted(in.Change)
	}
	return text
}

// markdownLink links a label to a web address, and to nothing else.
func markdownLink(label, address string) string {
	const longest = 300
	label = markdownText(cut(label, longestName))
	parsed, err := url.Parse(address)
	unsafe := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("<>|\\`", r) }
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || len(address) > longest || strings.ContainsFunc(address, unsafe) {
		return label
	}
	return "[" + label + "](<" + address + ">)"
}
