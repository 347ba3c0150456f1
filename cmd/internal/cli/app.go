package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muesli/termenv"
	"golang.org/x/term"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

// An app is what every command has: its process, the global flags, and a way to its bank.
type app struct {
	Env
	json bool
	bank string
	demo bool

	// running is set once the arguments have been accepted; an error before then is one of usage.
	running bool
	// opened is the desk, once a command has asked for it.
	opened *oncall.Desk
	warned []string
	// unwritten is why an answer did not reach standard output, as on a full disk.
	unwritten error
}

// settings returns the configuration with the global flags applied.
func (a *app) settings() (config.Config, error) {
	cfg, err := config.Load(a.Getenv)
	if err != nil {
		err = oncall.Invalid("%w", err)
	}
	if a.demo && a.bank != "" && a.bank != config.DemoBank {
		return cfg, oncall.Invalid("--demo is a bank of its own, so it cannot go with --bank")
	}
	if cfg.Bank = cmp.Or(a.bank, cfg.Bank); a.demo {
		cfg.Bank = config.DemoBank
	}
	return cfg, err
}

// desk returns the use cases at the chosen bank.
func (a *app) desk(ctx context.Context) (*oncall.Desk, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	cfg, err := a.settings()
	if err != nil {
		return nil, err
	}
	for _, warning := range cfg.Warnings {
		a.warn(warning)
	}
	desk, err := oncall.Open(ctx, cfg, a.Now)
	if err != nil {
		return nil, err
	}
	a.opened = desk
	return desk, nil
}

// now returns the time in the zone in which dates are shown and read.
func (a *app) now() time.Time {
	now := a.Now()
	if a.opened != nil {
		return now.In(a.opened.Config.Zone(now.Location()))
	}
	return now
}

// out prints answers, and aside all else.
func (a *app) out() *view.Printer   { return view.New(answerWriter{a}, a.screen(a.Stdout)) }
func (a *app) aside() *view.Printer { return view.New(a.Stderr, a.screen(a.Stderr)) }

// An answerWriter writes to standard output and keeps the first failure for the exit code.
type answerWriter struct{ *app }

func (w answerWriter) Write(p []byte) (int, error) {
	n, err := w.Stdout.Write(p)
	w.unwritten = cmp.Or(w.unwritten, err)
	return n, err
}

// screen describes where a stream is shown.
func (a *app) screen(w io.Writer) view.Options {
	opts := view.Options{Width: 80, Now: a.now()}
	if columns, err := strconv.Atoi(a.Getenv("COLUMNS")); err == nil && columns > 0 {
		opts.Width = columns
	}
	if fd, ok := terminal(w); ok {
		if columns, _, err := term.GetSize(fd); err == nil && columns > 0 {
			opts.Width = columns
		}
		opts.Color = a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb" && enableColor(w)
	}
	return opts
}

// terminal returns the descriptor of a stream that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// interactive reports whether a person can be asked.
func (a *app) interactive() bool {
	_, in := terminal(a.Stdin)
	_, out := terminal(a.Stdout)
	return in && out && !a.json
}

func (a *app) warn(text string) { a.aside().Warning("warning", text) }

// warnOnce prints those of some warnings that it has not printed before.
func (a *app) warnOnce(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(a.warned, warning) {
			a.warn(warning)
			a.warned = append(a.warned, warning)
		}
	}
}

// print writes a result as one line of JSON, or else as show does.
func (a *app) print(result any, show func(*view.Printer)) error {
	if a.json {
		return writeJSON(a.Stdout, result)
	}
	show(a.out())
	return nil
}

// printList writes each item as a line of JSON, or else all as show does.
func printList[T any](a *app, items []T, show func(*view.Printer)) error {
	if !a.json {
		show(a.out())
		return nil
	}
	for _, item := range items {
		if err := writeJSON(a.Stdout, item); err != nil {
			return err
		}
	}
	return nil
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// commandLine spells a command that reaches the same bank as this one, quoted for a shell.
func (a *app) commandLine(args ...string) string {
	words := []string{"dejavu"}
	switch {
	case a.demo:
		words = append(words, "--demo")
	case a.bank != "":
		words = append(words, "--bank", a.bank)
	}
	for _, arg := range args {
		words = append(words, shellQuote(arg))
	}
	return strings.Join(words, " ")
}

func shellQuote(arg string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+:,./@"
	if arg != "" && strings.Trim(arg, safe) == "" {
		return arg
	}
	if strings.Contains(arg, "\n") { // the command must stay on one line
		return `"$(printf %b ` + shellQuote(strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(arg)) + `)"`
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}

// enableColor reports whether a terminal obeys colour codes, which Windows must be asked to.
func enableColor(w io.Writer) bool {
	_, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(w, termenv.WithProfile(termenv.ANSI)))
	return err == nil
}
