package history

import (
	"bufio"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// headSize is how much of a file is looked at to tell its syntax and find its header.
const headSize = 128 << 10

var errEmpty = errors.New("empty")

// syntax chooses how to parse the file: by the option, else by the content.
// The extension decides only between syntaxes whose content can look alike.
func (r *reader) syntax(head string) func(*bufio.Reader) error {
	table := func(in *bufio.Reader) error { return r.readTable(in, head) }
	switch r.Format {
	case "json", "jsonl":
		return r.readJSON
	case "yaml":
		return r.readYAML
	case "csv", "tsv":
		return table
	case "markdown":
		return r.readPostmortem
	}
	ext := extension(r.path)
	switch {
	case isMarkdownExtension(ext):
		return r.readPostmortem
	case ext == ".yaml" || ext == ".yml":
		return r.readYAML
	case looksLikeJSON(head):
		return r.readJSON
	case ext == ".csv" || ext == ".tsv":
		return table
	case looksLikeYAML(head):
		return r.readYAML
	case r.findHeader(head).known > 1:
		return table
	case ext == ".json" || ext == ".jsonl" || ext == ".ndjson":
		return r.readJSON
	case looksLikeMarkdown(head):
		return r.readPostmortem
	}
	return table
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isMarkdownExtension(ext string) bool {
	return ext == ".md" || ext == ".qmd" || ext == ".markdown" || ext == ".mdx"
}

// isFence reports whether a line is a code fence, copied from a chat along with the data.
func isFence(line string) bool {
	rest, ok := strings.CutPrefix(strings.TrimRight(line, " \n"), "```")
	return ok && !strings.ContainsAny(rest, " ,;\t")
}

func looksLikeJSON(head string) bool {
	for {
		head = strings.TrimSpace(head)
		line, rest, _ := strings.Cut(head, "\n")
		if !isFence(line) && !strings.HasPrefix(line, "//") {
			break
		}
		head = rest
	}
	inner, inList := strings.CutPrefix(head, "[")
	if !inList {
		return strings.HasPrefix(head, "{")
	}
	inner = strings.TrimSpace(inner)
	return inner == "" || strings.ContainsAny(inner[:1], `{["]/`)
}

var (
	yamlOuterLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([\s#%]|-(\s|$)|---|\.\.\.|["']?[\w -]+["']?:([\s\x{a0}]|$))`)
	})
	yamlRecordLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)(^[\s-]*|[{,]\s*)["']?(title|id|opened_at|incidents)["']?:`)
	})
	markdownHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\A---\n|^#{1,3} \S|^={3,}$`)
	})
)

// looksLikeYAML tells YAML from Markdown with front matter, which goes on to prose.
func looksLikeYAML(head string) bool {
	for line := range strings.Lines(head) {
		cutShort := len(head) == headSize && !strings.HasSuffix(line, "\n")
		if !cutShort && !isFence(line) && !yamlOuterLine().MatchString(line) {
			return false
		}
	}
	return yamlRecordLine().MatchString(head)
}

func looksLikeMarkdown(head string) bool { return markdownHeading().MatchString(head) }

// readLine returns the next line with its line end, or errTooLarge. The error
// is io.EOF only when there is no more text.
func readLine(in *bufio.Reader) (string, error) {
	var long []byte
	for {
		part, err := in.ReadSlice('\n')
		switch {
		case len(long)+len(part) > maxRecord:
			return "", errTooLarge
		case errors.Is(err, bufio.ErrBufferFull):
			long = append(long, part...)
		case err == nil || errors.Is(err, io.EOF) && len(long)+len(part) > 0:
			return string(long) + string(part), nil
		default:
			return "", err
		}
	}
}
