package postgres_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dejavu/incident"
	"dejavu/memory"
	"dejavu/memory/postgres"
	"dejavu/memory/postgres/pgtest"
)

// A team is a database and the replicas that share it.
type team struct {
	pgtest.Database
	t      testing.TB
	server *pgtest.Server
	remote *postgres.Remote
}

// withTeams runs each test with a database of its own on one server.
func withTeams(t *testing.T, tests map[string]func(*testing.T, *team)) {
	t.Parallel()
	server := pgtest.Start(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(t, newTeam(t, server)) })
	}
}

func newTeam(t testing.TB, server *pgtest.Server) *team {
	db := server.Database(t)
	remote, err := postgres.Parse(db.URL)
	require.NoError(t, err)
	return &team{db, t, server, remote}
}

func (tm *team) sql(sql string, into ...any) {
	tm.t.Helper()
	require.NoError(tm.t, pgtest.Exec(tm.URL, sql, into...))
}

// holds reports whether a payload on the server has a text.
func (tm *team) holds(text string) (found bool) {
	tm.t.Helper()
	tm.sql(`select exists (select from dejavu.events where position('`+text+`'::bytea in payload) > 0)`, &found)
	return found
}

// converge syncs the replicas twice round, and checks that they are then the same and have no more to move.
func (tm *team) converge(replicas ...*replica) {
	tm.t.Helper()
	for _, r := range slices.Concat(replicas, replicas) {
		r.sync()
	}
	for _, r := range replicas {
		require.Zero(tm.t, r.sync())
		require.Equal(tm.t, replicas[0].state(), r.state())
	}
}

type replica struct {
	*memory.Store
	*team
	bank string
}

func (tm *team) replica() *replica {
	return &replica{memory.New(tm.t.TempDir(), memory.Options{}), tm, "default"}
}

func (r *replica) trySync() (postgres.Report, error) {
	return r.remote.Sync(r.t.Context(), r.Store, r.bank)
}

func (r *replica) sync() postgres.Report {
	r.t.Helper()
	report, err := r.trySync()
	require.NoError(r.t, err)
	return report
}

func (r *replica) write(write func(*memory.Writer)) {
	r.t.Helper()
	require.NoError(r.t, r.Update(r.t.Context(), &memory.Command{Author: "oncall"}, func(w *memory.Writer) error {
		write(w)
		return nil
	}))
}

func (r *replica) read(read func(*memory.Reader)) {
	r.t.Helper()
	require.NoError(r.t, r.View(r.t.Context(), func(bank *memory.Reader) error {
		read(bank)
		return nil
	}))
}

func (r *replica) open(title string, episodes ...incident.Episode) incident.Key {
	r.t.Helper()
	key := incident.NewKey()
	r.write(func(w *memory.Writer) { w.Open(key, incident.Alert{Title: title}, episodes) })
	return key
}

func (r *replica) note(key incident.Key, text string) {
	r.t.Helper()
	r.write(func(w *memory.Writer) { w.Note(key, text, nil) })
}

// load imports made-up incidents, one event each.
func (r *replica) load(count int) {
	r.t.Helper()
	source, records := incident.NewKey().Short(), make([]incident.Incident, count)
	for i := range records {
		records[i] = incident.Incident{
			ID: fmt.Sprint(source, "-", i), Title: fmt.Sprintf("queue %c is backing up", 'a'+i%26), Status: incident.Resolved,
			OpenedAt: time.Unix(1_700_000_000+int64(i)*600, 0).UTC(),
			Actions:  []incident.Verdict{{Action: "Add consumers", Worked: i%3 > 0}},
		}
	}
	for batch := range slices.Chunk(records, 4000) {
		r.write(func(w *memory.Writer) { w.Import(batch) })
	}
}

func (r *replica) incidents() (all []incident.Incident) {
	r.t.Helper()
	r.read(func(bank *memory.Reader) {
		for _, key := range bank.Keys() {
			in, _ := bank.Incident(key)
			all = append(all, in)
		}
	})
	return all
}

func (r *replica) events() (all []memory.Event) {
	r.t.Helper()
	r.read(func(bank *memory.Reader) { all, _ = bank.Events(0, int(bank.End())) })
	return all
}

// state is the incidents as an export shows them, and the log in an order that does not depend on arrival.
func (r *replica) state() []string {
	r.t.Helper()
	var log []string
	for _, event := range r.events() {
		log = append(log, fmt.Sprintf("%s %q", event.Hash(), event.Payload))
	}
	slices.Sort(log)
	export, err := json.Marshal(r.incidents())
	require.NoError(r.t, err)
	return append(log, string(export))
}

// snapshot returns a function that writes the bank as it is now over a replica's file, in place.
func (r *replica) snapshot() (restore func(*replica)) {
	r.t.Helper()
	content, err := os.ReadFile(r.Path())
	require.NoError(r.t, err)
	return func(to *replica) { require.NoError(r.t, os.WriteFile(to.Path(), content, 0o600)) }
}

// given returns a new replica that holds some events.
func (tm *team) given(events ...memory.Event) *replica {
	tm.t.Helper()
	r := tm.replica()
	_, err := r.Receive(tm.t.Context(), events)
	require.NoError(tm.t, err)
	return r
}
