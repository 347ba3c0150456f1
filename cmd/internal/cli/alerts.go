package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident/alerts"
)

// alertSource is the flags that say where alerts come from.
type alertSource struct{ file, format string }

// readAlerts reads the alerts in the arguments, a file, a pipe or a paste.
func (a *app) readAlerts(ctx context.Context, source alertSource, args []string) (alerts.Result, error) {
	var input io.Reader
	name := ""
	_, atTerminal := terminal(a.Stdin)
	switch {
	case source.file != "" && len(args) > 0:
		return alerts.Result{}, oncall.Invalid("give the alert either in words or with -f, not both")
	case source.file != "" && source.file != "-":
		file, err := os.Open(source.file)
		if err != nil {
			return alerts.Result{}, oncall.Invalid("%w", err)
		}
		defer func() { _ = file.Close() }()
		input, name = file, source.file+": "
	case len(args) == 1 && looksLikeFile(args[0]):
		return alerts.Result{}, oncall.Invalid("%s looks like a file; to read it, use -f %s", args[0], shellQuote(args[0]))
	case len(args) > 0 && !slices.Equal(args, []string{"-"}):
		input = strings.NewReader(strings.Join(args, " "))
	case a.interactive():
		pasted, err := a.askPaste(ctx)
		if err != nil {
			return alerts.Result{}, err
		}
		input = bytes.NewReader(pasted)
	case atTerminal && len(args) == 0 && source.file == "":
		return alerts.Result{}, oncall.Invalid("no alert was given; put it in words, in a pipe or in -f FILE")
	default:
		input = a.input(ctx)
	}
	read, err := alerts.Read(input, alerts.Options{Format: source.format, Now: a.Now()})
	if err != nil {
		return read, cmp.Or(ctx.Err(), oncall.Invalid("%s%w", name, err))
	}
	return read, nil
}

// looksLikeFile reports whether a lone argument is a file's name, even a
// mistyped one, which taken as words would open an incident about that name.
func looksLikeFile(arg string) bool {
	if strings.Contains(arg, " ") || !strings.Contains(arg, ".") {
		return false
	}
	if slices.Contains([]string{".json", ".txt"}, filepath.Ext(arg)) && !strings.Contains(arg, "://") {
		return true
	}
	info, err := os.Stat(arg)
	return err == nil && info.Mode().IsRegular()
}
