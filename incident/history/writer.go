package history

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"dejavu/incident"
)

// A Writer writes incidents one after another.
type Writer interface {
	Write(incident.Incident) error
	// Close writes what is still buffered. It leaves the underlying writer open.
	Close() error
}

// NewWriter returns a writer of "jsonl", which is also what "" means, "csv" or
// "markdown". [ReadFile] reads the first two back; Markdown is for people.
func NewWriter(w io.Writer, format string) (Writer, error) {
	out := bufio.NewWriter(w)
	switch strings.ToLower(format) {
	case "", "jsonl":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		return jsonWriter{encoder, out}, nil
	case "csv":
		return newCSVWriter(out), nil
	case "markdown", "md":
		return newMarkdownWriter(out), nil
	}
	return nil, fmt.Errorf("unknown format %q: use jsonl, csv or markdown", format)
}

type jsonWriter struct {
	encoder *json.Encoder
	out     *bufio.Writer
}

func (w jsonWriter) Write(in incident.Incident) error { return w.encoder.Encode(in) }

func (w jsonWriter) Close() error { return w.out.Flush() }
