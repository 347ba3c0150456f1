package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/oncall"
	"dejavu/memory"
)

// A user runs commands in this process, with a home of their own.
type user struct {
	t   *testing.T
	env map[string]string
}

func newUser(t *testing.T) user {
	t.Helper()
	return user{t, map[string]string{"DEJAVU_HOME": t.TempDir(), "USER": "sre-1"}}
}

func (u user) process(stdin io.Reader, stdout, stderr io.Writer, args ...string) Env {
	return Env{Args: args, Stdin: stdin, Stdout: stdout, Stderr: stderr, Now: time.Now, Getenv: func(name string) string { return u.env[name] }}
}

// pipe runs a command that must succeed, and returns its answer.
func (u user) pipe(input string, args ...string) string {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(u.t, Run(u.process(strings.NewReader(input), &stdout, &stderr, args...)), "%s", &stderr)
	return stdout.String()
}

func TestExitCodes(t *testing.T) {
	for err, want := range map[error]int{
		io.ErrUnexpectedEOF: 1, oncall.Invalid("no"): 2, memory.ErrNotFound: 2,
		memory.ErrBusy: 3, memory.ErrDamaged: 4, memory.ErrTooNew: 4, context.Canceled: 130,
	} {
		var stderr bytes.Buffer
		a := &app{Env: newUser(t).process(nil, nil, &stderr), running: true}
		assert.Equal(t, want, a.report(&cobra.Command{}, fmt.Errorf("work:\n%w", err)), "%v", err)
		assert.Regexp(t, `\Adejavu: work:.*\n\z`, stderr.String())
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestAnAnswerThatIsLostIsAFailure(t *testing.T) {
	for _, args := range [][]string{{"bank", "list"}, {"bank", "list", "--json"}, {"--demo", "export"}} {
		var stderr bytes.Buffer
		assert.Equal(t, exitFailed, Run(newUser(t).process(nil, fullDisk{}, &stderr, args...)), args)
		assert.Contains(t, stderr.String(), "no space left")
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		assert.NotEmpty(t, cmd.Short, cmd.CommandPath())
		assert.Contains(t, cmd.Example, "dejavu", cmd.CommandPath())
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(Root())
}

func TestShellQuote(t *testing.T) {
	for arg, want := range map[string]string{"INC-1": "INC-1", "": "''", "a b": "'a b'", "a$(b)c": "'a$(b)c'", "it's": `'it'\''s'`} {
		assert.Equal(t, want, shellQuote(arg))
	}
}
