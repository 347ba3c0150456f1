package history

import (
	"bufio"
	"encoding/json"
	"strings"
	"time"

	"dejavu/incident"
)

// csvHeader has the columns for people first. Those from labels to links hold JSON.
const csvHeader = "id,opened_at,resolved_at,status,title,service,severity,description,root_cause,what_worked,what_didnt," +
	"resolution,notes,url,runbook,labels,files,changes,actions,proposed,episodes,links,unattended,updated_at,source,key\n"

type csvWriter struct{ out *bufio.Writer }

func newCSVWriter(out *bufio.Writer) csvWriter {
	_, _ = out.WriteString(csvHeader) // out keeps an error for the next write or the flush
	return csvWriter{out}
}

func (w csvWriter) Write(in incident.Incident) error {
	var worked, failed []string
	for _, verdict := range in.Outcomes() {
		if verdict.Worked {
			worked = append(worked, summarise(verdict.Action))
		} else {
			failed = append(failed, summarise(verdict.Action))
		}
	}
	cells := []string{
		in.ID, stamp(in.OpenedAt), stamp(in.ResolvedAt), string(in.Status), in.Title, in.Service, in.Severity,
		in.Description, in.RootCause, strings.Join(worked, "\n"), strings.Join(failed, "\n"),
		string(in.Resolution), notesCell(in.Notes), in.URL, in.Runbook,
	}
	for _, part := range []any{in.Labels, in.Files, in.Changes, in.Actions, in.Proposed, in.Episodes, in.Links, in.Unattended} {
		encoded, err := json.Marshal(part)
		if err != nil {
			return err
		}
		switch cell := string(encoded); cell {
		case "null", "[]", "{}", "false":
			cells = append(cells, "")
		default:
			cells = append(cells, cell)
		}
	}
	cells = append(cells, stamp(in.UpdatedAt), in.Source, in.ImportKey().String())
	for i, cell := range cells {
		cells[i] = quoteCell(guard(withoutControls(cell)))
	}
	_, err := w.out.WriteString(strings.Join(cells, ",") + "\n")
	return err
}

func (w csvWriter) Close() error { return w.out.Flush() }

// quoteCell also quotes semicolons and tabs, at which a spreadsheet set up for
// another country would start a new cell, and so perhaps a formula.
func quoteCell(cell string) string {
	if strings.ContainsAny(cell, "\",;\t\n") || cell != strings.TrimSpace(cell) {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

// guard puts an apostrophe before a cell that a spreadsheet would take for a formula.
func guard(cell string) string {
	if looksLikeFormula(cell) {
		return "'" + cell
	}
	return cell
}

func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return cell
}

// looksLikeFormula sees through apostrophes, so that a text's own survive the way back.
func looksLikeFormula(cell string) bool {
	return strings.IndexAny(strings.TrimSpace(strings.TrimLeft(cell, "'")), "=+-@＝＋－＠") == 0
}

func stamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// summarise returns a wording as one line of a cell.
func summarise(wording string) string {
	return strings.Join(strings.Fields(withoutControls(wording)), " ")
}

const (
	noteIndent = "  "
	undated    = "undated"
)

// notesCell writes each note as "[time author] text", with its further lines indented.
func notesCell(notes []incident.Note) string {
	lines := make([]string, len(notes))
	for i, note := range notes {
		head := undated
		if !note.At.IsZero() {
			head = stamp(note.At)
		}
		if note.By != "" {
			head += " " + strings.ReplaceAll(summarise(note.By), "] ", "]")
		}
		lines[i] = "[" + head + "] " + strings.ReplaceAll(withoutControls(note.Text), "\n", "\n"+noteIndent)
	}
	return strings.Join(lines, "\n")
}
