package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// A jsonFile is any run of records, lists of records and envelopes around
// such lists. That covers JSON Lines, and an API's pages saved one after another.
type jsonFile struct {
	*reader
	scan   scanner
	parser jsonParser
	// byLine is set while the outermost values are one to a line.
	byLine bool
	// morePages is set when the last envelope said that it is not the last page.
	morePages bool
}

func (r *reader) readJSON(in *bufio.Reader) error {
	f := jsonFile{reader: r, scan: scanner{in: in, line: 1}, parser: jsonParser{names: map[string]string{}}}
	var err error
	for _, ok := f.scan.peek(); ok && err == nil; _, ok = f.scan.peek() {
		err = f.item(0)
	}
	if !errors.Is(err, errStop) && f.scan.err != nil && !errors.Is(f.scan.err, io.EOF) {
		return r.fatal(f.scan.line, f.scan.err)
	}
	if err == nil && f.morePages {
		r.warn("this is one page of a longer list; import the other pages too")
	}
	return err
}

// item reads the next value, inside depth lists and envelopes.
func (f *jsonFile) item(depth int) error {
	first, ok := f.scan.peek()
	line := f.scan.line
	switch {
	case !ok:
		return f.fatal(line, errUnfinished)
	case depth > maxDepth:
		return f.fatal(line, errTooDeep)
	case first == '[':
		return f.list(depth + 1)
	}
	v, raw, err := f.next(depth == 0 && f.byLine)
	size, oneLine := len(raw), bytes.IndexByte(raw, '\n') < 0
	tooBig := errors.Is(err, errTooLarge) || errors.Is(err, errTooMany)
	pastLimit := tooBig || errors.Is(err, errTooDeep)
	switch {
	case err == nil:
		if depth == 0 {
			f.byLine = oneLine && f.scan.endsLine(size)
		}
		if records, ok := v.wrapped(); ok {
			return f.envelope(depth+1, records.name)
		}
		f.scan.consume(size)
		return f.record(v, line)
	case depth == 0 && (!pastLimit || !oneLine) && f.isJSONLines(pastLimit):
		if !oneLine {
			err = errUnfinished
		}
		f.scan.skipLine()
		return f.bad(line, err)
	case first == '{' && tooBig:
		return f.envelope(depth+1, "")
	}
	if syntax, ok := errors.AsType[*syntaxError](err); ok {
		line += syntax.below
		if depth > 0 && first == '{' {
			f.scan.consume(size)
			return f.bad(line, err)
		}
	}
	return f.fatal(line, err)
}

// next parses the next value without consuming it. Where it is likely to be
// the rest of the line, that is tried first, which saves looking for its end.
func (f *jsonFile) next(wholeLine bool) (v value, raw []byte, err error) {
	if wholeLine {
		if raw = f.scan.lineAt(0); len(raw) <= maxRecord {
			if v, err = f.parser.parse(raw); err == nil {
				return v, raw, nil
			}
		}
	}
	if raw, err = f.scan.value(); err == nil {
		v, err = f.parser.parse(raw)
	}
	return v, raw, err
}

// isJSONLines reports whether reading can go on at the line after a broken one.
func (f *jsonFile) isJSONLines(pastLimit bool) bool {
	this := f.scan.lineAt(0)
	opensLongList := pastLimit && bytes.HasSuffix(bytes.TrimSpace(this), []byte("["))
	next := f.scan.lineAt(len(this) + 1)
	return f.byLine || !opensLongList && bytes.HasPrefix(next, []byte("{")) && json.Valid(next)
}

func (f *jsonFile) list(depth int) error {
	start := f.scan.line
	f.scan.consume(1)
	for {
		switch c, ok := f.scan.peek(); {
		case !ok:
			return f.fatal(start, errUnfinished)
		case c == ']':
			f.scan.consume(1)
			return nil
		}
		if err := f.item(depth); err != nil {
			return err
		}
	}
}

// envelope streams the records in an object's member of that name. Without a
// name the object was too large to look at, and the first likely member serves.
func (f *jsonFile) envelope(depth int, name string) error {
	start := f.scan.line
	f.scan.consume(1)
	rest := value{kind: object}
	found, size := false, 0
	for c, _ := f.scan.peek(); c != '}'; c, _ = f.scan.peek() {
		key, err := f.small(&size)
		if err != nil {
			return f.fatal(start, err)
		}
		member := value{key: key.text, name: fold(key.text)}
		rest.items = append(rest.items, member)
		if c, _ := f.scan.peek(); (c == '[' || c == '{') && (member.name == name || name == "" && rest.endsInRecords()) {
			found, name = true, member.name
			if err := f.item(depth); err != nil {
				return err
			}
			continue
		}
		content, err := f.small(&size)
		if err != nil {
			return f.fatal(start, err)
		}
		content.key, content.name = member.key, member.name
		rest.items[len(rest.items)-1] = content
	}
	f.scan.consume(1)
	if !found || name != "incidents" && rest.has("title") {
		return f.fatal(start, errTooLarge)
	}
	f.morePages = rest.str("more") == "true" || rest.str("paging.next", "next_page_token") != ""
	return nil
}

// endsInRecords reports whether the last member, still unread, is where an envelope has its records.
func (v value) endsInRecords() bool {
	last := v.items[len(v.items)-1]
	if !last.holdsRecords() || last.name == "notes" {
		return false
	}
	return last.name == "incidents" || !v.has("id", "title")
}

// small consumes a key or a value beside an envelope's records, adding to their size.
func (f *jsonFile) small(size *int) (value, error) {
	if _, ok := f.scan.peek(); !ok {
		return value{}, errUnfinished
	}
	raw, err := f.scan.value()
	if err != nil {
		return value{}, err
	}
	if *size += len(raw) + 1; *size > maxRecord {
		return value{}, errTooLarge
	}
	defer f.scan.consume(len(raw))
	return new(jsonParser).parse(raw) // f.parser would overwrite it with the records
}
