// Package cli is the command line: one file a command, each of which reads its
// flags, calls a use case of package oncall and hands the result to package view.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// Env is all that the command line takes from its process.
type Env struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Now            func() time.Time
	// Detach starts the program again in the background. With nil there is no maintenance process.
	Detach func(args ...string) error
}

// Process returns the real environment.
func Process() Env {
	return Env{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now, Detach: detach}
}

// Run runs one command and returns its exit code.
func Run(env Env) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	a := &app{Env: env}
	root := newRoot(a)
	if len(env.Args) > 0 && strings.HasPrefix(env.Args[0], cobra.ShellCompRequestCmd) {
		a.attachCompletions(root)
	}
	root.SetArgs(append([]string{}, env.Args...))
	cmd, err := root.ExecuteContextC(ctx)
	code := a.report(cmd, err)
	a.maintainAfter(cmd, code)
	return code
}
