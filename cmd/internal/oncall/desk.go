// Package oncall holds the use cases that the command line, the web site and
// the MCP server share. Each is a method of [Desk].
package oncall

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"dejavu/cmd/internal/config"
	"dejavu/incident/redact"
	"dejavu/memory"
	"dejavu/seed"
)

// A Desk is one person's, or one agent's, place at one bank.
// It is safe for concurrent use if its Seat is; copy it to act as someone else.
type Desk struct {
	Config   config.Config
	Store    *memory.Store
	Redactor *redact.Redactor
	// Author is credited with all that is recorded.
	Author string
	// Seat remembers the current incident.
	Seat Seat
	Now  func() time.Time

	shortcuts *shortcuts
}

// Open returns a desk at the bank that the settings name. It reads nothing yet,
// unless that is the demo bank, which it fills on first use.
func Open(ctx context.Context, cfg config.Config, now func() time.Time) (*Desk, error) {
	cfg.Bank = strings.ToLower(cfg.Bank)
	if err := config.CheckBankName(cfg.Bank); err != nil {
		return nil, InputError{err}
	}
	redactor, err := redact.New(cfg.Redact)
	if err != nil {
		return nil, Invalid("%s: %w", cfg.Path(), err)
	}
	store := memory.New(filepath.Join(cfg.BanksDir(), cfg.Bank), memory.Options{Redactor: redactor, Now: now})
	d := &Desk{Config: cfg, Store: store, Redactor: redactor, Author: cfg.Author, Now: now, Seat: newTerminalSeat(store.Dir(), cfg.Author)}
	if d.Demo() {
		return d, d.fillDemo(ctx)
	}
	return d, nil
}

// Bank returns the bank's name.
func (d *Desk) Bank() string { return d.Config.Bank }

// Demo reports whether the bank is the one that holds the invented history.
func (d *Desk) Demo() bool { return d.Bank() == config.DemoBank }

func (d *Desk) fillDemo(ctx context.Context) error {
	filled := false
	err := d.Store.View(ctx, func(r *memory.Reader) error {
		filled = r.End() > 0
		return nil
	})
	if err != nil || filled {
		return err
	}
	return d.Store.Update(ctx, &memory.Command{Author: "demo history"}, func(w *memory.Writer) error {
		w.Import(seed.History())
		return nil
	})
}

// update writes one command's events. A zero time means that they happen now.
func (d *Desk) update(ctx context.Context, at time.Time, write func(*memory.Writer) error) error {
	return d.Store.Update(ctx, &memory.Command{Author: d.Author, At: at}, write)
}

// An InputError is a mistake in what was asked. Nothing was changed.
type InputError struct{ error }

// Unwrap returns the cause.
func (e InputError) Unwrap() error { return e.error }

// Invalid returns an [InputError], formatted as by [fmt.Errorf].
func Invalid(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// IsInputError reports whether the one who asked must change something for the request to succeed.
func IsInputError(err error) bool {
	return errors.As(err, &InputError{}) || errors.As(err, &WhichError{}) ||
		errors.Is(err, memory.ErrNotFound) || errors.Is(err, memory.ErrAmbiguous) || errors.Is(err, memory.ErrNothingToUndo)
}
