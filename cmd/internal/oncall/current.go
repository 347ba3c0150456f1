package oncall

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// day is how long an untouched incident stays current, and open to new alerts.
const day = 24 * time.Hour

// A WhichError says that there is no one current incident. A door may offer the candidates and ask again.
type WhichError struct {
	Reason     string
	Candidates []incident.Incident
}

func (e WhichError) Error() string {
	if len(e.Candidates) == 0 {
		return e.Reason + "; investigate an alert first, or name one with --incident ID"
	}
	var names []string
	for _, in := range e.Candidates[:min(len(e.Candidates), 5)] {
		names = append(names, fmt.Sprintf("%s (%s)", in.ID, strings.TrimSuffix(gist(in.Title, 40)+", "+in.Alert().Subject(), ", ")))
	}
	return e.Reason + "; say which with --incident " + strings.Join(names, " or ")
}

// gist returns the start of a text, on one line of at most limit characters.
func gist(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return strings.TrimSpace(string(line[:limit-1])) + "…"
	}
	return string(line)
}

// target returns the incident with an id, or the current one when the id is empty.
func (d *Desk) target(r *memory.Reader, id string) (incident.Incident, error) {
	if id != "" {
		return r.Find(id)
	}
	focus := d.Seat.Focus()
	var candidates []incident.Incident
	for _, key := range focus.Keys {
		if in, ok := r.Incident(key); ok {
			candidates = append(candidates, in)
		}
	}
	const few = 5
	switch {
	case len(candidates) == 0:
		return incident.Incident{}, WhichError{"there is no current incident", r.List(memory.Filter{Status: incident.Open}, few)}
	case len(candidates) > 1:
		return incident.Incident{}, WhichError{"the last investigate had several answers", candidates}
	case d.Now().Sub(focus.At) > day:
		others := slices.DeleteFunc(r.List(memory.Filter{Status: incident.Open}, few), func(in incident.Incident) bool { return in.Key == candidates[0].Key })
		return incident.Incident{}, WhichError{"nothing has happened here for over a day", append(candidates, others...)}
	}
	return candidates[0], nil
}

// updateTarget writes one command's events about the incident that [Desk.target] finds.
// A bank that does not exist has no incident, and is not created by the asking.
func (d *Desk) updateTarget(ctx context.Context, t Occasion, write func(*memory.Writer, incident.Incident) error) error {
	if !d.Store.Exists() {
		if _, err := d.Show(ctx, t.Incident); err != nil {
			return err
		}
	}
	return d.update(ctx, t.At, func(w *memory.Writer) error {
		in, err := d.target(w.Reader, t.Incident)
		if err != nil {
			return err
		}
		return write(w, in)
	})
}

// MakeCurrent makes some incidents the ones that later commands mean.
func (d *Desk) MakeCurrent(keys ...incident.Key) error {
	if err := d.Seat.SetFocus(Focus{Keys: keys, At: d.Now()}); err != nil {
		return fmt.Errorf("remember the current incident: %w", err)
	}
	return nil
}

// IsCurrent reports whether a command that names no incident would mean this one.
func (d *Desk) IsCurrent(key incident.Key) bool {
	focus := d.Seat.Focus()
	return len(focus.Keys) == 1 && focus.Keys[0] == key && d.Now().Sub(focus.At) <= day
}

// keepCurrent puts off the day's silence for an incident that is current.
func (d *Desk) keepCurrent(key incident.Key) {
	if d.IsCurrent(key) {
		_ = d.MakeCurrent(key) // at worst the next command asks which incident
	}
}
