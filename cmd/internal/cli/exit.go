package cli

import (
	"context"
	"errors"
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
	if err == nil || errors.As(err, &silent) {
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
		code, message = exitBadInput, strings.Join(strings.Fields(message), " ")+" (see "+cmd.CommandPath()+" --help)"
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

// redactor returns the bank's redactor, or nil, which applies the built-in rules.
func (a *app) redactor() *redact.Redactor {
	if a.opened == nil {
		return nil
	}
	return a.opened.Redactor
}
