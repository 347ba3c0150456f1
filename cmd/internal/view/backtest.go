package view

import (
	"fmt"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/replay"
)

// Backtest prints how advice would have fared, beside the baselines, and the learning curve.
func (p *Printer) Backtest(b oncall.Backtest) {
	p.hangIn(p.bold, "", "Backtest on "+historyName(b.Bank, b.Demo, b.Incidents))
	if b.Incidents > 0 {
		p.hangIn(p.faint, "", "Each was asked about knowing only what was known before it opened.")
	}
	if left := skipped(b.Skipped); left != "" {
		p.hangIn(p.faint, "", "Not asked about: "+left+".")
	}
	p.Blank()
	if b.Incidents == 0 {
		p.Say("There is nothing to judge: a backtest needs incidents with dates.")
		return
	}
	p.Say("Recognised as seen before: %s, counting first sightings too.", inWords(b.Recognised))
	if b.Dejavu.FirstFailed.Of > 0 {
		p.Blank()
		p.scoreTable(b)
	}
	if caveat := tooLittle(b); caveat != "" {
		p.Blank()
		p.hangIn(p.notice, "", caveat)
	}
	if c, ok := learningCurve(b); ok {
		p.Blank()
		p.curve(c)
	}
}

func skipped(s replay.Skipped) string {
	var parts []string
	if s.Undated > 0 {
		parts = append(parts, Count(s.Undated, "undated incident"))
	}
	if s.Duplicates > 0 {
		parts = append(parts, Count(s.Duplicates, "duplicate"))
	}
	if s.Lookups > 0 {
		parts = append(parts, Count(s.Lookups, "look-up")+" that nobody followed up")
	}
	return strings.Join(parts, ", ")
}

// tooLittle says why the suggestions cannot be judged, or returns "".
func tooLittle(b oncall.Backtest) string {
	switch fixed := b.Dejavu.FirstFix.Of; {
	case fixed == 0:
		return `No incident has a recorded fix, so the suggestions cannot be judged. "dejavu verdict" and "dejavu review" record fixes.`
	case fixed < replay.Enough:
		return fmt.Sprintf("Too little to judge: a fix is recorded for only %s, and a share says little below %d.", Count(fixed, "incident"), replay.Enough)
	}
	return ""
}

// percentOf returns a share, or "" if it rests on too few cases. Only none is 0%, and only all is 100%.
func percentOf(r replay.Ratio) string {
	if r.Of < replay.Enough {
		return ""
	}
	rounded := int(100*r.Share() + 0.5)
	switch {
	case rounded == 0 && r.Count > 0:
		return "<1%"
	case rounded == 100 && r.Count < r.Of:
		return ">99%"
	}
	return fmt.Sprintf("%d%%", rounded)
}

func inWords(r replay.Ratio) string {
	return strings.TrimSuffix(fmt.Sprintf("%d of %d (%s)", r.Count, r.Of, percentOf(r)), " ()")
}

func (p *Printer) scoreTable(b oncall.Backtest) {
	measures := []struct {
		name, of string
		pick     func(replay.Score) replay.Ratio
	}{
		{"First suggestion was the fix", "with a recorded fix", func(s replay.Score) replay.Ratio { return s.FirstFix }},
		{"The same, when recognised", "recognised, with a fix", func(s replay.Score) replay.Ratio { return s.FirstFixRecognised }},
		{"First suggestion failed", "with any verdict", func(s replay.Score) replay.Ratio { return s.FirstFailed }},
		{"Failed attempts warned against", "that failed", func(s replay.Score) replay.Ratio { return s.Warned }},
		{"Fixes wrongly warned against", "with a recorded fix", func(s replay.Score) replay.Ratio { return s.FixAvoided }},
	}
	rows := [][]string{{"", p.bold("dejavu"), p.bold("generic"), p.bold("commonest")}, {"", "", p.bold("advice"), p.bold("fix")}}
	most, share := max(b.Incidents, b.Dejavu.Warned.Of), len(" 100%")
	if most < replay.Enough {
		share = 0
	}
	digits := len(fmt.Sprint(most))
	for _, m := range measures {
		of := m.pick(b.Dejavu).Of
		if of == 0 {
			continue
		}
		row := []string{m.name}
		for _, score := range []replay.Score{b.Dejavu, b.Generic, b.Commonest} {
			row = append(row, fmt.Sprintf("%*d%*s", digits, m.pick(score).Count, share, percentOf(m.pick(score))))
		}
		row[1] = p.accent(row[1])
		rows = append(rows, row, []string{p.faint(fmt.Sprintf("  of %d %s", of, m.of))})
	}
	cell := max(digits+share, len("commonest"))
	label := 0
	for _, row := range rows {
		label = max(label, width(row[0]))
	}
	label = min(label, p.Width-3*(cell+2))
	for _, row := range rows {
		lines := row[:1]
		if len(row) > 1 {
			lines = wrap(row[0], label)
		}
		for i, text := range row[1:] {
			lines[0] = pad(lines[0], label+(i+1)*(cell+2)-width(text)) + text
		}
		p.line(strings.Join(lines, "\n"))
	}
}
