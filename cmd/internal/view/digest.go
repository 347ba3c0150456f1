package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/analyzer/patterns"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// Digest prints a digest. Review is the command that decides on proposals.
func (p *Printer) Digest(g oncall.Digest, review string) {
	p.hangIn(p.bold, "", digestTitle(g))
	p.Say("%s", digestScope(g))
	for _, c := range digestChapters(g, min(p.Width, 110)-4) {
		p.chapter(c)
	}
	if waits(g.Review) {
		p.Blank()
		p.Next(review, "")
	}
}

// DigestMarkdown prints a digest for a wiki, a ticket or a chat.
func (p *Printer) DigestMarkdown(g oncall.Digest, review string) {
	const year = 52
	p.line("# " + markdownText(digestTitle(g)) + "\n\n" + markdownText(digestScope(g)))
	for _, c := range digestChapters(g, year) {
		p.markdownChapter(c)
	}
	if waits(g.Review) {
		p.line("\nNext: " + markdownCode(review))
	}
}

func waits(b *oncall.Backlog) bool { return b != nil && b.Findings+b.Verdicts > 0 }

func digestTitle(g oncall.Digest) string {
	of := "bank " + g.Bank
	if g.Demo {
		of = "the demo history"
	}
	return "Digest of " + of + ", " + g.At.Format(time.DateOnly)
}

func digestScope(g oncall.Digest) string {
	text := Count(g.History.Incidents, "incident")
	if !g.History.First.IsZero() {
		text += fmt.Sprintf(" from %s to %s; every section but the first covers that whole span",
			g.History.First.Format(time.DateOnly), g.History.Last.Format(time.DateOnly))
	}
	return text + ". Times are in " + g.Zone + "."
}

// digestChapters words a digest, with sparklines of some points at most.
func digestChapters(g oncall.Digest, points int) []chapter {
	var chapters []chapter
	if ops := g.Operations; ops != nil {
		chapters = append(chapters, latelyChapter(g), operationsChapter(*ops))
	}
	if g.Patterns != nil {
		chapters = append(chapters, patternsChapter(*g.Patterns))
	}
	if g.Health != nil {
		chapters = append(chapters, healthChapter(*g.Health, points))
	}
	if waits(g.Review) {
		chapters = append(chapters, backlogChapter(*g.Review))
	}
	failed := chapter{title: "Left out"}
	for _, phase := range g.Phases {
		if phase.Error != "" {
			failed.add("", bullet{text: fmt.Sprintf("The %s phase failed: %s", phase.Name, phase.Error), alarm: true})
		}
	}
	if failed.lists != nil {
		chapters = append(chapters, failed)
	}
	return chapters
}

func latelyChapter(g oncall.Digest) chapter {
	lately, since := g.Operations.Lately, g.Since.Format("2006-01-02 15:04")
	c := chapter{title: "Lately", remark: fmt.Sprintf("%s opened or ended since %s%s.", Count(lately.Count, "incident"), since, theNewest(lately))}
	if lately.Count == 0 {
		c.remark = "No incident opened or ended since " + since + "."
	}
	var bullets []bullet
	for _, m := range lately.Newest {
		ending := string(m.Status)
		if m.FixedBy != "" {
			ending += ", " + quoted(m.FixedBy) + " worked"
		}
		bullets = append(bullets, bullet{text: mentioned(m) + ": " + ending, alarm: m.Status == incident.Open})
	}
	c.add("", bullets...)
	return c
}

func operationsChapter(ops patterns.Operations) chapter {
	c := chapter{title: "Operations"}
	c.add("Stopped working", bulletsOf(ops.Stale, func(f patterns.Fix) bullet {
		return bullet{alarm: true, cited: f.IDs, total: f.Failed, text: fmt.Sprintf("%s on %s worked %d of %d times, then failed %d of %d since %s",
			quoted(f.Action), quoted(f.Kind), f.WorkedBefore, f.TriedBefore, f.Failed, f.Tried, dayOrUndated(f.Since))}
	})...)
	c.add("What recurs", bulletsOf(ops.Recurring, recurrence)...)
	c.add("Where", slices.Concat(hotspots("Incidents by service", ops.Services), hotspots("Incidents by word in the title", ops.TitleWords))...)
	c.add("Keeps failing", bulletsOf(ops.Failing, func(f patterns.Fix) bullet {
		return bullet{cited: f.IDs, total: f.Failed, text: fmt.Sprintf("%s failed %d of %d times on %s", quoted(f.Action), f.Failed, f.Tried, quoted(f.Kind))}
	})...)
	c.add(fmt.Sprintf("Still want a verdict: %d%s", ops.WantVerdict.Count, theNewest(ops.WantVerdict)),
		bulletsOf(ops.WantVerdict.Newest, func(m patterns.Mention) bullet { return bullet{text: mentioned(m) + ", " + dayOrUndated(m.OpenedAt)} })...)
	if c.lists == nil {
		c.remark = "Nothing recurs, no fix keeps failing, and no incident wants a verdict."
	}
	return c
}

