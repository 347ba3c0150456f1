package view

import (
	"fmt"
	"strings"
)

// A chapter is a part of a report that can be printed for a terminal or as Markdown.
// Its title and headings are dejavu's own words; all else may come from outside.
type chapter struct {
	title, remark string
	lists         []bulletList
}

type bulletList struct {
	heading string
	bullets []bullet
}

type bullet struct {
	text string
	// cited holds the newest of the total incidents behind it.
	cited []string
	total int
	// spark is a sparkline, with alarmMark for each point that signals.
	spark string
	// alarm marks what needs attention.
	alarm bool
}

const alarmMark = "!"

// add appends a list, unless it is empty.
func (c *chapter) add(heading string, bullets ...bullet) {
	if len(bullets) > 0 {
		c.lists = append(c.lists, bulletList{heading, bullets})
	}
}

// evidence names as many of a bullet's incidents as fit, and counts the rest.
func (b bullet) evidence(room int) string {
	const most = 5
	for n := min(len(b.cited), most); n > 0; n-- {
		text := Clean(strings.Join(b.cited[:n], " "))
		if rest := max(b.total, len(b.cited)) - n; rest > 0 {
			text += fmt.Sprintf(" +%d", rest)
		}
		if width(text) <= room || n == 1 {
			return text
		}
	}
	return ""
}

func (p *Printer) chapter(c chapter) {
	p.Blank()
	p.line(p.accent(p.bold(strings.ToUpper(c.title))))
	if c.remark != "" {
		p.Say("%s", c.remark)
	}
	for _, list := range c.lists {
		if list.heading != "" {
			p.hangIn(p.bold, "", list.heading)
		}
		for _, b := range list.bullets {
			p.bullet(b)
		}
	}
}

func (p *Printer) bullet(b bullet) {
	const indent = "    "
	var s style
	if b.alarm {
		s = p.bad
	}
	p.hangIn(s, "  - ", Clean(b.text))
	if b.spark != "" {
		p.line(indent + strings.ReplaceAll(b.spark, alarmMark, p.bad(p.bold(alarmMark))))
	}
	if len(b.cited) > 0 {
		p.line(indent + p.faint(b.evidence(p.Width-len(indent))))
	}
}

func (p *Printer) markdownChapter(c chapter) {
	p.line("\n## " + c.title)
	if c.remark != "" {
		p.line("\n" + markdownText(c.remark))
	}
	for _, list := range c.lists {
		if list.heading != "" {
			p.line("\n### " + list.heading)
		}
		p.Blank()
		for _, b := range list.bullets {
			text := markdownText(b.text)
			if b.alarm {
				text = "**" + text + "**"
			}
			if b.spark != "" {
				text += " `" + b.spark + "`"
			}
			if len(b.cited) > 0 {
				text += " (" + markdownText(b.evidence(100)) + ")"
			}
			p.line("- " + text)
		}
	}
}

// markdownText returns text from outside as one line that renders as itself. Code hosts find mentions,
// references and addresses after undoing escapes, so an invisible word joiner breaks those up.
func markdownText(text string) string {
	const joiner = "\u2060"
	var out strings.Builder
	text = strings.NewReplacer("@", "@"+joiner, "#", "#"+joiner, "://", ":"+joiner+"//", "www.", "www"+joiner+".").Replace(Clean(text))
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	for i, r := range text {
		startsBlock := i == 0 && strings.ContainsRune("+-=", r) || i == digits && i > 0 && (r == '.' || r == ')')
		if startsBlock || strings.ContainsRune("\\`*_[]<>#|~&$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// markdownCode returns text from outside as a code span.
func markdownCode(text string) string {
	fence := "`"
	for text = Clean(text); strings.Contains(text, fence); {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
