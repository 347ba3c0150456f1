package postgres_test

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/memory"
	"dejavu/memory/postgres"
	"dejavu/memory/postgres/pgtest"
)

func TestServer(t *testing.T) {
	withTeams(t, map[string]func(*testing.T, *team){
		"a newer schema is refused":        aNewerSchemaIsRefused,
		"roles with few rights":            rolesWithFewRights,
		"altered rows are left out":        alteredRowsAreLeftOut,
		"a rewritten event breaks a chain": aRewrittenEventBreaksAChain,
		"silence ends in an error":         silenceEndsInAnError,
		"a hang holds up nobody":           aHangHoldsUpNobody,
		"errors hold no password":          errorsHoldNoPassword,
	})
}

func aNewerSchemaIsRefused(t *testing.T, tm *team) {
	a := tm.replica()
	a.sync()
	tm.sql(`update dejavu.version set version = 2`)
	a.open("disk full")
	_, err := a.trySync()
	require.ErrorIs(t, err, postgres.ErrTooNew)
	assert.False(t, tm.holds("disk full"))
}

func rolesWithFewRights(t *testing.T, tm *team) {
	as := func(role string) *replica {
		tm.sql(`create role ` + role + ` login password '` + pgtest.Password + `'`)
		remote, err := postgres.Parse(strings.Replace(tm.URL, pgtest.User, role, 1))
		require.NoError(t, err)
		r := (&team{Database: tm.Database, t: t, remote: remote}).replica()
		r.open("seen by " + role)
		return r
	}
	owner, member, guest := as("keeper"), as("member"), as("guest")
	_, err := owner.trySync()
	require.ErrorContains(t, err, "permission denied for database")
	tm.sql(`create schema dejavu authorization keeper`)
	assert.Equal(t, postgres.Report{Pushed: 1}, owner.sync())

	tm.sql(`grant usage on schema dejavu to member, guest;
		grant select, insert, update on all tables in schema dejavu to member;
		grant select on all tables in schema dejavu to guest`)
	assert.Equal(t, postgres.Report{Pushed: 1, Pulled: 1}, member.sync())
	report, err := guest.trySync()
	require.ErrorContains(t, err, "permission denied for table")
	assert.Equal(t, postgres.Report{Pulled: 2}, report, "who may not write still gets the news")

	restore := member.snapshot()
	member.open("one branch")
	member.sync()
	restore(member)
	key := member.open("another branch")
	member.write(func(w *memory.Writer) { w.Forget(key) })
	assert.Len(t, member.sync().Forks, 1)
}

func alteredRowsAreLeftOut(t *testing.T, tm *team) {
	for fault, change := range map[string]string{
		"its payload does not match its hash":  `payload = payload || 'x' where seq = 2`,
		"its envelope does not match its hash": `envelope = set_byte(envelope, 20, get_byte(envelope, 20) # 1) where seq = 2`,
		"its payload is missing":               `payload = null where not erasable`,
	} {
		a, b := tm.replica(), tm.replica()
		key := a.open("disk full")
		a.load(2)
		a.write(func(w *memory.Writer) { w.Forget(key) })
		a.sync()
		var seq int
		tm.sql(`update dejavu.events set `+change+` returning seq`, &seq)

		report, err := b.trySync()
		require.ErrorIs(t, err, memory.ErrBadEvent)
		require.ErrorContains(t, err, fault)
		assert.Equal(t, 3, report.Pulled)

		tm.sql(fmt.Sprint(`delete from dejavu.events where seq = `, seq))
		assert.Equal(t, postgres.Report{Pushed: 1}, a.sync())
		tm.converge(a, b)
		tm.sql(`drop schema dejavu cascade`)
	}
}

func aRewrittenEventBreaksAChain(t *testing.T, tm *team) {
	a := tm.replica()
	a.load(3)
	events := a.events()
	events[1].Author = "someone else"
	tm.given(events...).sync()
	assert.Equal(t, []postgres.Place{{Origin: events[0].Origin, Seq: 3}}, tm.replica().sync().Gaps)
}

