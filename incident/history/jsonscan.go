package history

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

var errUnfinished = errors.New("broken JSON: a bracket or a quote is never closed; is the file cut short?")

// A scanner finds where JSON values start and end in a stream, looking ahead
// by one record at most. json.Decoder can neither bound a value's size nor go
// on after a broken line.
type scanner struct {
	in   io.Reader
	buf  []byte // what is read and not yet consumed
	room []byte // the array that buf lies in
	line int
	err  error // from in
}

// reach reads until buf[i] exists, and reports whether it does.
func (s *scanner) reach(i int) bool {
	for i >= len(s.buf) && s.err == nil {
		if len(s.buf) == cap(s.buf) {
			s.room = slices.Grow(s.room[:0], 2*len(s.buf)+headSize)
			s.buf = append(s.room, s.buf...)
		}
		var n int
		n, s.err = s.in.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
	}
	return i < len(s.buf)
}

func (s *scanner) consume(n int) {
	s.line += bytes.Count(s.buf[:n], []byte{'\n'})
	s.buf = s.buf[n:]
}

// peek consumes blanks, separators, comments and code fences, and returns the byte after them.
func (s *scanner) peek() (c byte, ok bool) {
	for s.reach(0) {
		switch c := s.buf[0]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == ',' || c == ':':
			s.consume(1)
		case s.startsWith("\ufeff"): // files joined with cat
			s.consume(len("\ufeff"))
		case s.startsWith("//") || s.startsWith("```"):
			s.skipLine()
		default:
			return c, true
		}
	}
	return 0, false
}

func (s *scanner) startsWith(prefix string) bool {
	return s.buf[0] == prefix[0] && s.reach(len(prefix)-1) && string(s.buf[:len(prefix)]) == prefix
}

func (s *scanner) skipLine() {
	for s.reach(0) {
		if end := bytes.IndexByte(s.buf, '\n'); end >= 0 {
			s.consume(end + 1)
			return
		}
		s.consume(len(s.buf))
	}
}

// lineAt returns the line that starts at an offset, without its end.
func (s *scanner) lineAt(start int) []byte {
	end := start
	for end-start <= maxRecord && s.reach(end) {
		if n := bytes.IndexByte(s.buf[end:], '\n'); n >= 0 {
			return s.buf[start : end+n]
		}
		end = len(s.buf)
	}
	return s.buf[min(start, len(s.buf)):]
}

// endsLine reports whether only blanks and a comma stand between an offset and the end of its line.
func (s *scanner) endsLine(at int) bool {
	for end := at + 80; at < end && s.reach(at); at++ {
		if c := s.buf[at]; c != ' ' && c != ',' && c != '\t' {
			return c == '\n'
		}
	}
	return true
}

// value returns the next value without consuming it. With an error, it
// returns as much as it saw. Only quotes and brackets are checked.
func (s *scanner) value() ([]byte, error) {
	depth := 0
	for i := 0; s.reach(i); i++ {
		if i >= maxRecord {
			return s.buf[:i], errTooLarge
		}
		switch s.buf[i] {
		case '"':
			var err error
			if i, err = s.closingQuote(i + 1); err != nil {
				return s.buf[:i], err
			}
		case '{', '[':
			if depth++; depth > maxDepth {
				return s.buf[:i], errTooDeep
			}
			continue
		case '}', ']':
			if depth--; depth < 0 {
				return s.buf[:max(i, 1)], nil
			}
		case ',', '\n':
			if depth == 0 {
				return s.buf[:i], nil
			}
		default:
			continue
		}
		if depth == 0 {
			return s.buf[:i+1], nil
		}
	}
	if depth == 0 {
		return s.buf, nil
	}
	return s.buf, errUnfinished
}

func (s *scanner) closingQuote(i int) (int, error) {
	escaped := false
	for s.reach(i) {
		for _, c := range s.buf[i:] {
			switch {
			case i >= maxRecord:
				return i, errTooLarge
			case c == '\n':
				return i, errUnfinished
			case c == '"' && !escaped:
				return i, nil
			}
			escaped = c == '\\' && !escaped
			i++
		}
	}
	return i, errUnfinished
}
