package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

var errNoHeader = errors.New("no column is recognised as the title")

// A header is the row that names a table's columns.
type header struct {
	columns   value
	separator string
	line      int
	// known counts the columns that were recognised. It is zero when the title is not among them.
	known int
}

// findHeader tries each separator on the first rows, and keeps the row that
// names the most fields. That passes over a title or remarks above the table.
func (r *reader) findHeader(head string) header {
	const rowsTried = 30
	var best header
	for _, separator := range []string{",", ";", "\t", "|"} {
		if separator != "\t" && r.Format == "tsv" || separator == "|" && looksLikeMarkdown(head) {
			continue
		}
		table := rows{in: bufio.NewReader(strings.NewReader(head)), separator: separator}
		for range rowsTried {
			cells, line, err := table.next()
			if err != nil {
				break
			}
			h := header{columns: columnsOf(cells), separator: separator, line: line}
			h.known = r.recognised(h.columns)
			if h.known > best.known || best.known == 0 && len(cells) > len(best.columns.items) {
				best = h
			}
		}
	}
	return best
}

func (r *reader) recognised(columns value) int {
	b := bind(columns, r.mapped, true)
	if slices.ContainsFunc(r.trackers, func(t tracker) bool { return t.recognise(columns) }) {
		return len(b.slots) + 2
	}
	if len(b.slots) == 0 || b.slots[0].field == nil || b.slots[0].field.name != "title" {
		return 0
	}
	if title := b.slots[0]; len(b.slots) == 1 && title.column == "" && columns.items[title.member].name != "title" {
		return 0 // a lone "name" or "description" could be any table
	}
	return len(b.slots)
}

func columnsOf(cells []string) value {
	columns := value{kind: object, items: make([]value, len(cells))}
	for i, cell := range cells {
		key := strings.TrimSpace(cell)
		name := fold(key)
		if inner := remark(key); inner != "" {
			if name = fold(key[:strings.LastIndexByte(key, '(')]); name == "customfield" {
				name = fold(inner)
			}
		}
		if strings.HasSuffix(key, "#") && name != "" {
			name += "number"
		}
		if key == "" {
			key = "column " + strconv.Itoa(i+1)
		}
		columns.items[i] = value{key: key, name: name, kind: text}
	}
	return columns
}

// remark returns what a column's name ends with in brackets, as in "Start (UTC)".
func remark(key string) string {
	if open := strings.LastIndexByte(key, '('); open > 0 && strings.HasSuffix(key, ")") {
		return strings.TrimSpace(key[open+1 : len(key)-1])
	}
	return ""
}

func (h header) keys() []string {
	var keys []string
	for _, column := range h.columns.items {
		keys = append(keys, column.key)
	}
	return keys
}

func (r *reader) readTable(in *bufio.Reader, head string) error {
	r.sheet = true
	h := r.findHeader(head)
	for _, m := range r.mapped {
		if i, _ := m.locate(h.columns); i < 0 && m.column != "" && len(h.columns.items) > 1 {
			return fmt.Errorf("%s has no column %q, only %s: check --map", r.Name, m.column, quoteAll(h.keys()))
		}
	}
	table := rows{in: in, separator: h.separator}
	if h.known == 0 {
		return r.noHeader(in, h)
	}
	for {
		cells, line, err := table.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return r.fatal(line, err)
		case line < h.line && filled(cells) > max(2, len(h.columns.items)/2):
			r.warn("line %d is taken for the header, and the rows above it are ignored", h.line)
		case line > h.line:
			if err := r.row(h, cells, line); err != nil {
				return err
			}
		}
	}
}

func (r *reader) noHeader(in *bufio.Reader, h header) error {
	if _, err := readLine(in); errors.Is(err, errTooLarge) {
		return r.fatal(1, err)
	}
	if len(h.columns.items) < 2 {
		return fmt.Errorf("%s is %w: expected JSON, YAML, a table with a header, or a Markdown postmortem", r.Name, errNotHistory)
	}
	return fmt.Errorf("%s: %w among %s: name it with --map title=COLUMN", r.Name, errNoHeader, quoteAll(h.keys()))
}

func (r *reader) row(h header, cells []string, line int) error {
	width := len(h.columns.items)
	switch {
	case filled(cells) == 0, len(cells) == 1 && isFence(cells[0]):
		return nil
	case len(cells) > width && filled(cells[width:]) > 0:
		return r.bad(line, fmt.Errorf("%d cells under %d columns: put quotes around a cell that holds %q", len(cells), width, h.separator))
	case h.repeatedBy(cells):
		return nil
	case isTotal(cells):
		return r.pass(Record{Where: r.locate(line), Format: formatSheet, Skipped: "a row of totals"}, line)
	case len(cells) < width:
		r.warn("line %d has %d cells under %d columns; missing cells are taken to be the last ones", line, len(cells), width)
	}
	row := value{kind: object, items: slices.Clone(h.columns.items)}
	for i, cell := range cells[:min(len(cells), width)] {
		row.items[i].text = cell
	}
	return r.record(row, line)
}

// repeatedBy reports whether a row is the header again, as in exports joined with cat.
func (h header) repeatedBy(cells []string) bool {
	return slices.EqualFunc(h.columns.items, cells, func(column value, cell string) bool {
		return column.key == strings.Trim(cell, "\ufeff\" ") || column.name == "" && cell == ""
	})
}

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// isTotal reports whether a row holds a word such as "Total" and otherwise only numbers.
func isTotal(cells []string) bool {
	total := false
	for _, cell := range cells {
		if strings.Trim(cell, "0123456789.,:%- ") == "" {
			continue
		}
		switch fold(cell) {
		case "total", "totals", "grandtotal", "subtotal", "sum":
			total = true
		default:
			return false
		}
	}
	return total
}
