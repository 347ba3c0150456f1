package oncall

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// An Outbox holds the incidents that this replica's server opened and has yet to announce.
// It is a folder beside the bank, with a file for each that names its opener and holds no text of the incident.
type Outbox struct {
	desk *Desk
	dir  string
}

// Outbox returns the bank's outbox.
func (d *Desk) Outbox() Outbox { return Outbox{d, d.bankFile("outbox")} }

// A Notice is an incident in the outbox.
type Notice struct {
	Key incident.Key
	// Since is when it was put there, by the system's clock.
	Since time.Time
}

func (o Outbox) path(key incident.Key) string { return filepath.Join(o.dir, key.String()) }

// add runs before the incident is committed, so that no crash leaves an incident without its notice.
func (o Outbox) add(key incident.Key) error {
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return err
	}
	return writeAtomically(o.path(key), []byte(o.desk.Author))
}

// Notices returns what waits, oldest first.
func (o Outbox) Notices() []Notice {
	entries, _ := os.ReadDir(o.dir) // add reports a folder that cannot be used
	var notices []Notice
	for _, entry := range entries {
		var key incident.Key
		if info, err := entry.Info(); err == nil && key.UnmarshalText([]byte(entry.Name())) == nil {
			notices = append(notices, Notice{key, info.ModTime()})
		}
	}
	slices.SortStableFunc(notices, func(a, b Notice) int { return a.Since.Compare(b.Since) })
	return notices
}

// Claim keeps other processes from announcing until release is called. It returns nil if one of them is.
func (o Outbox) Claim() (release func(), err error) {
	lock := flock.New(filepath.Join(o.dir, "claim"), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Answer returns the advice to announce. It returns nil, and removes the notice,
// if the incident is gone or the server of another replica opened it first.
func (o Outbox) Answer(ctx context.Context, notice Notice) (answer *Answer, err error) {
	err = o.desk.Store.View(ctx, func(r *memory.Reader) error {
		opener, err := os.ReadFile(o.path(notice.Key))
		if err != nil {
			return err
		}
		steps := r.Steps(notice.Key)
		first := slices.IndexFunc(steps, func(s memory.Step) bool { return s.Type == openedStep && strings.HasPrefix(s.By, serverPrefix) })
		in, ok := r.Incident(notice.Key)
		if !ok || first >= 0 && steps[first].By != string(opener) {
			return o.Remove(notice) // while no writer can add it again
		}
		a, _ := o.desk.adviseOn(r, in, analyzer.Question{Alert: in.Alert()})
		answer = &a
		return nil
	})
	return answer, err
}

// Remove takes a notice out.
func (o Outbox) Remove(notice Notice) error {
	if err := os.Remove(o.path(notice.Key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
