package markdown

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"**bold**, _slanted_ and `a_*b*`":             "bold, slanted and a_*b*",
		"max_open_files is 2*3 or 2 * 3":              "max_open_files is 2*3 or 2 * 3",
		"[a **link**](http://x) [ref][1] [plain][^2]": "a link ref [plain]",
		"![graph](g.png)one<br>two &amp; <pod-name>":  "one two & <pod-name>",
		"~~rebooted~~ drained in ~5 min":              "drained in ~5 min",
		"\\*kept\\* \x1b[31m":                         "*kept* [31m",
	} {
		assert.Equal(t, want, Plain(text))
	}
}

func TestParse(t *testing.T) {
	got := Parse("---\ntags: [a, b]\n---\n## One ##\nwrapped\nline\n<!-- gone\n\ngone -->\n```\n```go\n# gone\n```\n" +
		"**Two**\n1. item\n   goes on\n\n10:00 first\n10:05 second\n\na | b\n--|--\nc | d\n\n[ref]: http://x\n")
	assert.Equal(t, Document{
		Front: []Field{{"tags", "a"}},
		Blocks: []Block{
			{Kind: Heading, Level: 2, Text: "One"},
			{Text: "wrapped line"},
			{Kind: Heading, Level: BoldLevel, Text: "Two"},
			{Kind: Item, Text: "item goes on"},
			{Text: "10:00 first"},
			{Text: "10:05 second"},
			{Kind: Row, Text: "a b", Cells: []string{"a", "b"}, Header: true},
			{Kind: Row, Text: "c d", Cells: []string{"c", "d"}},
		},
	}, got)
}
