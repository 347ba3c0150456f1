package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"dejavu/cmd/internal/cli"
)

// TestMain lets transcripts run dejavu as a process of its own, with the clock stopped at $NOW.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"dejavu": func() {
			env := cli.Process()
			if now, err := time.Parse(time.RFC3339, os.Getenv("NOW")); err == nil {
				env.Now = func() time.Time { return now }
			}
			os.Exit(cli.Run(env))
		},
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DEJAVU_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("DEJAVU_MAINTENANCE", "off")
			env.Setenv("NOW", "2026-12-20T03:00:00Z")
			env.Setenv("USER", "sre-1")
			env.Setenv("CI", os.Getenv("CI"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "refuses": refuses, "capture": capture, "model": simulateModel},
	})
}

// exits runs a program and checks its exit code: exits CODE PROGRAM [ARG...].
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("got %s, want %s", got, args[0])
	}
}

// refuses runs dejavu and checks that it ends with status 2, no answer and one line that matches: refuses PATTERN [ARG...].
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{"2", "dejavu"}, args[1:]...))
	if ts.ReadFile("stdout") != "" || !regexp.MustCompile(`\Adejavu: .*(?:`+args[0]+`).*\n\z`).MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("want no answer, and one line of error that matches %s", args[0])
	}
}

// capture sets a variable to the first group that a pattern matches in the last output: capture NAME PATTERN.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("the output has no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
