// Package markdown reduces a Markdown document to its blocks of plain text.
//
// It reads line by line and knows only what postmortems use. goldmark would
// know more, but linking it with tables adds over 2 ms to the start of every
// command (GODEBUG=inittrace=1), and a whole command has about 6 ms.
package markdown

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Kind says what a block is.
type Kind int

// The kinds of block. Code, comments and link definitions yield none.
const (
	Paragraph Kind = iota
	Heading
	Item
	Row
)

// BoldLevel is the level of a line that is a heading only by being bold or ending in a colon.
const BoldLevel = 7

// A Block is a paragraph, heading, list item or table row, without markup.
type Block struct {
	Kind  Kind
	Level int // of a heading
	Text  string
	Cells []string // of a row
	// Header marks the row that names a table's columns.
	Header bool
}

// A Field is a named value in the front matter.
type Field struct{ Name, Value string }

// A Document is a Markdown file's front matter and blocks, in order.
type Document struct {
	Front  []Field
	Blocks []Block
}

// Parse reads text with LF line ends. Any text is a document.
func Parse(text string) Document {
	front, body := cutFrontMatter(text)
	var p parser
	for line := range strings.Lines(body) {
		p.read(strings.TrimSpace(line))
	}
	p.flush()
	return Document{Front: front, Blocks: p.blocks}
}

func cutFrontMatter(text string) ([]Field, string) {
	for _, fence := range []string{"---\n", "+++\n"} {
		if rest, ok := strings.CutPrefix(text, fence); ok {
			if front, body, ok := strings.Cut(rest+"\n", "\n"+fence); ok && !strings.Contains(front, "\n## ") {
				return fields(front), body
			}
		}
	}
	return nil, text
}

// fields reads YAML, or else lines of "name: value" or "name = value", which
// covers both TOML and the title whose colon nobody quoted.
func fields(front string) []Field {
	var found []Field
	var root yaml.Node
	if yaml.Unmarshal([]byte(front), &root) == nil && len(root.Content) == 1 && root.Content[0].Kind == yaml.MappingNode {
		for pairs := root.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
			value := pairs[1]
			if value.Kind == yaml.SequenceNode && len(value.Content) > 0 {
				value = value.Content[0]
			}
			found = append(found, Field{pairs[0].Value, Plain(value.Value)})
		}
		return found
	}
	for line := range strings.Lines(front) {
		if i := strings.IndexAny(line, ":="); i > 0 {
			found = append(found, Field{strings.TrimSpace(line[:i]), Plain(strings.Trim(line[i+1:], " \n\"'"))})
		}
	}
	return found
}

type parser struct {
	blocks  []Block
	kind    Kind     // of the block being gathered
	lines   []string // its lines so far
	fence   string   // what closes the code block that is being skipped
	comment bool     // within an HTML comment
	table   bool     // after a table's rule, where rows need no leading bar
}

func (p *parser) read(line string) {
	if p.fence != "" {
		if rest := strings.TrimLeft(line, "> "); strings.HasPrefix(rest, p.fence) && strings.Trim(rest, p.fence) == "" {
			p.fence = ""
		}
		return
	}
	line = strings.TrimLeft(p.uncomment(line), "> \t")
	p.table = p.table && strings.Contains(line, "|")
	switch {
	case line == "" || isDefinition(line) || strings.HasPrefix(line, ":::"):
		p.flush()
	case strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
		p.flush()
		p.fence = line[:3]
	case len(line) >= 3 && strings.Trim(line, "-=*_|:+ ") == "":
		p.rule(line)
	case line[0] == '|' || p.table:
		p.flush()
		p.row(line)
	default:
		p.text(line)
	}
}

func (p *parser) uncomment(line string) string {
	var kept strings.Builder
	for found := true; found; {
		if p.comment {
			_, line, found = strings.Cut(line, "-->")
			p.comment = !found
			continue
		}
		var before string
		before, line, found = strings.Cut(line, "<!--")
		kept.WriteString(before)
		p.comment = found && !strings.HasSuffix(before, "`")
	}
	return strings.TrimSpace(kept.String())
}

