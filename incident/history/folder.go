package history

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dejavu/incident/internal/textfile"
)

var errNotHistory = errors.New("not an incident history")

// A role is what a file in a folder turns out to be.
type role int

const (
	unrelated  role = iota // passed over in silence
	unreadable             // could hold incidents, so skipping it is reported
	incidents
	notes
)

// readFolder reads the files in order of name, but notes after the incidents that they belong to.
func (s source) readFolder(emit func(Record) error) error {
	var later []source
	found := false
	// The separator makes the walk enter a folder that path only links to.
	root := s.path + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return cannotOpen(path, err)
		case path != root && isHidden(d.Name()) && d.IsDir():
			return filepath.SkipDir
		case d.IsDir() || isHidden(d.Name()):
			return nil
		}
		file := s
		file.path = path
		relative, _ := filepath.Rel(root, path) // path lies below root
		file.Name = filepath.Join(s.Name, relative)
		is, why := file.role()
		found = found || is != unrelated
		switch is {
		case unreadable:
			return emit(Record{Where: file.Name, Skipped: why})
		case incidents:
			return newReader(file, emit).read()
		case notes:
			later = append(later, file)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("%s holds no history: expected JSON, YAML, CSV or Markdown files", s.Name)
	}
	for _, file := range later {
		if err := newReader(file, emit).read(); err != nil {
			return err
		}
	}
	return nil
}

// isHidden covers dot files, the lock files of office programs, and what package managers and archivers leave.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "node_modules" || name == "__MACOSX"
}

func (s source) role() (is role, why string) {
	name, ext := strings.ToLower(filepath.Base(s.path)), extension(s.path)
	if info, err := os.Stat(s.path); err != nil || !info.Mode().IsRegular() {
		return unrelated, ""
	}
	switch stem, _, _ := strings.Cut(name, "."); stem {
	case "license", "licence", "copying", "notice", "changelog", "contributing", "code_of_conduct", "_config", "_quarto", "_metadata":
		return unrelated, ""
	}
	switch ext {
	case ".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv":
		return s.probe()
	case ".xlsx", ".xls", ".ods", ".numbers":
		return unreadable, "a workbook: save it as CSV"
	case ".pdf", ".docx", ".doc", ".odt", ".rst", ".adoc":
		return unreadable, "a document that is not Markdown: convert it"
	}
	if isMarkdownExtension(ext) || (ext == "" || ext == ".txt" || strings.Contains(ext, " ")) && s.opensLikePostmortem() {
		return s.probeMarkdown()
	}
	if ext == ".txt" {
		return s.probe()
	}
	return unrelated, ""
}

func (s source) probeMarkdown() (is role, why string) {
	if head, err := s.head(); err == nil && head == "" {
		return unreadable, "an empty file"
	}
	return incidents, ""
}

// opensLikePostmortem asks for sections too, as scripts also start with "# ".
func (s source) opensLikePostmortem() bool {
	head, _ := s.head() // what cannot be read is no postmortem
	return (strings.HasPrefix(head, "# ") || strings.HasPrefix(head, "---\n")) && strings.Contains(head, "\n## ")
}

func (s source) head() (string, error) {
	file, err := os.Open(s.path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // only read
	decoded, err := textfile.NewReader(file)
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(decoded, headSize))
	return strings.TrimSpace(string(head)), err
}

// probe reads a data file's first records. A broken file counts as incidents,
// so that reading it reports the fault.
func (s source) probe() (is role, why string) {
	const recordsTried = 50
	s.Warn = nil
	tried := 0
	err := newReader(s, func(record Record) error {
		switch tried++; {
		case record.Supplement:
			is = notes
		case errors.Is(record.Bad, errNoTitle) || errors.Is(record.Bad, errNotRecord) || record.Skipped != "":
			if record.Skipped != "" {
				is = incidents
			}
			if tried < recordsTried {
				return nil
			}
		default:
			is = incidents
		}
		return errStop
	}).read()
	switch {
	case is != unrelated:
		return is, ""
	case errors.Is(err, errEmpty):
		return unreadable, "an empty file"
	case errors.Is(err, errNoHeader):
		return unreadable, "a table without a title column: import it alone, with --map"
	case tried > 0 || errors.Is(err, errNotHistory):
		return unreadable, errNotHistory.Error()
	}
	return incidents, ""
}
