package mcp_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/view/brief"
)

func TestAnAgentAndTheCommandLineShareABank(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	desk := deskAt(t, home, history(8))
	program := filepath.Join(t.TempDir(), "dejavu.exe")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", program, "dejavu/cmd/dejavu").CombinedOutput()
	require.NoError(t, err, "%s", output)
	command := func(words ...string) *exec.Cmd {
		cmd := exec.Command(program, append(words, "--bank", bank)...)
		cmd.Env = append(os.Environ(), "DEJAVU_HOME="+home, "DEJAVU_MAINTENANCE=off")
		return cmd
	}
	run := func(words ...string) string {
		output, err := command(words...).CombinedOutput()
		if err != nil { // not fatal, since another goroutine runs commands too
			t.Errorf("%v: %v: %s", words, err, output)
		}
		return string(output)
	}

	var stderr bytes.Buffer
	server := command("mcp")
	server.Stderr = &stderr
	c := dial(t, &sdk.CommandTransport{Command: server})
	assert.Equal(t, map[string]bool{
		"investigate": false, "verdict": false, "remember": false, "supersede": false, "set_status": false,
		"recall": true, "list_open": true, "memory_history": true, "memory_stats": true, "check": true,
	}, c.tools())

	notes, stop := 0, make(chan struct{})
	var person sync.WaitGroup
	person.Go(func() {
		for {
			notes++
			run("note", "--incident", "OPS-1", fmt.Sprint("remark ", notes))
			select {
			case <-stop:
				return
			default:
			}
		}
	})
	stopWriting := sync.OnceFunc(func() { close(stop); person.Wait() })
	defer stopWriting()

	advice := c.investigate(page)
	require.Equal(t, usualFix, advice.DoFirst[0].Action)
	receipt := call[brief.Receipt](c, "verdict", args{"outcome": "worked", "number": advice.DoFirst[0].Number})
	assert.True(t, receipt.AwaitsReview)
	fact := call[brief.Found](c, "remember", args{"text": "The ledger queue has 4 partitions"}).Facts[0]
	call[brief.Found](c, "supersede", args{"id": fact.ID, "text": "The ledger queue has 12 partitions"})
	run("fact", "add", "Batch jobs write to the queue at midnight")
	found := call[brief.Found](c, "recall", args{"query": "how many partitions does the queue have?"})
	require.Len(t, found.Facts, 2)
	assert.Equal(t, "The ledger queue has 12 partitions", found.Facts[0].Text)
	assert.Contains(t, run("investigate", "--dry-run", page), "agent:test-client", "a person sees whose fact it is")
	stopWriting()

	timeline, err := desk.Show(t.Context(), "OPS-1")
	require.NoError(t, err)
	assert.Len(t, timeline.Notes, notes)
	waiting := run("review", "--list")
	assert.Contains(t, waiting, "agent:test-client")
	run("review", "--accept", strings.Fields(waiting)[0])
	assert.Equal(t, advice.DoFirst[0].Worked+1, c.investigate(page).DoFirst[0].Worked)

	require.NoError(t, c.Close(), "the server ends cleanly when its input does")
	assert.Empty(t, stderr.String())
}
