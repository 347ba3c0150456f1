package mcp

import (
	"errors"
	"fmt"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/cmd/internal/view/brief"
	"dejavu/memory"
)

// A toolError came from a tool's work. Any other error is the schema's complaint about the arguments.
type toolError struct{ error }

func (e toolError) Unwrap() error { return e.error }

// explain words an error for an agent: the bank, the cause, and what to do next.
func (s *server) explain(err error) string {
	const longest = 120 // tokens; a cause may quote its input
	cause, next := err.Error(), ""
	var which oncall.WhichError
	switch {
	case !errors.As(err, &toolError{}):
		next = "correct the arguments to fit the tool's schema, and call it again"
	case errors.As(err, &which):
		cause, next = which.Reason, "investigate an alert first, or pass an incident's id from list_open"
		for _, in := range which.Candidates[:min(len(which.Candidates), 3)] {
			cause += fmt.Sprintf("; it could be %s %q", in.ID, brief.Clip(in.Title, 12))
		}
	case errors.Is(err, memory.ErrNotFound):
		next = "find its id with recall or list_open"
	case errors.Is(err, memory.ErrAmbiguous):
		next = "give the whole id"
	case errors.Is(err, memory.ErrBusy):
		next = "nothing was changed, so try again shortly"
	case errors.Is(err, memory.ErrDamaged):
		next = "ask the user to run dejavu doctor --repair --bank " + s.desk.Bank()
	case errors.Is(err, memory.ErrTooNew):
		next = "ask the user to upgrade dejavu and restart this server"
	case !oncall.IsInputError(err):
		next = "tell the user, who can run dejavu doctor --bank " + s.desk.Bank()
	}
	cause = strings.NewReplacer("use --force", "pass force", "a --base", "a base").Replace(view.Clean(s.desk.Redactor.Text(cause)))
	if clipped := brief.Clip(cause, longest); clipped != cause && next == "" {
		// An input error ends with its own next step, which must survive the cut.
		if end := strings.LastIndex(cause, "; "); end >= 0 {
			cause, next = cause[:end], brief.Clip(cause[end+len("; "):], longest/3)
		}
	}
	return brief.Heading(s.desk.Bank()) + "\nError: " + strings.TrimSuffix(brief.Clip(cause, longest)+"; "+next, "; ") + "\n"
}
