package history

import (
	"bufio"
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// markdownOpening lets an import tell the export from a postmortem.
const markdownOpening = "<!-- dejavu export -->\n# Incidents\n"

func isMarkdownExport(markdown []byte) bool {
	return bytes.HasPrefix(markdown, []byte(markdownOpening))
}

// A markdownWriter leaves errors with its buffer, which reports the first at every later write.
type markdownWriter struct{ out *bufio.Writer }

func newMarkdownWriter(out *bufio.Writer) markdownWriter {
	fmt.Fprint(out, markdownOpening)
	return markdownWriter{out}
}

func (w markdownWriter) Write(in incident.Incident) error {
	heading := inline(in.Title)
	if in.ID != "" {
		heading = inline(in.ID) + ": " + heading
	}
	_, err := fmt.Fprintf(w.out, "\n## %s\n\n", heading)
	w.facts(in)
	w.paragraph("Description", in.Description)
	w.paragraph("Root cause", in.RootCause)
	section(w, "Changes before it", in.Changes, func(c incident.Change) string {
		return joinFilled(", ", inline(c.Summary), inline(c.Ref), minute(c.At), inline(strings.Join(c.Files, " ")))
	})
	section(w, "Actions", in.Actions, func(v incident.Verdict) string {
		line := joinFilled(". ", "**"+string(v.Outcome())+"**: "+inline(v.Action), inline(v.Note))
		return joinFilled("\n\n", line, codeBlock(v.Command))
	})
	waiting := slices.DeleteFunc(slices.Clone(in.Proposed), func(p incident.Proposal) bool { return p.Decision != "" })
	section(w, "Unconfirmed leads", waiting, func(p incident.Proposal) string {
		return fmt.Sprintf("%s, perhaps %s: “%s”", inline(p.Action), p.Verdict().Outcome(), inline(p.Quote))
	})
	section(w, "Notes", in.Notes, func(n incident.Note) string {
		return joinFilled(": ", joinFilled(", ", minute(n.At), inline(n.By)), block(n.Text))
	})
	return err
}

func (w markdownWriter) Close() error { return w.out.Flush() }

func (w markdownWriter) facts(in incident.Incident) {
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(in.Labels)) {
		labels = append(labels, inline(name+"="+in.Labels[name]))
	}
	for _, fact := range [][2]string{
		{"Status", joinFilled(", ", inline(string(in.Status)), inline(string(in.Resolution)))},
		{"Service", inline(in.Service)}, {"Severity", inline(in.Severity)},
		{"Opened", minute(in.OpenedAt)}, {"Resolved", minute(in.ResolvedAt)},
		{"Labels", strings.Join(labels, ", ")}, {"Files", inline(strings.Join(in.Files, ", "))},
		{"Link", link(in.URL)}, {"Runbook", link(in.Runbook)},
	} {
		if fact[1] != "" {
			fmt.Fprintf(w.out, "- %s: %s\n", fact[0], fact[1])
		}
	}
}

func (w markdownWriter) paragraph(heading, content string) {
	if content = block(content); content != "" {
		fmt.Fprintf(w.out, "\n### %s\n\n%s\n", heading, content)
	}
}

func section[T any](w markdownWriter, heading string, items []T, render func(T) string) {
	if len(items) > 0 {
		fmt.Fprintf(w.out, "\n### %s\n\n", heading)
	}
	for _, item := range items {
		fmt.Fprintf(w.out, "- %s\n", strings.ReplaceAll(render(item), "\n", "\n  "))
	}
}

func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func minute(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format("2006-01-02 15:04 UTC")
}

// inline returns a text as one line that renders as itself. Code hosts find
// mentions after undoing escapes, so "@" is followed by an invisible word joiner.
func inline(s string) string {
	var out strings.Builder
	s = summarise(s)
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	for i, r := range s {
		startsBlock := i == 0 && strings.ContainsRune("+-=:", r) ||
			i == digits && i > 0 && (r == '.' || r == ')') && (i+1 == len(s) || s[i+1] == ' ')
		if startsBlock || strings.ContainsRune("\\`*_[]<>#|~&$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if r == '@' {
			out.WriteRune('\u2060')
		}
	}
	return out.String()
}

// block is like inline, but keeps the text's lines apart.
func block(s string) string {
	lines := strings.Split(withoutControls(s), "\n")
	for i, line := range lines {
		lines[i] = inline(line)
	}
	return joinFilled("  \n", lines...)
}

func codeBlock(code string) string {
	if code = strings.TrimSpace(withoutControls(code)); code == "" {
		return ""
	}
	longest := 0
	for run := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", max(3, longest+1))
	return fence + "\n" + code + "\n" + fence
}

// link makes a web address a link that shows where it leads, and anything else text.
func link(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || !isPlainASCII(address) || strings.ContainsAny(address, "<> \t\n") {
		return inline(address)
	}
	return "<" + address + ">"
}
