package textfile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func decode(r io.Reader) (string, error) {
	decoded, err := NewReader(r)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(decoded)
	return string(text), err
}

func TestEncodingsAndLineEnds(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with BOM":    unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE with BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE with BOM": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"Windows-1252":      charmap.Windows1252,
	}
	const short = "café “down”\n\n———————— 5 €\nnée"
	late := strings.Repeat("plain\n", headSize) + short
	for name, enc := range encodings {
		t.Run(name, func(t *testing.T) {
			for _, want := range []string{short, late} {
				for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
					saved, err := enc.NewEncoder().String(strings.ReplaceAll(want, "\n", lineEnd))
					require.NoError(t, err)
					got, err := decode(iotest.OneByteReader(strings.NewReader(saved)))
					require.NoError(t, err)
					assert.Equal(t, want, got)
				}
			}
		})
	}
}

func TestOddText(t *testing.T) {
	for input, want := range map[string]string{
		"":                         "",
		"\uFEFFa\n\uFEFFb":         "a\nb",
		"\x1b[31mred\x1b[0m":       "\x1b[31mred\x1b[0m",
		"caf\xe9 and 障害":           "café and 障害",
		"PK is down, says %PDF-1.": "PK is down, says %PDF-1.",
	} {
		got, err := decode(strings.NewReader(input))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestRefusals(t *testing.T) {
	for input, want := range map[string]error{
		"PK\x03\x04\x14\x00xl/workbook.xml":                                errWorkbook,
		"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument.spreadsheet": errWorkbook,
		"PK\x03\x04\x14\x00word/document.xml":                              errWord,
		"PK\x03\x04\x14\x00[Content_Types].xml":                            errOffice,
		"\xD0\xCF\x11\xE0\xA1\xB1":                                         errOffice,
		"PK\x03\x04\x14\x00notes.txt":                                      errZip,
		"%PDF-1.7\n":                                                       errPDF,
		"\x1F\x8B\x08":                                                     errGzip,
		"\x28\xB5\x2F\xFD":                                                 errPacked,
		"\x7FELF\x02\x01\x01\x00\x00\x00":                                  errBinary,
		"\x01\x02\x03\x04":                                                 errBinary,
		strings.Repeat("a", 2*headSize) + "\x00":                           errBinary,
		"\xf1\xe5\xf0\xe2\xe5\xf0 (Windows-1251)":                          errEncoding,
	} {
		_, err := decode(strings.NewReader(input))
		assert.ErrorIs(t, err, want, "%.40q", input)
	}
}

func FuzzNewReader(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00", "\x00a\x00b", "caf\xe9", "\uFEFF障害"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		text, err := decode(strings.NewReader(input))
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(text))
		require.False(t, strings.ContainsAny(text, "\r\x00\uFEFF"))
	})
}
