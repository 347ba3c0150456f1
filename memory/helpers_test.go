package memory

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"dejavu/incident"
)

// A bank is a real store with a clock that a test moves, and shorthands that fail the test on an error.
type bank struct {
	*Store
	t   require.TestingT
	now time.Time
}

type tempDirer interface {
	require.TestingT
	TempDir() string
}

func newBank(t tempDirer) *bank { return bankIn(t, filepath.Join(t.TempDir(), "bank")) }

func bankIn(t require.TestingT, dir string) *bank {
	b := &bank{t: t, now: hour(0)}
	b.Store = New(dir, Options{Now: func() time.Time { return b.now }})
	return b
}

// hour returns a time some hours after the tests' first midnight.
func hour(n int) time.Time { return time.Date(2026, 3, 1, n, 0, 0, 0, time.UTC) }

func key(name string) incident.Key { return incident.KeyOf("test", name) }

// as gives one command, a minute after the last.
func (b *bank) as(author string, write func(*Writer)) {
	b.now = b.now.Add(time.Minute)
	require.NoError(b.t, b.Update(context.Background(), &Command{Author: author}, func(w *Writer) error {
		write(w)
		return nil
	}))
}

func (b *bank) write(write func(*Writer)) { b.as("oncall", write) }

func (b *bank) load(records ...incident.Incident) (effects []Effect) {
	b.write(func(w *Writer) { effects = w.Import(records) })
	return effects
}

func (b *bank) undo(author string) (undone []Undone, err error) {
	b.as(author, func(w *Writer) { undone, err = w.Undo() })
	return undone, err
}

func (b *bank) receive(events []Event) int {
	added, err := b.Receive(context.Background(), events)
	require.NoError(b.t, err)
	return added
}

func read[T any](b *bank, read func(*Reader) T) (result T) {
	require.NoError(b.t, b.View(context.Background(), func(r *Reader) error {
		result = read(r)
		return nil
	}))
	return result
}

func (b *bank) events() []Event {
	return read(b, func(r *Reader) []Event {
		events, _ := r.Events(0, int(r.End()))
		return events
	})
}

func (b *bank) find(id string) incident.Incident {
	return read(b, func(r *Reader) incident.Incident {
		in, err := r.Find(id)
		require.NoError(b.t, err)
		return in
	})
}

func (b *bank) get(key incident.Key) incident.Incident { return b.find(key.String()) }

func (b *bank) list(filter Filter) []string {
	var ids []string
	for _, in := range read(b, func(r *Reader) []incident.Incident { return r.List(filter, 1<<20) }) {
		ids = append(ids, in.ID)
	}
	return ids
}

// history returns n resolved incidents, T-0 the oldest.
func history(n int) []incident.Incident {
	troubles := []string{"Connection pool exhausted", "Disk almost full", "Certificate expired", "Queue backlog growing"}
	records := make([]incident.Incident, n)
	for i := range records {
		records[i] = incident.Incident{
			ID: fmt.Sprint("T-", i), Title: troubles[i%len(troubles)], Service: fmt.Sprint("service-", i%3), OpenedAt: hour(i - n),
			Description: "Requests wait and then time out",
			Actions:     []incident.Verdict{incident.NewVerdict("Restart the service", incident.Failed), incident.NewVerdict("Roll back", incident.Worked)},
		}
	}
	return records
}

func texts(notes []incident.Note) []string {
	var texts []string
	for _, note := range notes {
		texts = append(texts, note.Text)
	}
	return texts
}

func (b *bank) bytes() []byte {
	content, err := os.ReadFile(b.Path())
	require.NoError(b.t, err)
	return content
}

func (b *bank) overwrite(content []byte) {
	require.NoError(b.t, os.WriteFile(b.Path(), content, 0o600))
}

// tamper changes the file as another program would, behind the store's back.
func (b *bank) tamper(change func(*bolt.Tx) error) {
	db, err := bolt.Open(b.Path(), 0o600, nil)
	require.NoError(b.t, err)
	require.NoError(b.t, db.Update(change))
	require.NoError(b.t, db.Close())
}

func (b *bank) setVersion(key, version string) {
	b.tamper(func(tx *bolt.Tx) error { return tx.Bucket([]byte(metaBucket)).Put([]byte(key), []byte(version)) })
}

func (b *bank) check() Health {
	health, err := b.Check(context.Background())
	require.NoError(b.t, err)
	return health
}

func (b *bank) repair() *Salvage {
	_, salvage, err := b.Repair(context.Background())
	require.NoError(b.t, err)
	require.False(b.t, b.check().Damaged(), "after a repair")
	return salvage
}

func (b *bank) backUp() []backup {
	require.NoError(b.t, b.Backup(context.Background()))
	backups, err := b.backups()
	require.NoError(b.t, err)
	return backups
}

// holders returns the files of the bank in which a text can be found, in a backup's payloads too.
func (b *bank) holders(text string) (names []string) {
	require.NoError(b.t, fs.WalkDir(os.DirFS(b.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(b.dir, name))
		for line := range bytes.Lines(content) {
			if event := new(Event); event.UnmarshalJSON(line) == nil {
				content = append(content, event.Payload...)
			}
		}
		if bytes.Contains(content, []byte(text)) {
			names = append(names, name)
		}
		return err
	}))
	return names
}
