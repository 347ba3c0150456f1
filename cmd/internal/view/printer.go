// Package view renders answers for a terminal or a pipe.
//
// It uses only the 16 ANSI colours, which suit light and dark themes alike,
// never queries the terminal, and reads as well without colour.
package view

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"dejavu/analyzer"
	"dejavu/incident/redact"
)

// Options describes where a [Printer] prints.
type Options struct {
	Width int
	Color bool
	// Now is the time from which ages are told, and its zone the one in which dates are shown.
	Now time.Time
}

// A Printer writes screens. Text from outside passes through [Clean] before it is styled.
type Printer struct {
	Options
	out                                    io.Writer
	bold, faint, good, bad, notice, accent style
}

// A style wraps text in its escape sequences, line by line.
type style func(text string) string

// New returns a printer.
func New(out io.Writer, opts Options) *Printer {
	plain := func(text string) string { return text }
	p := &Printer{Options: opts, out: out, bold: plain, faint: plain, good: plain, bad: plain, notice: plain, accent: plain}
	if !opts.Color {
		return p
	}
	renderer := lipgloss.NewRenderer(out)
	renderer.SetColorProfile(termenv.ANSI)
	from := func(s lipgloss.Style) style {
		return func(text string) string {
			lines := strings.Split(text, "\n")
			for i, line := range lines {
				if line != "" {
					lines[i] = s.Render(line)
				}
			}
			return strings.Join(lines, "\n")
		}
	}
	colour := func(number string) style { return from(renderer.NewStyle().Foreground(lipgloss.Color(number))) }
	p.bold, p.faint = from(renderer.NewStyle().Bold(true)), from(renderer.NewStyle().Faint(true))
	p.bad, p.good, p.notice, p.accent = colour("1"), colour("2"), colour("5"), colour("4")
	return p
}

// Clean returns text from outside as one line that a terminal shows and does not obey.
func Clean(text string) string { return strings.Join(strings.Fields(redact.Printable(text)), " ") }

// Say prints a sentence, wrapped. It cleans the result, so its arguments may come from outside.
func (p *Printer) Say(format string, args ...any) { p.hang("", Clean(fmt.Sprintf(format, args...))) }

// Blank prints an empty line.
func (p *Printer) Blank() { p.line("") }

// Next prints a command that works as printed, and an alternative ending, on a line that is never broken.
func (p *Printer) Next(command, alternative string) {
	text := p.faint("Next: ") + p.bold(redact.Printable(command))
	if alternative != "" && width(text+"   or   "+alternative) <= p.Width {
		text += p.faint("   or   ") + p.bold(alternative)
	}
	p.line(text)
}

func (p *Printer) line(text string) { fmt.Fprintln(p.out, strings.TrimRight(text, " ")) }

// hang prints text after a prefix, wrapped so that its further lines start under its first.
func (p *Printer) hang(prefix, text string) { p.hangIn(nil, prefix, text) }

// hangIn is hang with a style, which may be nil, for the text.
func (p *Printer) hangIn(s style, prefix, text string) {
	if n := width(prefix); n > p.Width/2 && n+width(text) > p.Width { // a long id
		p.line(prefix)
		prefix = spaces(gutter)
	}
	for _, line := range wrap(text, p.Width-width(prefix)) {
		if s != nil {
			line = s(line)
		}
		p.line(prefix + line)
		prefix = spaces(width(prefix))
	}
}

// wrap breaks text at spaces only, so that ids and paths stay whole, unless a word is longer than a line.
func wrap(text string, limit int) []string {
	const narrowest = 16
	limit = max(limit, narrowest)
	var lines []string
	line, used := "", 0
	for word := range strings.SplitSeq(text, " ") {
		n := width(word)
		if used > 0 && used+1+n > limit {
			lines, line, used = append(lines, line), "", 0
		}
		if n > limit && !strings.Contains(word, "://") {
			parts := strings.Split(ansi.Hardwrap(word, limit, false), "\n")
			lines, word = append(lines, parts[:len(parts)-1]...), parts[len(parts)-1]
			n = width(word)
		}
		if used > 0 {
			line, used = line+" ", used+1
		}
		line, used = line+word, used+n
	}
	return append(lines, line)
}

// table prints rows in aligned columns. The column numbered flexible is cut to make them fit.
// A row of one cell among longer ones is printed whole, and widens no column.
func (p *Printer) table(rows [][]string, flexible int) {
	const gap, narrowest = 2, 12
	var widths []int
	alone := func(row []string) bool { return len(row) == 1 && flexible > 0 }
	for _, row := range rows {
		if alone(row) {
			continue
		}
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	room := p.Width
	for i, w := range widths {
		if i != flexible && w > 0 {
			room -= w + gap
		}
	}
	for _, row := range rows {
		if alone(row) {
			p.line(row[0])
			continue
		}
		var line strings.Builder
		for i, cell := range row {
			if i == flexible {
				widths[i] = min(widths[i], max(room, narrowest))
			}
			if widths[i] > 0 {
				line.WriteString(pad(cut(cell, widths[i]), widths[i]+gap))
			}
		}
		p.line(line.String())
	}
}

// idTable is table for rows that start with an id. One that would crowd out the rest gets a line of its own.
func (p *Printer) idTable(rows [][]string, flexible int) {
	var all [][]string
	for _, row := range rows {
		if width(row[0]) > p.Width/3 {
			all = append(all, []string{row[0]})
			row[0] = " "
		}
		all = append(all, row)
	}
	p.table(all, flexible)
}

func width(text string) int { return ansi.StringWidth(text) }

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

func pad(text string, to int) string { return text + spaces(to-width(text)) }

func cut(text string, to int) string {
	if width(text) <= to {
		return text
	}
	return ansi.Truncate(text, to, "…")
}

func (p *Printer) ago(t time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return analyzer.Ago(p.Now, t)
}

// date spells a moment in the one way that dejavu does, which its flags read back.
func (p *Printer) date(t time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return t.In(p.Now.Location()).Format("2006-01-02 15:04")
}

// Duration spells a length of time roughly, as in "1h 5m".
func Duration(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case minutes < 1:
		return "under a minute"
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 48*60:
		return strings.TrimSuffix(fmt.Sprintf("%dh %dm", minutes/60, minutes%60), " 0m")
	default:
		return fmt.Sprintf("%d days", minutes/(24*60))
	}
}

// Count returns a number with its noun, as in "1 incident" and "2 incidents".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// printable is [Clean] for text whose lines and spacing matter.
func printable(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(redact.Printable(text)), "\t", "    ")
}

// Rule prints a line across the screen, between two answers.
func (p *Printer) Rule() { p.line(p.faint(strings.Repeat("─", min(p.Width, 100)))) }
