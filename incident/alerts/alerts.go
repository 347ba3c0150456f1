// Package alerts reads alerts as monitoring tools send them and as people paste them.
//
// [Read] detects the format, so that a webhook's body, the output of amtool or
// kubectl, a chat message, a log and a typed phrase all become
// [incident.Alert] values. It neither groups nor redacts them.
//
// An alert's name ([incident.NameLabel]) decides its kind, so it is set only
// where the sender has a stable one, and never to a guess.
package alerts

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/incident/internal/textfile"
)

// MaxInput is the most bytes that [Read] accepts.
const MaxInput = 32 << 20

const (
	maxRecord = 4 << 20 // bytes in one alert, or in one line of text
	maxDepth  = 100     // levels of JSON
	maxAlerts = 100_000 // more than MaxInput holds of any real sender's
)

// Options adjust [Read]. The zero value is ready to use.
type Options struct {
	// Format is one of [Formats]. When it is empty, the format is detected.
	Format string
	// Now anchors relative times, such as a change's hours_before, and ends a
	// resolved alert that does not say when it ended. It defaults to the clock.
	Now time.Time
}

// A Result is what [Read] found.
type Result struct {
	// Format names the format of the input, or of its first record.
	Format string
	// Alerts are in the order of the input. A resolved one may have an Identity but no Title.
	Alerts []incident.Alert
	Notes  []Note
	// Warnings say what was guessed or left out.
	Warnings []string
	// Nothing says why valid input holds no alert. It is empty when there is one.
	Nothing string
}

// A Note is a remark that a webhook carries for the alert with the same Identity.
type Note struct {
	Identity, Text, By string
	At                 time.Time
}

// Read returns the alerts in r. Every error means bad input, and is one line fit to show.
func Read(r io.Reader, opts Options) (Result, error) {
	reading, err := newReading(opts)
	if err != nil {
		return Result{}, err
	}
	text, err := readAll(r)
	if err != nil {
		return Result{}, err
	}
	if strings.TrimSpace(text) == "" {
		return Result{}, errors.New("the input is empty; give an alert's text or its JSON")
	}
	reading.input(text)
	return reading.finish()
}

func readAll(r io.Reader) (string, error) {
	limited := &io.LimitedReader{R: r, N: MaxInput + 1}
	decoded, err := textfile.NewReader(limited)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(decoded)
	if limited.N == 0 {
		return "", fmt.Errorf("the input is over the limit of %d MiB; pass less of it, such as the end of a log", MaxInput>>20)
	}
	return string(text), err
}
