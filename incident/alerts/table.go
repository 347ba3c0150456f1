package alerts

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// A table is a command's output in columns that are padded with spaces.
type table struct {
	columns []string // folded names
	starts  []int    // in characters
	rows    string
}

// findTable returns the table whose header is among the first lines of text,
// after a prompt perhaps, and has all the given columns.
func findTable(text string, within int, columns ...string) (table, bool) {
	rest := text
	for range within {
		var header string
		header, rest, _ = strings.Cut(strings.TrimLeft(rest, "\n"), "\n")
		if t := headerOf(header); !slices.ContainsFunc(columns, func(name string) bool { return !t.has(name) }) {
			t.rows = rest
			return t, true
		}
	}
	return table{}, false
}

// maxColumns is more than any tool prints.
const maxColumns = 20

func headerOf(line string) table {
	var t table
	offset := 0
	for _, cell := range splitCells(line) {
		offset += strings.Index(line[offset:], cell)
		t.columns = append(t.columns, foldKey(cell))
		t.starts = append(t.starts, utf8.RuneCountInString(line[:offset]))
		offset += len(cell)
	}
	return t
}

// splitCells splits a line at tabs and at runs of spaces.
func splitCells(line string) []string {
	var cells []string
	for part := range strings.SplitSeq(line, "\t") {
		for cell := range strings.SplitSeq(part, "  ") {
			if cell = strings.TrimSpace(cell); cell != "" && len(cells) <= maxColumns {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

func (t table) has(column string) bool { return slices.Contains(t.columns, column) }

// all yields each row's cells by column name. The map is reused.
func (t table) all() iter.Seq[map[string]string] {
	return func(yield func(map[string]string) bool) {
		row := map[string]string{}
		for line := range filledLines(t.rows, allLines) {
			// A watch lets its columns drift; an empty cell shows only by position.
			cells := splitCells(line)
			if len(cells) != len(t.columns) {
				cells = t.cutCells(line)
			}
			for i, column := range t.columns {
				row[column] = cells[i]
			}
			if !yield(row) {
				return
			}
		}
	}
}

func (t table) cutCells(line string) []string {
	cells := make([]string, len(t.starts))
	for i, start := range slices.Backward(t.starts) {
		before := clip(line, start)
		cells[i], line = strings.TrimSpace(line[len(before):]), before
	}
	return cells
}
