package view

import (
	"io"
	"time"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// Seen says in one unstyled line how often an answer's trouble has been seen.
func Seen(a oncall.Answer, now time.Time) string { return New(io.Discard, Options{Now: now}).seen(a) }

// A Moment is one entry of a timeline, for a door that draws its own. It has a Text or a Verdict.
type Moment struct {
	At       time.Time
	By, Text string
	Verdict  *incident.Verdict
}

// Moments returns what [Printer.Timeline] lists, in the same order.
func Moments(t oncall.Timeline) []Moment {
	var all []Moment
	for _, m := range moments(t) {
		all = append(all, Moment{m.at, m.by, m.text, m.verdict})
	}
	return all
}
