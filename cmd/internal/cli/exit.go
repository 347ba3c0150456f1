package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// The exit codes, which are a promise to scripts.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitBusy        = 3
	exitDamaged     = 4
	exitInterrupted = 130
)

// An exitCode ends a command that has already said all that there is to say.
type exitCode int

func (exitCode) Error() string { return "see above" }

// report prints a command's error, as one line, and returns its exit code.
func (a *app) report(cmd *cobra.Command, err error) int {
	var silent exitCode
	if err = cmp.Or(err, a.unwritten); err == nil || errors.As(err, &silent) {
		return max(exitDone, int(silent))
	}
	code, message := exitFailed, err.Error()
	switch {
	case errors.Is(err, context.Canceled):
		code, message = exitInterrupted, strings.Replace(message, context.Canceled.Error(), "interrupted", 1)
	case errors.Is(err, memory.ErrBusy):
		code = exitBusy
	case errors.Is(err, memory.ErrDamaged):
		if code = exitDamaged; cmd.Name() != "doctor" {
			message += "; run " + a.commandLine("doctor", "--repair")
		}
	case errors.Is(err, memory.ErrTooNew):
		code, message = exitDamaged, message+"; upgrade dejavu"
	case !a.running:
		code, message = exitBadInput, usageMistake(cmd, message)
		a.json = a.json || slices.Contains(a.Args, "--json") // parsing may have stopped short of it
	case oncall.IsInputError(err):
		code = exitBadInput
	}
	message = a.redactor().Text(message)
	if a.json {
		_ = writeJSON(a.Stderr, struct { // there is nowhere left to report to
			Error string `json:"error"`
			Code  int    `json:"exit_code"`
		}{message, code})
	} else {
		a.aside().Warning("dejavu", message)
	}
	return code
}

// usageMistake puts cobra's message, and its suggestions, on one line.
func usageMistake(cmd *cobra.Command, message string) string {
	message, suggestions, _ := strings.Cut(message, "Did you mean this?")
	if message = strings.Join(strings.Fields(message), " "); suggestions != "" {
		return message + "; did you mean " + strings.Join(strings.Fields(suggestions), " or ") + "?"
	}
	return message + " (see " + cmd.CommandPath() + " --help)"
}

// redactor returns the bank's redactor, or nil, which applies the built-in rules.
func (a *app) redactor() *redact.Redactor {
	if a.opened == nil {
		return nil
	}
	return a.opened.Redactor
}
