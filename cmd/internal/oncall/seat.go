package oncall

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"dejavu/incident"
)

// A Focus is the incidents that someone last looked at. With more than one, they must say which they mean.
type Focus struct {
	Keys []incident.Key `json:"keys"`
	At   time.Time      `json:"at"`
}

// A Seat remembers a focus between requests.
type Seat interface {
	Focus() Focus
	SetFocus(Focus) error
}

// A Conversation is a seat that lasts as long as a connection. The zero value is empty.
type Conversation struct {
	mu    sync.Mutex
	focus Focus
}

// Focus implements [Seat].
func (c *Conversation) Focus() Focus {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.focus
}

// SetFocus implements [Seat].
func (c *Conversation) SetFocus(focus Focus) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.focus = focus
	return nil
}

// A terminalSeat keeps a focus for each of a user's terminals. A terminal
// that has none, or a forgotten one, takes the user's latest.
type terminalSeat struct{ own, latest string }

// seatLife is how long a terminal's focus is kept. Terminals' ids come round again.
const seatLife = 7 * 24 * time.Hour

func newTerminalSeat(bankDir, author string) terminalSeat {
	latest := filepath.Join(bankDir, "current", incident.Digest(author))
	return terminalSeat{own: latest + "-" + terminalID(), latest: latest}
}

func (s terminalSeat) Focus() Focus {
	var focus Focus
	for _, path := range []string{s.own, s.latest} {
		if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &focus) == nil {
			break
		}
	}
	return focus
}

func (s terminalSeat) SetFocus(focus Focus) error {
	data, err := json.Marshal(focus)
	if err != nil {
		return err
	}
	dir := filepath.Dir(s.own)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(s.own); err != nil {
		removeOlderThan(dir, seatLife)
	}
	if err := writeAtomically(s.own, data); err != nil {
		_ = os.Remove(s.own) // no focus is better than the previous one
		_ = os.Remove(s.latest)
		return err
	}
	return writeAtomically(s.latest, data)
}

func writeAtomically(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// removeOlderThan tidies a folder as best it can.
func removeOlderThan(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
