package oncall_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory"
	"dejavu/memory/postgres/pgtest"
)

// A teammate is a desk with a home of its own.
type teammate struct {
	*oncall.Desk
	t *testing.T
}

func newTeammate(t *testing.T, remote string) teammate {
	cfg := config.Config{Home: filepath.Join(t.TempDir(), "home"), Bank: config.DefaultBank, Author: "oncall", Remote: remote, Maintenance: true}
	desk, err := oncall.Open(t.Context(), cfg, time.Now)
	require.NoError(t, err)
	return teammate{desk, t}
}

func (m teammate) investigate(title string) oncall.Answer {
	m.t.Helper()
	answers, err := m.Investigate(m.t.Context(), oncall.Inquiry{Alerts: []incident.Alert{{Title: title}}})
	require.NoError(m.t, err)
	return answers[0]
}

func (m teammate) sync() oncall.Synced {
	m.t.Helper()
	synced, err := m.Sync(m.t.Context(), "", nil)
	require.NoError(m.t, err)
	return synced
}

// backedUp spares Maintain its pause before a backup.
func (m teammate) backedUp() { require.NoError(m.t, m.Store.Backup(m.t.Context())) }

// age makes it look as if the bank's files were last touched some time ago, the bank itself first.
func (m teammate) age(by time.Duration) {
	require.NoError(m.t, os.Chtimes(m.Store.Path(), time.Time{}, time.Now().Add(-by-time.Second)))
	require.NoError(m.t, os.Chtimes(filepath.Join(m.Store.Dir(), "sync.began"), time.Time{}, time.Now().Add(-by)))
}

// onDisk returns every byte under the home.
func (m teammate) onDisk() string {
	var all strings.Builder
	require.NoError(m.t, filepath.WalkDir(m.Config.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(path)
			all.Write(content)
		}
		return err
	}))
	return all.String()
}

// backups returns the payloads in the bank's backups.
func (m teammate) backups() (payloads string) {
	files, err := filepath.Glob(filepath.Join(m.Store.Dir(), "backups", "*"))
	require.NoError(m.t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(m.t, err)
		for line := range bytes.Lines(content) {
			var event memory.Event
			require.NoError(m.t, event.UnmarshalJSON(line))
			payloads += string(event.Payload)
		}
	}
	return payloads
}

func TestSharing(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	for name, test := range map[string]func(*testing.T, pgtest.Database){
		"advice says when the replica is stale":   adviceSaysWhenStale,
		"a tombstone scrubs the replica":          aTombstoneScrubsTheReplica,
		"a sync is due after a write or a while":  aSyncIsDueAfterAWriteOrAWhile,
		"a write during maintenance is pushed":    aWriteDuringMaintenanceIsPushed,
		"a deleted home stays deleted":            aDeletedHomeStaysDeleted,
		"a fork met in the background is told":    aForkMetInTheBackgroundIsTold,
		"an interrupted sync is due and no fault": anInterruptedSyncIsDue,
	} {
		t.Run(name, func(t *testing.T) { test(t, server.Database(t)) })
	}
}

func adviceSaysWhenStale(t *testing.T, db pgtest.Database) {
	m := newTeammate(t, db.URL)
	assert.Equal(t, []string{"this replica may be stale: it has never synced; run dejavu sync"}, m.investigate("disk full").Warnings)
	m.sync()
	assert.Empty(t, m.investigate("disk full").Warnings)

	_, err := m.Sync(t.Context(), strings.Replace(db.URL, pgtest.Password, "wrong", 1), nil)
	require.Error(t, err)
	assert.Empty(t, m.Staleness(), "that was not the remote in the settings")

	db.CutAfter(0)
	_, err = m.Sync(t.Context(), "", nil)
	require.Error(t, err)
	assert.Equal(t, []string{"this replica may be stale: it last synced just now, and the latest try failed; dejavu sync says why"},
		m.investigate("disk full").Warnings)
	assert.NotContains(t, m.onDisk(), pgtest.Password)

	db.Mend()
	m.sync()
	assert.Empty(t, m.Staleness())
	m.Now = func() time.Time { return time.Now().Add(73 * time.Hour) }
	assert.Equal(t, []string{"this replica may be stale: it last synced 3 days ago; run dejavu sync"}, m.Staleness())
	m.Config.Remote = ""
	assert.Empty(t, m.Staleness())
}

func aTombstoneScrubsTheReplica(t *testing.T, db pgtest.Database) {
	const text = "customer Zebulon Quartz cannot log in"
	a, b := newTeammate(t, db.URL), newTeammate(t, db.URL)
	key := a.investigate(text).Key
	a.sync()
	b.sync()
	b.backedUp()
	require.Positive(t, strings.Count(b.onDisk(), text))
	require.Contains(t, b.backups(), text)

	require.NoError(t, a.Store.Update(t.Context(), &memory.Command{}, func(w *memory.Writer) error {
		w.Forget(key)
		return nil
	}))
	a.sync()
	b.age(2 * time.Minute)
	require.NoError(t, b.Maintain(t.Context()))
	assert.Zero(t, strings.Count(strings.ToLower(b.onDisk()), "zebulon"))
	assert.NotContains(t, b.backups(), "Zebulon")
}

