package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
)

// failingFixTable says how each window treats the fix that hindsight says to avoid, which may be nil.
func (p *Printer) failingFixTable(frames []oncall.Frame, failing *analyzer.Suggestion) {
	answer := func(yes bool, ifYes, ifNo style) string {
		switch {
		case failing == nil:
			return p.faint("-")
		case yes:
			return ifYes("yes")
		}
		return ifNo("no")
	}
	if failing == nil {
		p.hang("", "The whole history knows no failing fix for this alert.")
	} else {
		p.hang("", fmt.Sprintf(`The failing fix is "%s": in all, it failed %d/%d.`, Clean(failing.Action), len(failing.FailedIn), failing.Tried))
	}
	header := []string{"Window", "Recommends it first?", "Warns against it?", "Incidents cited"}
	if width(strings.Join(header, "  ")) > p.Width {
		header = []string{"Window", "Says first?", "Warns?", "Cites"}
	}
	for i := range header {
		header[i] = p.bold(header[i])
	}
	rows := [][]string{header}
	for _, f := range frames {
		rows = append(rows, []string{
			fmt.Sprintf("%6d", f.Window), answer(f.RecommendsFailingFix, p.bad, p.good),
			answer(f.WarnsOfFailingFix, p.good, p.bad), strconv.Itoa(f.MatchCount),
		})
	}
	p.table(rows, -1)
}

// evidenceChart draws the verdicts that stand behind each window's advice, if there are any.
func (p *Printer) evidenceChart(frames []oncall.Frame) {
	const widestVerdict = 4
	type bar struct {
		worked, failed int
		label          string
	}
	bars := make([]bar, len(frames))
	most, label := 0, 0
	for i, f := range frames {
		b := &bars[i]
		for _, s := range slices.Concat(f.DoFirst, f.Avoid) {
			b.worked, b.failed = b.worked+s.Worked, b.failed+s.Tried-s.Worked
		}
		if b.worked+b.failed > 0 {
			b.label = fmt.Sprintf(" %d worked, %d failed", b.worked, b.failed)
		}
		most, label = max(most, b.worked+b.failed), max(label, width(b.label))
	}
	if most == 0 {
		return
	}
	room := max(8, min(min(p.Width, 100)-len("Window |")-label-1, most*widestVerdict))
	cells := func(verdicts int) int { return max(min(verdicts, 1), verdicts*room/most) }
	p.Blank()
	p.line(p.bold("Evidence") + p.faint(" (verdicts: ") + p.good("█") + p.faint(" worked, ") + p.bad("░") + p.faint(" failed)"))
	for i, b := range bars {
		p.line(fmt.Sprintf("%6d ", frames[i].Window) + p.faint("│") +
			p.good(strings.Repeat("█", cells(b.worked))) + p.bad(strings.Repeat("░", cells(b.failed))) + p.faint(cmp.Or(b.label, " none")))
	}
}