// hotspots returns one bullet for all of them, or none.
func hotspots(label string, spots []patterns.Hotspot) []bullet {
	var counts []string
	for _, spot := range spots {
		counts = append(counts, fmt.Sprintf("%s %d", cut(spot.Name, longestName), spot.Count))
	}
	if counts == nil {
		return nil
	}
	return []bullet{{text: label + ": " + strings.Join(counts, ", ")}}
}

func recurrence(r patterns.Recurrence) bullet {
	text := fmt.Sprintf("%s: %d times", onService(r.Kind, r.Service), r.Count)
	switch {
	case r.Lately > 0 && r.Lately < r.Count:
		text += fmt.Sprintf(" (%d lately)", r.Lately)
	case r.LastYear < r.Count && !r.Last.IsZero():
		text += fmt.Sprintf(" (%d in the last year on record)", r.LastYear)
	}
	if !r.Last.IsZero() {
		text += ", last " + r.Last.Format(time.DateOnly)
	}
	if r.Timed > 0 {
		text += "; " + inMinutes(float64(r.TotalMinutes)) + " in all"
		if r.Timed < r.Count {
			text += fmt.Sprintf(" for the %d with an end", r.Timed)
		}
		text += ", median " + inMinutes(float64(r.MedianMinutes))
	}
	return bullet{text: text, cited: r.IDs, total: r.Count}
}

func patternsChapter(found patterns.Patterns) chapter {
	c := chapter{title: "Patterns"}
	switch {
	case found.Tried == 0:
		c.remark = "There are too few incidents to look for any."
	case len(found.Found) == 0:
		c.remark = fmt.Sprintf("None of the %d combinations tried stands out from luck.", found.Tried)
	}
	c.add("", bulletsOf(found.Found, func(p patterns.Pattern) bullet {
		against := "against " + percentage(p.Expected) + " of the others"
		if p.Family == patterns.Timing {
			against = "where " + percentage(p.Expected) + " would be expected"
		} else if p.Expected == 0 {
			against = "against none of the others"
		}
		return bullet{text: p.Text + ", " + against, cited: p.IDs, total: p.Count}
	})...)
	return c
}

func backlogChapter(b oncall.Backlog) chapter {
	c := chapter{title: "Waiting for review"}
	bullets := bulletsOf(b.First, func(p oncall.Pending) bullet { return bullet{text: p.ID + " Proposed " + p.Type + ": " + p.Text} })
	if more := b.Findings - len(b.First); more > 0 {
		c.remark = fmt.Sprintf("%s, of which these are the first %d.", Count(b.Findings, "finding"), len(b.First))
	}
	if b.Verdicts > 0 {
		c.remark = strings.TrimSpace(c.remark + " " + Count(b.Verdicts, "proposed verdict") + ", not counted until accepted.")
	}
	c.add("", bullets...)
	return c
}

func bulletsOf[T any](items []T, word func(T) bullet) []bullet {
	bullets := make([]bullet, len(items))
	for i, item := range items {
		bullets[i] = word(item)
	}
	return bullets
}

func theNewest(l patterns.Listing) string {
	if l.Count <= len(l.Newest) {
		return ""
	}
	return fmt.Sprintf("; the newest %d", len(l.Newest))
}

// longestName is where a title or an action is cut in a digest.
const longestName = 80

func mentioned(m patterns.Mention) string { return m.ID + " " + onService(m.Title, m.Service) }

func onService(title, service string) string {
	if title = cut(Clean(title), longestName); strings.Contains(strings.ToLower(title), strings.ToLower(service)) {
		return title
	}
	return title + " (" + service + ")"
}

func quoted(text string) string { return `"` + cut(Clean(text), longestName) + `"` }

func dayOrUndated(t time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return t.Format(time.DateOnly)
}

func inMinutes(minutes float64) string {
	if hours := minutes / 60; hours >= 48 { // whole days would be too coarse for a cost
		return fmt.Sprintf("%.0fh", hours)
	}
	return Duration(time.Duration(minutes * float64(time.Minute)))
}

func percentage(share float64) string {
	if share > 0 && share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