func aSyncIsDueAfterAWriteOrAWhile(t *testing.T, db pgtest.Database) {
	m := newTeammate(t, db.URL)
	assert.True(t, m.MaintenanceDue(), "a newcomer")
	m.investigate("disk full")
	m.backedUp()
	m.sync()
	m.age(20 * time.Second)
	assert.False(t, m.MaintenanceDue())
	m.age(2 * time.Minute)
	assert.True(t, m.MaintenanceDue(), "time to pull")
	m.age(20 * time.Second)
	m.investigate("certificate expired")
	assert.True(t, m.MaintenanceDue(), "something to push")

	db.CutAfter(0)
	require.Error(t, m.Maintain(t.Context()))
	m.age(0)
	assert.False(t, m.MaintenanceDue(), "it has just failed")
	m.age(20 * time.Second)
	assert.True(t, m.MaintenanceDue(), "time to try again")

	m.Config.Maintenance = false
	assert.False(t, m.MaintenanceDue())
	require.NoError(t, m.Maintain(t.Context()))
}

// holdPushes keeps the next push waiting until the returned function is called.
func holdPushes(t *testing.T, db pgtest.Database) (waiting func() bool, release func()) {
	require.NoError(t, pgtest.Exec(db.URL, `
		create table gate as select true as shut;
		create function wait() returns trigger language plpgsql as $$
			begin while (select shut from gate) loop perform pg_sleep(0.01); end loop; return null; end $$;
		create trigger wait after insert on dejavu.events execute function wait()`))
	waiting = func() (yes bool) {
		err := pgtest.Exec(db.URL, `select exists (select from pg_stat_activity where wait_event = 'PgSleep')`, &yes)
		return err == nil && yes
	}
	return waiting, func() { require.NoError(t, pgtest.Exec(db.URL, `update gate set shut = false`)) }
}

func aWriteDuringMaintenanceIsPushed(t *testing.T, db pgtest.Database) {
	a, b := newTeammate(t, db.URL), newTeammate(t, db.URL)
	b.sync()
	a.investigate("disk full")
	a.backedUp()
	waiting, release := holdPushes(t, db)
	done := make(chan error)
	go func() { done <- a.Maintain(t.Context()) }()
	require.Eventually(t, waiting, time.Minute, 10*time.Millisecond)

	a.investigate("certificate expired")
	assert.False(t, a.MaintenanceDue(), "one at a time")
	require.NoError(t, a.Maintain(t.Context()), "a second returns at once")
	release()
	require.NoError(t, <-done)
	b.sync()
	ids, err := b.IDs(t.Context(), "")
	require.NoError(t, err)
	assert.Len(t, ids, 2)
}

func aDeletedHomeStaysDeleted(t *testing.T, db pgtest.Database) {
	a, b := newTeammate(t, db.URL), newTeammate(t, db.URL)
	b.investigate("certificate expired")
	b.sync()
	require.NoError(t, a.Maintain(t.Context()))
	require.NoDirExists(t, a.Config.Home)

	a.investigate("disk full")
	waiting, release := holdPushes(t, db)
	done := make(chan error)
	go func() { done <- a.Maintain(t.Context()) }()
	require.Eventually(t, waiting, time.Minute, 10*time.Millisecond)
	require.NoError(t, os.RemoveAll(a.Config.Home))
	release()
	require.Error(t, <-done, "it had news to store")
	assert.NoDirExists(t, a.Config.Home)
}

func aForkMetInTheBackgroundIsTold(t *testing.T, db pgtest.Database) {
	m := newTeammate(t, db.URL)
	m.investigate("disk full")
	m.backedUp()
	old, err := os.ReadFile(m.Store.Path())
	require.NoError(t, err)
	m.investigate("certificate expired")
	m.sync()
	require.NoError(t, os.WriteFile(m.Store.Path(), old, 0o600))
	m.investigate("queue backing up")
	require.NoError(t, m.Maintain(t.Context()))

	assert.Regexp(t, "copied or restored; both branches are kept", fmt.Sprint(m.sync().Warnings))
	assert.Empty(t, m.sync().Warnings)
}

func anInterruptedSyncIsDue(t *testing.T, db pgtest.Database) {
	m := newTeammate(t, db.URL)
	m.sync()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	_, err := m.Sync(ctx, "", nil)
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, m.Staleness())
	assert.True(t, m.MaintenanceDue())
}

func TestMaintainBacksUp(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, "")
	assert.False(t, m.MaintenanceDue())
	require.NoDirExists(t, m.Config.Home)
	m.investigate("disk full")
	assert.True(t, m.MaintenanceDue())
	require.NoError(t, m.Maintain(t.Context()))
	assert.Contains(t, m.backups(), "disk full")
	assert.False(t, m.MaintenanceDue())
}

func TestAFailedBackupIsNotRetriedAtOnce(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, "")
	m.investigate("disk full")
	require.NoError(t, os.Truncate(m.Store.Path(), 100))
	require.ErrorIs(t, m.Maintain(t.Context()), memory.ErrDamaged)
	assert.False(t, m.MaintenanceDue())
}