func isDefinition(line string) bool {
	end := strings.IndexByte(line, ']')
	return line[0] == '[' && end > 0 && strings.HasPrefix(line[end:], "]:") &&
		(line[1] == '^' || !strings.Contains(strings.TrimSpace(line[end+2:]), " "))
}

// rule reads a line of dashes or the like, whose meaning depends on the line above.
func (p *parser) rule(line string) {
	single := len(p.lines) == 1 && p.kind == Paragraph
	switch {
	case strings.Contains(line, "|") && strings.Contains(line, "-"):
		if single {
			p.row(p.lines[0])
			p.lines = nil
		}
		if n := len(p.blocks); n > 0 && p.blocks[n-1].Kind == Row {
			p.blocks[n-1].Header = true
		}
		p.table = true
	case single && line[0] == '=':
		p.heading(1, p.lines[0])
		p.lines = nil
	case single && line[0] == '-':
		p.heading(2, p.lines[0])
		p.lines = nil
	}
	p.flush()
}

func (p *parser) row(line string) {
	cells := strings.Split(strings.Trim(strings.ReplaceAll(line, `\|`, "/"), "|"), "|")
	for i, cell := range cells {
		cells[i] = Plain(cell)
	}
	p.blocks = append(p.blocks, Block{Kind: Row, Cells: cells, Text: strings.TrimSpace(strings.Join(cells, " "))})
}

func (p *parser) heading(level int, text string) {
	p.blocks = append(p.blocks, Block{Kind: Heading, Level: level, Text: Plain(strings.TrimRight(text, "# "))})
}

func (p *parser) text(line string) {
	level := len(line) - len(strings.TrimLeft(line, "#"))
	item, isItem := cutBullet(line)
	switch {
	case level > 0 && level < len(line) && level < BoldLevel && (level > 1 || line[level] == ' '):
		p.flush()
		p.heading(level, line[level:])
	case isItem:
		p.flush()
		p.kind, p.lines = Item, []string{item}
	case isBold(line) || len(p.lines) == 0 && isLabel(line):
		p.flush()
		p.heading(BoldLevel, line)
	default:
		if p.startsAnew(line) {
			p.flush()
		}
		if p.lines = append(p.lines, line); strings.HasSuffix(line, "<br>") {
			p.flush()
		}
	}
}

// startsAnew reports whether a line opens with a label or a time. Markdown
// would join it to the line above, but its author meant a line of its own.
func (p *parser) startsAnew(line string) bool {
	head, _, found := strings.Cut(line, ":")
	if !found || len(p.lines) == 0 || strings.Count(head, " ") > 2 {
		return false
	}
	if first := line[0]; first == '*' || first == '_' || first == '[' || 'A' <= first && first <= 'Z' {
		return true
	}
	above := p.lines[len(p.lines)-1]
	return isDigit(line[0]) && (isDigit(p.lines[0][0]) || strings.HasSuffix(above, "."))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isBold(line string) bool {
	line = strings.TrimSuffix(line, ":")
	for _, mark := range []string{"**", "__"} {
		if inner, ok := strings.CutPrefix(line, mark); ok {
			inner, ok = strings.CutSuffix(inner, mark)
			return ok && !strings.Contains(inner, mark) && !strings.Contains(inner, ": ") &&
				!strings.HasSuffix(inner, ".") && strings.Count(inner, " ") < 7
		}
	}
	return false
}

func isLabel(line string) bool { return strings.HasSuffix(line, ":") && strings.Count(line, " ") < 3 }

func cutBullet(line string) (string, bool) {
	marker, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	switch number := strings.TrimLeft(marker, "0123456789"); {
	case marker == "-" || marker == "*" || marker == "+" || marker == "•":
	case (number == "." || number == ")") && len(marker) > 1 && len(marker) < 5:
	default:
		return "", false
	}
	return rest, rest != ""
}

func (p *parser) flush() {
	if text := Plain(strings.Join(p.lines, " ")); text != "" {
		p.blocks = append(p.blocks, Block{Kind: p.kind, Text: text})
	}
	p.kind, p.lines = Paragraph, nil
}
