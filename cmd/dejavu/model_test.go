package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"dejavu/cmd/internal/modeltest"
)

// simulateModel starts an endpoint and writes settings that name it: model SETTINGS.
// A request gets the file TASK.reply, if there is one, and adds its task to the file "asked".
func simulateModel(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK") + string(os.PathSeparator)
	server := modeltest.New(func(req modeltest.Request) string {
		asked, _ := os.ReadFile(work + "asked")
		_ = os.WriteFile(work+"asked", append(asked, req.Task()+"\n"...), 0o600)
		reply, _ := os.ReadFile(work + req.Task() + ".reply")
		return strings.TrimSpace(string(reply))
	})
	ts.Defer(server.Close)
	ts.Check(os.MkdirAll(work+"home", 0o700))
	ts.Check(os.WriteFile(ts.MkAbs("home/config.yaml"), []byte(strings.ReplaceAll(args[0], "URL", server.URL)), 0o600))
}
