package history

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

var errOpenQuote = errors.New(`a cell opens a quote and never closes it: write a quote inside a cell as ""`)

// rows splits a table into cells. encoding/csv either refuses the stray quotes
// of hand-written files or lets an unclosed one swallow the rows that follow,
// and it has no bound on a row's size.
type rows struct {
	in        *bufio.Reader
	separator string
	line      int // lines read
}

// next returns a row and the line on which it starts, or io.EOF.
func (r *rows) next() (cells []string, start int, err error) {
	start = r.line + 1
	rest, err := readLine(r.in)
	if err != nil {
		return nil, start, err
	}
	r.line++
	size := len(rest)
	for more := true; more; {
		var cell string
		if inner, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); quoted {
			line := r.line
			var after string
			if cell, after, err = r.quoted(inner, &size); err != nil {
				return nil, start, err
			}
			after = strings.TrimLeft(after, " ")
			if after == "" || after == "\n" || strings.HasPrefix(after, r.separator) {
				rest, more = strings.CutPrefix(after, r.separator)
				cells = append(cells, cell)
				continue
			}
			if r.line > line {
				return nil, start, errOpenQuote
			}
			// The cell only begins with a quotation: "pool exhausted" in the logs.
		}
		cell, rest, more = strings.Cut(rest, r.separator)
		cells = append(cells, strings.TrimSpace(cell))
	}
	return cells, start, nil
}

// quoted reads up to a cell's closing quote, through further lines if need be.
func (r *rows) quoted(rest string, size *int) (cell, after string, err error) {
	var content strings.Builder
	for {
		before, after, found := strings.Cut(rest, `"`)
		content.WriteString(before)
		switch {
		case found && strings.HasPrefix(after, `"`):
			content.WriteByte('"')
			rest = after[1:]
			continue
		case found:
			return content.String(), after, nil
		}
		if rest, err = readLine(r.in); errors.Is(err, io.EOF) {
			return "", "", errOpenQuote
		} else if err != nil {
			return "", "", err
		}
		r.line++
		if *size += len(rest); *size > maxRecord {
			return "", "", errTooLarge
		}
	}
}
