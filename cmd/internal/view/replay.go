package view

import (
	"fmt"
	"slices"
	"strings"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
)

// The widths between which a window's answer reads well as a column.
const narrowestPanel, widestPanel = 24, 48

// A replaySection is one part of every window's answer.
type replaySection struct {
	name  string
	style style
	// lines returns the part, wrapped to a width. It is empty when there is nothing to say.
	lines func(a analyzer.Advice, limit int) []string
}

// Replay prints the windows' answers, side by side if they fit, then how they
// treat the failing fix, then how the evidence grows.
func (p *Printer) Replay(r oncall.Replay) {
	// Windows past the end are all the same one.
	frames := slices.CompactFunc(slices.Clone(r.Frames), func(a, b oncall.Frame) bool { return a.Window == b.Window })
	p.replayHeadline(r)
	p.Blank()

	sections := []replaySection{
		{"Matched", p.bold, p.matchedLines},
		{"Do first", p.good, p.doFirstLines},
		{"Avoid", p.bad, p.avoidLines},
		{"Hints", p.notice, p.hintLines},
		{"Summary", p.bold, func(a analyzer.Advice, limit int) []string { return wrap(Clean(a.Summary), limit) }},
	}
	const divider = 3
	if panel := (p.Width+divider)/len(frames) - divider; panel >= narrowestPanel && len(frames) > 1 {
		p.sideBySide(frames, r.Total, sections, min(panel, widestPanel))
	} else {
		p.stacked(frames, r.Total, sections)
	}
	p.Blank()
	p.failingFixTable(frames, r.FailingFix)
	p.evidenceChart(frames)
}

func (p *Printer) replayHeadline(r oncall.Replay) {
	last := r.Frames[len(r.Frames)-1]
	title := Clean(last.Alert.Title)
	if service := Clean(last.Alert.Service); !strings.Contains(strings.ToLower(title), strings.ToLower(service)) {
		title += " (" + service + ")"
	}
	p.hangIn(p.bold, "", cut(title, 2*p.Width-10))
	what := "One alert"
	if r.Commonest {
		what = "The most frequent alert"
	}
	p.hangIn(p.faint, "", fmt.Sprintf("%s, as memory grows through %s.", what, historyName(last.Bank, last.Demo, r.Total)))
}

func historyName(bank string, demo bool, incidents int) string {
	if demo {
		return "the demo history of " + Count(incidents, "invented incident")
	}
	return fmt.Sprintf("the %s of bank %q", Count(incidents, "incident"), Clean(bank))
}

func windowName(f oncall.Frame, total int) string {
	switch {
	case f.Window == 0:
		return "With no memory"
	case f.Clamped:
		return fmt.Sprintf("After all %d (clamped)", f.Window)
	case f.Window == total && total > 1:
		return fmt.Sprintf("After all %d", f.Window)
	}
	return "After " + Count(f.Window, "incident")
}

func (p *Printer) sideBySide(frames []oncall.Frame, total int, sections []replaySection, panel int) {
	row := func(cell func(i int) string) {
		cells := make([]string, len(frames))
		for i := range frames {
			cells[i] = pad(cut(cell(i), panel), panel)
		}
		p.line(strings.Join(cells, " "+p.faint("│")+" "))
	}
	row(func(i int) string { return p.accent(p.bold(windowName(frames[i], total))) })
	for _, section := range sections {
		columns, height := make([][]string, len(frames)), 0
		for i, f := range frames {
			columns[i] = section.lines(f.Advice, panel)
			height = max(height, len(columns[i]))
		}
		if height == 0 {
			continue
		}
		rule := strings.Repeat("─", panel-width(section.name)-3) + strings.Repeat("─┼─"+strings.Repeat("─", panel), len(frames)-1)
		p.line(p.faint("─ ") + section.style(section.name) + " " + p.faint(rule))
		for n := range height {
			row(func(i int) string {
				if n < len(columns[i]) {
					return columns[i][n]
				}
				return ""
			})
		}
	}
}

