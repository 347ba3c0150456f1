// Package textfile reads text as people and their tools save it.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// headSize is how much of a file decides whether it is text, and in which encoding.
const headSize = 4096

// NewReader returns the text of r as UTF-8 with LF line ends and no byte-order
// marks. It reads UTF-8, UTF-16, UTF-32 and Windows-1252, and holds only a few
// kilobytes at a time.
//
// Input that is not text is refused with an error that says how to convert it.
// When that shows only later in the stream, Read returns the error.
func NewReader(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, headSize)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := refuseDocument(head); err != nil {
		return nil, err
	}
	var source io.Reader = buffered
	if len(head) < headSize {
		// The input has ended, and a terminal would wait for a second end.
		if isClean(head) {
			return bytes.NewReader(head), nil
		}
		source = bytes.NewReader(head)
	}
	if wide := wideEncoding(head); wide != nil {
		source = wide.NewDecoder().Reader(source)
	} else if looksBinary(head) {
		return nil, errBinary
	}
	return transform.NewReader(source, &cleaner{}), nil
}

const byteOrderMark = '\uFEFF'

// isClean reports whether text needs no conversion.
func isClean(text []byte) bool {
	return utf8.Valid(text) && !bytes.ContainsAny(text, "\r\uFEFF") && !looksBinary(text)
}

// maxStrayRun is the most bytes in a row that may fail to be UTF-8. Western
// text has an accent here and there; whole words of them are another code page.
const maxStrayRun = 5

// A cleaner mends line ends, drops byte-order marks, and reads each byte that
// is not UTF-8 as Windows-1252, wherever in the stream it comes.
type cleaner struct {
	previous rune
	strayRun int
}

// Reset implements [transform.Transformer].
func (c *cleaner) Reset() { *c = cleaner{} }

// Transform implements [transform.Transformer].
func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		r, size := utf8.DecodeRune(src[read:])
		if r == utf8.RuneError && size == 1 {
			if !atEOF && !utf8.FullRune(src[read:]) {
				return written, read, transform.ErrShortSrc
			}
			// A rule of dashes or a row of bullets is no word.
			if r = charmap.Windows1252.DecodeByte(src[read]); r != c.previous {
				c.strayRun++
			}
		} else if r < utf8.RuneSelf {
			c.strayRun = 0
		}
		switch {
		case r == 0:
			return written, read, errBinary
		case c.strayRun > maxStrayRun:
			return written, read, errEncoding
		case r == '\r':
			written += utf8.EncodeRune(dst[written:], '\n')
		case r == byteOrderMark, r == '\n' && c.previous == '\r':
		default:
			written += utf8.EncodeRune(dst[written:], r)
		}
		c.previous = r
		read += size
	}
	return written, read, nil
}
