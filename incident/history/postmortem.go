package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"dejavu/incident"
	"dejavu/incident/prose"
)

func (r *reader) readPostmortem(in *bufio.Reader) error {
	markdown, err := io.ReadAll(io.LimitReader(in, maxRecord+1))
	if err == nil && len(markdown) > maxRecord {
		err = errTooLarge
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	record := Record{Where: r.Name, Format: formatPostmortem}
	if isMarkdownExport(markdown) {
		record.Skipped = "a Markdown export, which is for reading: import the JSON Lines or CSV one"
		return r.emit(record)
	}
	switch found, err := prose.Postmortem(r.hint(), markdown); {
	case errors.Is(err, prose.ErrNotPostmortem):
		record.Skipped = "not a postmortem"
	case err != nil:
		record.Bad = err
	default:
		record.Incident, record.Document = found, string(markdown)
		if found.Status == "" {
			record.Incident.Status = incident.Resolved
		}
	}
	return r.emit(record)
}

// hint returns the file's name below its folder's, either of which may hold a
// date or a title. It is the same from any working directory, so that the key is too.
func (r *reader) hint() string {
	absolute, err := filepath.Abs(r.path)
	if err != nil || filepath.Base(r.Name) != filepath.Base(r.path) {
		return r.Name // a copy of a pipe
	}
	return filepath.Join(filepath.Base(filepath.Dir(absolute)), filepath.Base(absolute))
}
