package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"dejavu/memory/postgres/pgtest"
)

// TestTeam runs the transcripts that need PostgreSQL. Each has a database of its own at $REMOTE.
func TestTeam(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "team"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			db := server.Database(t)
			env.Values["database"] = db
			env.Setenv("REMOTE", db.URL)
			env.Setenv("PASSWORD", pgtest.Password)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "capture": capture, "as": as, "network": network, "settle": settle, "background": background,
		},
	})
}

// as makes the commands that follow those of a teammate, who has a home of that name: as NAME.
func as(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("USER", args[0])
	ts.Setenv("DEJAVU_HOME", ts.MkAbs(args[0]))
}

// network works the line to the database: network cut BYTES | hang BYTES | mend,
// or waits until a connection hangs on it: network stalled.
func network(ts *testscript.TestScript, _ bool, args []string) {
	db := ts.Value("database").(pgtest.Database)
	bytes, _ := strconv.ParseInt(args[len(args)-1], 10, 64)
	switch args[0] {
	case "cut":
		db.CutAfter(bytes)
	case "hang":
		db.HangAfter(bytes)
	case "mend":
		db.Mend()
	case "stalled":
		awaitState(ts, func() bool { return db.Stalled() > 0 })
	default:
		ts.Fatalf("unknown verb %s", args[0])
	}
}

// settle waits until no maintenance process is left.
func settle(ts *testscript.TestScript, _ bool, _ []string) {
	awaitState(ts, func() bool { return len(detached(ts)) == 0 })
}

// background prints each maintenance process: its arguments, its niceness and where its descriptors lead.
func background(ts *testscript.TestScript, _ bool, _ []string) {
	out := ts.Stdout() // replaces the last output even if there is no process
	for _, proc := range detached(ts) {
		args, _ := os.ReadFile(filepath.Join(proc, "cmdline")) // it may just have ended
		stat, _ := os.ReadFile(filepath.Join(proc, "stat"))
		const nicenessField = 18
		if fields := strings.Fields(string(stat)); len(fields) > nicenessField {
			fmt.Fprintln(out, "runs", strings.ReplaceAll(string(args), "\x00", " ")+"at niceness", fields[nicenessField])
		}
		descriptors, _ := filepath.Glob(filepath.Join(proc, "fd", "*"))
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			fmt.Fprintln(out, filepath.Base(descriptor), target)
		}
	}
}

// detached returns the /proc folders of the processes that a transcript's commands left running.
func detached(ts *testscript.TestScript) (procs []string) {
	links, err := filepath.Glob("/proc/[0-9]*/cwd")
	ts.Check(err)
	for _, link := range links {
		if dir, _ := os.Readlink(link); dir == ts.Getenv("WORK") {
			procs = append(procs, filepath.Dir(link))
		}
	}
	return procs
}

func awaitState(ts *testscript.TestScript, reached func() bool) {
	for deadline := time.Now().Add(time.Minute); !reached(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("it did not happen within a minute")
		}
	}
}
