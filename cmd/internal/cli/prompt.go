package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident/alerts"
)

// The keys that a terminal in raw mode sends.
const (
	keyInterrupt = 0x03
	keyEnd       = 0x04
	keyEscape    = 0x1b
	keyBackspace = 0x7f
)

// input returns standard input as a reader that gives up when the command is interrupted.
func (a *app) input(ctx context.Context) io.Reader { return interruptible{ctx, a.Stdin} }

type interruptible struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if file, ok := r.source.(*os.File); ok && file == os.Stdin && r.ctx.Err() == nil && hasInput(int(file.Fd())) {
		return file.Read(p) // it will not block, so no second thread need be woken
	}
	type result struct {
		n   int
		err error
	}
	done, buffer := make(chan result, 1), make([]byte, len(p))
	go func() {
		n, err := r.source.Read(buffer)
		done <- result{n, err}
	}()
	select {
	case read := <-done:
		return copy(p, buffer[:read.n]), read.err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

// raw calls read with the terminal passing on each key as it is pressed.
func (a *app) raw(read func() error) error {
	fd, _ := terminal(a.Stdin)
	state, err := term.MakeRaw(fd)
	if err != nil {
		return fmt.Errorf("read from the terminal: %w", err)
	}
	return errors.Join(read(), term.Restore(fd, state))
}

// pick waits for the key of one of the choices. Ctrl-C and Escape interrupt.
func (a *app) pick(ctx context.Context, choices []view.Choice) (picked rune, err error) {
	err = a.raw(func() error {
		for key := make([]byte, 4096); ; {
			n, err := a.input(ctx).Read(key)
			switch picked = unicode.ToLower(rune(key[0])); {
			case err != nil:
				return err
			case len(bytes.TrimRight(key[:n], "\r\n")) > 1: // an arrow key, or a stray paste
			case picked == keyInterrupt || picked == keyEnd || picked == keyEscape:
				return context.Canceled
			case slices.ContainsFunc(choices, func(c view.Choice) bool { return c.Key == picked }):
				return nil
			}
		}
	})
	return picked, err
}

// ask reads one line, with the terminal's own editing.
func (a *app) ask(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(a.Stderr, prompt)
	line := make([]byte, 4096)
	n, err := a.input(ctx).Read(line)
	if errors.Is(err, io.EOF) {
		err = context.Canceled
	}
	return strings.TrimSpace(string(line[:n])), err
}

// pasteSilence is how long nothing must follow a new line for it to be the end.
// The lines of a paste come faster, so blank ones do not cut it short and spill the rest into the shell.
const pasteSilence = 400 * time.Millisecond

// askPaste reads typed or pasted text, up to a last Enter or Ctrl-D.
func (a *app) askPaste(ctx context.Context) (text []byte, err error) {
	a.aside().Say("Paste or type the alert, then press Enter.")
	err = a.raw(func() error {
		for chunk := make([]byte, 4096); len(text) <= alerts.MaxInput; {
			if fd, _ := terminal(a.Stdin); bytes.HasSuffix(text, []byte("\n")) && !readableWithin(fd, pasteSilence) {
				return nil
			}
			n, err := a.input(ctx).Read(chunk)
			if err != nil {
				return err
			}
			typed, _, ended := bytes.Cut(chunk[:n], []byte{keyEnd})
			if bytes.IndexByte(typed, keyInterrupt) >= 0 {
				return context.Canceled
			}
			if text = a.echo(text, typed); ended {
				fmt.Fprint(a.Stderr, "\r\n")
				return nil
			}
		}
		return nil
	})
	return text, err
}

// echo shows what was typed and adds it to the text.
func (a *app) echo(text, typed []byte) []byte {
	var shown []byte
	for _, key := range bytes.ReplaceAll(typed, []byte("\r\n"), []byte("\n")) {
		switch last, size := utf8.DecodeLastRune(text); {
		case key == '\r' || key == '\n':
			text, shown = append(text, '\n'), append(shown, "\r\n"...)
		case key == keyBackspace || key == '\b':
			if size > 0 && last != '\n' {
				text, shown = text[:len(text)-size], append(shown, "\b \b"...)
			}
		case key >= ' ' || key == '\t':
			text, shown = append(text, key), append(shown, key)
		default: // kept, so that a whole escape sequence can be recognised and removed
			text = append(text, key)
		}
	}
	_, _ = a.Stderr.Write(shown) // a terminal that cannot echo can still answer
	return text
}

// onIncident runs a use case for the incident with an id, or else the current one.
// When that is in doubt and a person is there, it asks which and runs it again.
func (a *app) onIncident(ctx context.Context, desk *oncall.Desk, id string, run func(id string) error) error {
	err := run(id)
	var which oncall.WhichError
	if !errors.As(err, &which) || len(which.Candidates) == 0 || !a.interactive() {
		return err
	}
	var choices []view.Choice
	for i, in := range which.Candidates[:min(len(which.Candidates), len(pickerKeys))] {
		label := fmt.Sprintf("%s %s (%s)", in.ID, in.Title, strings.TrimPrefix(in.Alert().Subject()+", "+string(in.Status), ", "))
		choices = append(choices, view.Choice{Key: rune(pickerKeys[i]), Label: label})
	}
	choices = append(choices, view.Choice{Key: keyQuit, Label: "none of these"})
	a.aside().Menu("Which incident?", choices)
	key, err := a.pick(ctx, choices)
	if err != nil {
		return err
	} else if key == keyQuit {
		return context.Canceled
	}
	picked := which.Candidates[strings.IndexRune(pickerKeys, key)].Key
	if err := desk.MakeCurrent(picked); err != nil {
		a.warn(err.Error())
	}
	return run(picked.String())
}

// pickerKeys are letters, lest the key for an incident be taken for the number of an action.
const pickerKeys = "abcdefghijklmnoprstuvwxyz"
