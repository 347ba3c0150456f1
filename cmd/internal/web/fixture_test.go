package web

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory"
)

const token = "a-token-for-these-tests"

// patience bounds a wait that ends in milliseconds unless the test fails.
const patience, tick = time.Minute, 10 * time.Millisecond

// A fixture is a running server, with a terminal's desk at the same bank and a browser's cookies.
type fixture struct {
	*Server
	t        testing.TB
	terminal *oncall.Desk
	client   *http.Client
	logged   syncBuffer
	// ahead is how far the bank's clock is ahead of the system's.
	ahead atomic.Int64
	stop  func()
}

func start(t testing.TB, cfg config.Config, adjust ...func(*Server)) *fixture {
	t.Helper()
	if cfg.Home == "" {
		cfg.Home = t.TempDir()
	}
	cfg.Serve.Listen = "127.0.0.1:0"
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	f := &fixture{t: t, client: &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: senders}}}
	f.terminal = openDesk(t, cfg, func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) })
	f.Server, err = Listen(f.terminal, cfg.Serve, slog.New(slog.NewTextHandler(&f.logged, nil)))
	require.NoError(t, err)
	if f.slack != nil {
		f.slack.pace = time.Millisecond
	}
	for _, change := range adjust {
		change(f.Server)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- f.Serve(ctx) }()
	f.stop = sync.OnceFunc(func() {
		f.client.CloseIdleConnections()
		cancel()
		assert.NoError(t, <-stopped)
	})
	t.Cleanup(f.stop)
	return f
}

func openDesk(t testing.TB, cfg config.Config, now func() time.Time) *oncall.Desk {
	t.Helper()
	cfg.Bank, cfg.Author = config.DefaultBank, "terminal"
	desk, err := oncall.Open(t.Context(), cfg, now)
	require.NoError(t, err)
	return desk
}

func serving(settings config.Serve) config.Config { return config.Config{Serve: settings} }

type reply struct {
	status int
	header http.Header
	body   string
	// path is where the redirects ended.
	path string
}

// do sends a request with headers, given as names and values. One that fails has status zero.
func (f *fixture) do(method, path, body string, headers ...string) reply {
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.local()+path, strings.NewReader(body))
	if err != nil {
		return reply{body: err.Error()}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := f.client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text), response.Request.URL.RequestURI()}
}

func (f *fixture) local() string {
	if f.settings.tls != nil {
		return "https://" + f.Addr()
	}
	return "http://" + f.Addr()
}

func (f *fixture) get(path string, headers ...string) reply {
	return f.do(http.MethodGet, path, "", headers...)
}

func (f *fixture) send(body string, headers ...string) reply {
	return f.do(http.MethodPost, "/api/v1/alerts", body, headers...)
}

func (f *fixture) submit(path string, form url.Values, headers ...string) reply {
	return f.do(http.MethodPost, path, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

// deliver sends a webhook that concerns one incident, and returns what it did to that.
func (f *fixture) deliver(body string) oncall.Arrival {
	f.t.Helper()
	got := f.send(body, "Authorization", "Bearer "+f.settings.Token)
	require.Equal(f.t, http.StatusOK, got.status, got.body)
	var stored receipt
	require.NoError(f.t, json.Unmarshal([]byte(got.body), &stored))
	require.Len(f.t, stored.Incidents, 1, got.body)
	return stored.Incidents[0].Arrival
}

func (f *fixture) press(id, action string, outcome incident.Outcome) reply {
	return f.submit(incidentPath(id)+"/verdict", url.Values{"action": {action}, "outcome": {string(outcome)}})
}

func (f *fixture) incidents() []incident.Incident {
	f.t.Helper()
	found, _, err := f.terminal.List(f.t.Context(), memory.Filter{}, 10_000)
	require.NoError(f.t, err)
	return found
}

func (f *fixture) show(id string) oncall.Timeline {
	f.t.Helper()
	timeline, err := f.terminal.Show(f.t.Context(), id)
	require.NoError(f.t, err)
	return timeline
}

func (f *fixture) events() (end memory.Position) {
	f.t.Helper()
	require.NoError(f.t, f.terminal.Store.View(f.t.Context(), func(r *memory.Reader) error { end = r.End(); return nil }))
	return end
}

// alertmanager returns the webhook for one pod's alert.
func alertmanager(name, pod, status string) string {
	return fmt.Sprintf(`{"version":"4","status":%[3]q,"alerts":[{"status":%[3]q,"startsAt":"2026-03-02T03:00:00Z",
		"labels":{"alertname":%[1]q,"service":"ledger","pod":%[2]q}}]}`, name, pod, status)
}

const (
	backlog = "QueueBacklog"
	fix     = "Scale the consumers"
	blunder = "Purge the queue"
)

// remember gives a bank two earlier incidents of the backlog alert.
func remember(t testing.TB, desk *oncall.Desk) {
	t.Helper()
	var history []incident.Incident
	for i := 1; i <= 2; i++ {
		worked := incident.NewVerdict(fix, incident.Worked)
		worked.Command = "kubectl scale deploy/ledger --replicas=8"
		history = append(history, incident.Incident{
			ID: fmt.Sprint("OLD-", i), Title: backlog, Service: "ledger", Status: incident.Resolved, OpenedAt: time.Date(2026, time.January, i, 0, 0, 0, 0, time.UTC),
			Labels: map[string]string{incident.NameLabel: backlog}, Actions: []incident.Verdict{incident.NewVerdict(blunder, incident.Failed), worked},
		})
	}
	store(t, desk, history...)
}

func store(t testing.TB, desk *oncall.Desk, history ...incident.Incident) {
	t.Helper()
	require.NoError(t, desk.Store.Update(t.Context(), &memory.Command{Author: "import"}, func(w *memory.Writer) error {
		w.Import(history)
		return nil
	}))
}

type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// program returns the first of some programs that is installed. With none the test is skipped, or fails if $CI is set.
func program(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}
