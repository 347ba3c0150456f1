package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/mcp"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
	"dejavu/incident"
	"dejavu/memory"
)

const (
	bank     = "payments"
	page     = "Ledger queue backlog is growing"
	usualFix = "Scale out the consumers"
	fallback = "Drop the poison message"
	useless  = "Restart the broker"
)

type args map[string]any

// history returns incidents of one kind: the usual fix works in three of four, the fallback in the rest, and a restart never.
func history(size int) []incident.Incident {
	incidents := make([]incident.Incident, size)
	for i := range incidents {
		opened := time.Now().UTC().Truncate(time.Second).Add(time.Duration(i-size-48) * 3 * time.Hour)
		in := incident.Incident{
			ID: fmt.Sprintf("OPS-%d", i), Title: page, Service: "ledger", Status: incident.Resolved, OpenedAt: opened, ResolvedAt: opened.Add(time.Minute),
			RootCause: "A batch job flooded the queue", Files: []string{"queue/consumer.go"},
			Actions: []incident.Verdict{{Action: useless, Note: "it filled again"}, {Action: usualFix, Worked: i%4 > 0, Command: "kubectl scale deploy/ledger --replicas 8"}},
		}
		if i%4 == 0 {
			in.Actions = append(in.Actions, incident.Verdict{Action: fallback, Worked: true})
		}
		incidents[i] = in
	}
	return incidents
}

// deskAt opens the bank in a home as a person, with maintenance off, and imports some incidents.
func deskAt(t *testing.T, home string, incidents []incident.Incident) *oncall.Desk {
	t.Helper()
	env := map[string]string{"DEJAVU_HOME": home, "DEJAVU_BANK": bank, "DEJAVU_MAINTENANCE": "off", "USER": "sre-1"}
	cfg, err := config.Load(func(name string) string { return env[name] })
	require.NoError(t, err)
	desk, err := oncall.Open(t.Context(), cfg, time.Now)
	require.NoError(t, err)
	if len(incidents) > 0 {
		write(t, desk, func(w *memory.Writer) { w.Import(incidents) })
	}
	return desk
}

func write(t *testing.T, desk *oncall.Desk, events func(*memory.Writer)) {
	t.Helper()
	require.NoError(t, desk.Store.Update(t.Context(), &memory.Command{Author: desk.Author}, func(w *memory.Writer) error {
		events(w)
		return nil
	}))
}

func logLength(t *testing.T, desk *oncall.Desk) (end memory.Position) {
	t.Helper()
	require.NoError(t, desk.Store.View(t.Context(), func(r *memory.Reader) error {
		end = r.End()
		return nil
	}))
	return end
}

type client struct {
	*sdk.ClientSession
	t *testing.T
}

func dial(t *testing.T, transport sdk.Transport) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test client", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return client{session, t}
}

// connect runs a server in this process.
func connect(t *testing.T, desk *oncall.Desk, trust oncall.Trust) client {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = mcp.Serve(t.Context(), desk, serverIn, serverOut, mcp.Options{Trust: trust, Warn: func(text string) { t.Error(text) }})
		_ = serverOut.Close()
	}()
	t.Cleanup(func() { <-done })
	return dial(t, &sdk.IOTransport{Reader: clientIn, Writer: clientOut})
}

// send calls a tool, and checks that whatever comes back names the bank.
func (c client) send(tool string, arguments args) (result *sdk.CallToolResult, text string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(c.t, err)
	require.Len(c.t, result.Content, 1)
	text = result.Content[0].(*sdk.TextContent).Text
	assert.Contains(c.t, text, brief.Heading(bank))
	return result, text
}

func call[T any](c client, tool string, arguments args) (value T) {
	c.t.Helper()
	result, text := c.send(tool, arguments)
	require.False(c.t, result.IsError, text)
	data, err := json.Marshal(result.StructuredContent)
	require.NoError(c.t, err)
	assert.Contains(c.t, string(data), `"bank":"`+bank+`"`)
	require.NoError(c.t, json.Unmarshal(data, &value))
	return value
}

func (c client) refused(tool string, arguments args) string {
	c.t.Helper()
	result, text := c.send(tool, arguments)
	require.True(c.t, result.IsError, text)
	return text
}

func (c client) investigate(alert any) brief.Advice {
	c.t.Helper()
	return call[brief.Advice](c, "investigate", args{"alert": alert})
}

// tools says of each tool whether it is read-only.
func (c client) tools() map[string]bool {
	c.t.Helper()
	readOnly := map[string]bool{}
	for tool, err := range c.Tools(c.t.Context(), nil) {
		require.NoError(c.t, err)
		assert.NotNil(c.t, tool.OutputSchema, tool.Name)
		readOnly[tool.Name] = tool.Annotations.ReadOnlyHint
	}
	return readOnly
}