func (p *Printer) stacked(frames []oncall.Frame, total int, sections []replaySection) {
	const label = 10
	for i, f := range frames {
		if i > 0 {
			p.Blank()
		}
		name := windowName(f, total)
		p.line(p.accent(p.bold(name)) + " " + p.faint(strings.Repeat("─", max(0, min(p.Width, 100)-width(name)-1))))
		for _, section := range sections {
			prefix := pad(section.style(section.name), label)
			for _, line := range section.lines(f.Advice, p.Width-label) {
				p.line(prefix + line)
				prefix = spaces(label)
			}
		}
	}
}

func (p *Printer) matchedLines(a analyzer.Advice, limit int) []string {
	const most = 6
	if len(a.Matches) == 0 {
		return []string{p.faint("none")}
	}
	best := slices.Clone(a.Matches[:min(len(a.Matches), most)])
	slices.SortStableFunc(best, func(a, b analyzer.Match) int { return a.OpenedAt.Compare(b.OpenedAt) })
	var ids []string
	for _, match := range best {
		ids = append(ids, Clean(match.ID))
	}
	if more := a.MatchCount - len(best); more > 0 {
		ids = append(ids, fmt.Sprintf("+%d", more))
	}
	return wrap(strings.Join(ids, " "), limit)
}

// mostReplayed is how many actions of a list a replay shows.
const mostReplayed = 3

func (p *Printer) doFirstLines(a analyzer.Advice, limit int) []string {
	var recorded, leads, generic []string
	for _, s := range a.DoFirst[:min(len(a.DoFirst), mostReplayed)] {
		if s.Generic {
			generic = append(generic, hanging(s.Action, limit)...)
		} else {
			recorded = append(recorded, counted(s.Action, p.good(fmt.Sprintf("worked %d/%d", s.Worked, s.Tried)), limit)...)
			if len(s.WorseIn) > 0 {
				recorded = append(recorded, "  "+p.bad(fmt.Sprintf("made it worse %d/%d", len(s.WorseIn), s.Tried)))
			}
		}
	}
	if len(a.Leads) > 0 && a.Leads[0].Worked && len(recorded) == 0 {
		leads = counted(a.Leads[0].Action, p.notice("unconfirmed lead"), limit)
	}
	if len(generic) > 0 {
		generic = append(generic, p.faint("  (generic steps)"))
	}
	return slices.Concat(recorded, leads, generic)
}

func (p *Printer) avoidLines(a analyzer.Advice, limit int) []string {
	if len(a.Avoid) == 0 {
		return []string{p.faint("none")}
	}
	var lines []string
	for _, s := range a.Avoid[:min(len(a.Avoid), mostReplayed)] {
		lines = append(lines, counted(s.Action, p.bad(fmt.Sprintf("failed %d/%d", s.Tried-s.Worked, s.Tried)), limit)...)
	}
	return lines
}

func (p *Printer) hintLines(a analyzer.Advice, limit int) []string {
	var lines []string
	for _, hint := range a.Hints {
		lines = append(lines, wrap(Clean(hint), limit)...)
	}
	return lines
}

// hanging wraps an action so that its further lines cannot be taken for other actions.
func hanging(action string, limit int) []string {
	if action = Clean(action); width(action) <= limit {
		return []string{action}
	}
	lines := wrap(cut(action, 3*limit), limit-2)
	for i := 1; i < len(lines); i++ {
		lines[i] = "  " + lines[i]
	}
	return lines
}

// counted puts an action's counts beside it where a column is wide enough for most, and otherwise under it.
func counted(action, counts string, limit int) []string {
	const roomy = 36
	lines := hanging(action, limit)
	if last := &lines[len(lines)-1]; limit >= roomy && width(*last)+2+width(counts) <= limit {
		*last += "  " + counts
		return lines
	}
	return append(lines, "  "+counts)
}
