package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlBatch is how much of a long list is parsed at a time, since the parser
// holds all that it is given. An anchor is known within its batch only.
const yamlBatch = 1 << 20

// A yamlFile gathers lines into batches that end between two records.
type yamlFile struct {
	*reader
	batch      strings.Builder
	before     int    // lines ahead of the batch
	bullet     string // what starts a record in this document, such as "  -"
	previous   string // the last line that was not blank or a comment
	recordSize int
	// bytes and values count the record that is being converted, with its aliases expanded.
	bytes, values int
}

func (r *reader) readYAML(in *bufio.Reader) error {
	f := yamlFile{reader: r}
	for number := 1; ; number++ {
		line, err := readLine(in)
		if errors.Is(err, io.EOF) {
			return f.flush(number)
		}
		if err != nil {
			return r.fatal(number, err)
		}
		if isFence(line) {
			line = "\n"
		}
		if f.startsRecord(line) {
			f.recordSize = 0
			if f.batch.Len() > yamlBatch {
				if err := f.flush(number); err != nil {
					return err
				}
			}
		}
		if f.recordSize += len(line); f.recordSize > maxRecord {
			return r.fatal(number, errTooLarge)
		}
		// Text copied from a web page has no-break spaces where YAML needs plain ones.
		f.batch.WriteString(strings.Replace(line, ":\u00a0", ": ", 1))
	}
}

func (f *yamlFile) startsRecord(line string) bool {
	content := strings.TrimSpace(line)
	if content == "" || content[0] == '#' {
		return false
	}
	if strings.HasPrefix(line, "---") {
		f.bullet, f.previous = "", ""
		return true
	}
	previous := value{name: fold(f.previous)}
	f.previous = line
	if content != "-" && !strings.HasPrefix(content, "- ") {
		return false
	}
	if f.bullet == "" {
		f.bullet = "none" // a list inside a record
		if previous.name == "" || previous.holdsRecords() && previous.name != "notes" {
			f.bullet = line[:strings.IndexByte(line, '-')+1]
		}
	}
	return strings.HasPrefix(line, f.bullet)
}

// flush reads the batch, which ends before the line of that number.
func (f *yamlFile) flush(next int) error {
	decoder := yaml.NewDecoder(strings.NewReader(f.batch.String()))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			f.batch.Reset()
			f.before = next - 1
			return nil
		}
		if err != nil {
			return f.broken(err)
		}
		for _, node := range document.Content {
			if node.Tag == "!!null" {
				continue
			}
			if err := f.walk(node, 1); err != nil {
				return err
			}
		}
	}
}

// broken restates the parser's error with the line's number in the whole file.
func (f *yamlFile) broken(err error) error {
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, scanErr := fmt.Sscanf(cause, "line %d:", &line); scanErr == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	switch {
	case strings.Contains(cause, "max depth"):
		return f.fatal(f.before+line, errTooDeep)
	case strings.Contains(f.batch.String(), "\n\t"):
		cause += "; indent with spaces, not tabs"
	case strings.Contains(cause, "mapping values"):
		cause += `; put quotes around a text that holds ": "`
	}
	return f.fatal(f.before+line, errors.New("broken YAML: "+cause))
}

// walk emits the records in a node: itself, its items, or those that it wraps.
func (f *yamlFile) walk(node *yaml.Node, depth int) error {
	line := f.before + node.Line
	if depth > maxDepth {
		return f.fatal(line, errTooDeep)
	}
	inner := wrappedNodes(node)
	if inner == nil {
		f.bytes, f.values = 0, 0
		v, err := f.convert(node, depth)
		if err != nil {
			return f.fatal(line, err)
		}
		return f.record(v, line)
	}
	for _, item := range inner {
		if err := f.walk(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// wrappedNodes returns what a list or an envelope holds, and nil for a record.
func wrappedNodes(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return append([]*yaml.Node{}, node.Content...)
	}
	outline := value{kind: object}
	for i := 0; i+1 < len(node.Content); i += 2 {
		member := value{name: fold(node.Content[i].Value)}
		switch node.Content[i+1].Kind {
		case yaml.SequenceNode:
			member.kind = list
		case yaml.MappingNode:
			member.kind = object
		case yaml.ScalarNode:
			member.kind = text
		}
		outline.items = append(outline.items, member)
	}
	if records, ok := outline.wrapped(); ok {
		for i, member := range outline.items {
			if member.name == records.name {
				return node.Content[2*i+1 : 2*i+2]
			}
		}
	}
	return nil
}

func (f *yamlFile) convert(node *yaml.Node, depth int) (value, error) {
	f.bytes, f.values = f.bytes+len(node.Value), f.values+1
	if comment := node.LineComment; len(comment) > 1 && comment[1] != ' ' && node.Kind == yaml.ScalarNode && node.Style == 0 {
		f.warn("line %d: YAML drops %q as a comment; put the text in quotes to keep it", f.before+node.Line, excerpt(comment))
	}
	switch {
	case f.bytes > maxRecord:
		return value{}, errTooLarge
	case f.values > maxValues:
		return value{}, errTooMany
	case node.Tag == "!!null":
		return value{}, nil
	case node.Kind == yaml.ScalarNode:
		return value{kind: text, text: node.Value}, nil
	case depth > maxDepth:
		return value{}, errTooDeep
	case node.Kind == yaml.AliasNode:
		return f.convert(node.Alias, depth+1)
	}
	items := make([]value, len(node.Content))
	for i, child := range node.Content {
		var err error
		if items[i], err = f.convert(child, depth+1); err != nil {
			return value{}, err
		}
	}
	if node.Kind == yaml.SequenceNode {
		return value{kind: list, items: items}, nil
	}
	return pairUp(items), nil
}

// pairUp makes an object of alternating keys and values, with those that "<<" merges in.
func pairUp(items []value) value {
	v := value{kind: object}
	var merged []value
	for i := 0; i+1 < len(items); i += 2 {
		key, member := items[i].text, items[i+1]
		if key == "<<" {
			merged = append(merged, member.each()...)
			continue
		}
		member.key, member.name = key, fold(key)
		v.items = append(v.items, member)
	}
	if len(merged) == 0 {
		return v
	}
	taken := map[string]bool{}
	for _, member := range v.items {
		taken[member.key] = true
	}
	for _, defaults := range merged {
		for _, member := range defaults.items {
			if !taken[member.key] {
				taken[member.key] = true
				v.items = append(v.items, member)
			}
		}
	}
	return v
}
