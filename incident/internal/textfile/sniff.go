package textfile

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A refusal says why input is not readable text, and what to do about it.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errBinary   refusal = "this is binary data, not text"
	errEncoding refusal = "this text is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
	errWorkbook refusal = "this is a workbook; save the sheet as CSV (File > Save As > CSV UTF-8) and use that"
	errWord     refusal = "this is a word-processor document; save it as plain text, or convert it with `pandoc FILE -t gfm -o FILE.md`"
	errOffice   refusal = "this is an Excel workbook or a Word document; save a sheet as CSV, or a document as plain text"
	errPDF      refusal = "this is a PDF; convert it to text with `pdftotext -layout FILE`"
	errGzip     refusal = "this is compressed with gzip; unpack it with `gunzip FILE`"
	errZip      refusal = "this is a zip archive; unpack it with `unzip FILE` (if it is a workbook, save the sheet as CSV)"
	errPacked   refusal = "this is compressed with bzip2, xz or zstd; unpack it first"
)

// refuseDocument recognises the files that people mistake for text.
func refuseDocument(head []byte) error {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	holds := func(name string) bool { return bytes.Contains(head, []byte(name)) }
	switch {
	case starts("PK\x03\x04") && (holds("xl/") || holds("opendocument.spreadsheet")):
		return errWorkbook
	case starts("PK\x03\x04") && (holds("word/") || holds("opendocument.text")), starts(`{\rtf`):
		return errWord
	case starts("PK\x03\x04") && holds("[Content_Types].xml"), starts("\xD0\xCF\x11\xE0"):
		return errOffice
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return errZip
	case starts("%PDF-"):
		return errPDF
	case starts("\x1F\x8B"):
		return errGzip
	case starts("BZh") && holds("1AY&SY"), starts("\xFD7zXZ"), starts("\x28\xB5\x2F\xFD"):
		return errPacked
	}
	return nil
}

// wideEncoding returns the encoding of UTF-16 or UTF-32 text, or nil for any other.
func wideEncoding(head []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case starts("\xFF\xFE\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xFF\xFE"), isUnmarkedUTF16(head, 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xFE\xFF"), isUnmarkedUTF16(head, 1):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// isUnmarkedUTF16 reports whether head is UTF-16 with the low byte of each pair
// at the given offset: a fair share of it is ASCII, and none a control code.
func isUnmarkedUTF16(head []byte, low int) bool {
	ascii := 0
	for i := 0; i+1 < len(head); i += 2 {
		if head[i+1-low] != 0 {
			continue
		}
		if isControl(head[i+low]) {
			return false
		}
		ascii++
	}
	return len(head)%2 == 0 && ascii > 1 && ascii*10 >= len(head)
}

// looksBinary reports whether head holds a NUL, or more control codes than text does.
func looksBinary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b == 0 {
			return true
		}
		if isControl(b) {
			controls++
		}
	}
	return controls > 1 && controls*20 > len(head)
}

// isControl leaves out white space and the codes that logs send to a terminal.
func isControl(b byte) bool {
	const escape = 0x1B
	return b < '\a' || b > '\r' && b < ' ' && b != escape
}