func silenceEndsInAnError(t *testing.T, tm *team) {
	a, b := tm.replica(), tm.replica()
	a.load(500)
	impatient := *tm.remote
	impatient.Timeout = 300 * time.Millisecond
	for _, r := range []*replica{a, b} {
		for _, bytes := range []int64{0, 1500, 100_000} {
			tm.HangAfter(bytes)
			_, err := impatient.Sync(t.Context(), r.Store, r.bank)
			require.ErrorIs(t, err, postgres.ErrSilent)
		}
		tm.Mend()
		r.sync()
	}
	assert.Equal(t, a.state(), b.state())
}

func aHangHoldsUpNobody(t *testing.T, tm *team) {
	a, b := tm.replica(), tm.replica()
	a.load(500)
	patient := *tm.remote
	patient.Timeout = time.Hour
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	tm.HangAfter(100_000)
	done := make(chan error)
	go func() {
		_, err := patient.Sync(ctx, a.Store, a.bank)
		done <- err
	}()
	require.Eventually(t, func() bool { return tm.Stalled() == 1 }, time.Minute, time.Millisecond)

	tm.Mend()
	a.open("written in the middle of a push")
	b.open("pushed in the middle of a push")
	assert.Equal(t, postgres.Report{Pushed: 1}, b.sync())
	interrupt()
	require.ErrorIs(t, <-done, context.Canceled)
}

func errorsHoldNoPassword(t *testing.T, tm *team) {
	good, err := url.Parse(tm.URL)
	require.NoError(t, err)
	pairs := fmt.Sprintf("host=127.0.0.1 port=%s sslmode=disable user=%s dbname=%s ", good.Port(), pgtest.User, good.Path[1:])
	for address, want := range map[string]string{
		strings.Replace(tm.URL, pgtest.Password, "wrong-horse", 1):        "password authentication failed",
		strings.Replace(tm.URL, good.Path, "/absent", 1):                  `database "absent" does not exist; create it`,
		strings.Replace(tm.URL, "disable", "require", 1):                  "server refused TLS",
		pairs + "password='wrong horse'":                                  "password authentication failed",
		pairs + "password=" + pgtest.Password + " horse=tail":             "refuses an option",
		pairs + "password=" + pgtest.Password + " work_mem=horse":         "refuses an option",
		"postgres://oncall:wrong-horse@/db?port=5432&host=" + t.TempDir(): "cannot reach the server",
	} {
		remote, err := postgres.Parse(address)
		require.NoError(t, err)
		_, err = remote.Sync(t.Context(), tm.replica().Store, "default")
		require.ErrorContains(t, err, want)
		assert.NotContains(t, fmt.Sprintf("%v %+v %#v", err, remote, remote), "horse")
		assert.NotContains(t, err.Error(), "\n")
	}
}

func TestVariablesAndPasswordFile(t *testing.T) {
	db := pgtest.Start(t).Database(t)
	address, err := url.Parse(db.URL)
	require.NoError(t, err)
	host, port, err := net.SplitHostPort(db.Addr)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "pgpass")
	require.NoError(t, os.WriteFile(file, []byte(db.Addr+":*:"+pgtest.User+":"+pgtest.Password+"\n"), 0o600))
	for name, value := range map[string]string{
		"PGHOST": host, "PGPORT": port, "PGUSER": pgtest.User, "PGDATABASE": address.Path[1:], "PGPASSFILE": file, "PGPASSWORD": "",
	} {
		t.Setenv(name, value)
	}

	remote, err := postgres.Parse("postgres://")
	require.NoError(t, err)
	assert.Equal(t, db.Addr+address.Path, remote.String())
	_, err = remote.Sync(t.Context(), memory.New(t.TempDir(), memory.Options{}), "default")
	require.NoError(t, err)
}
