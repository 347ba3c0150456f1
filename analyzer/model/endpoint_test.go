package model

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
)

// An endpoint answers each call with the next of its handlers, and then always with the last.
type endpoint struct {
	handlers []http.HandlerFunc
	mu       sync.Mutex
	calls    []call
}

type call struct {
	at     time.Time
	target string
	header http.Header
	body   string
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	e.mu.Lock()
	handler := e.handlers[min(len(e.calls), len(e.handlers)-1)]
	e.calls = append(e.calls, call{time.Now(), r.Method + " " + r.URL.String(), r.Header, string(body)})
	e.mu.Unlock()
	handler(w, r)
}

func (e *endpoint) seen() []call {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.calls)
}

// onLoopback returns a client of a server on a real socket. opts.URL is the part after the host.
func onLoopback(t *testing.T, opts Options, handlers ...http.HandlerFunc) (*Client, *endpoint) {
	e := &endpoint{handlers: handlers}
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	opts.URL, opts.Name = server.URL+opts.URL, "main"
	client, err := New(opts)
	require.NoError(t, err)
	return client, e
}

// onPipes returns a client of a server without a socket, for which synctest can move the clock.
func onPipes(t *testing.T, opts Options, handlers ...http.HandlerFunc) (*Client, *endpoint) {
	e := &endpoint{handlers: handlers}
	listener := make(pipes)
	server := &http.Server{Handler: e}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	opts.URL, opts.Name = "http://127.0.0.1/v1", "main"
	client, err := New(opts)
	require.NoError(t, err)
	client.http.Transport = &http.Transport{DisableKeepAlives: true, DialContext: listener.dial}
	return client, e
}

type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

func answers(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func says(content string) http.HandlerFunc {
	return answers(http.StatusOK, `{"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","refusal":null,"content":`+quoted(content)+`}}]}`)
}

func limits(retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

const goodNarration = `{"situation":"The connection pool is exhausted.","closest":"past-1","steps":["do-1"]}`

func poolAdvice() analyzer.Advice {
	return analyzer.Advice{
		Alert: incident.Alert{
			Title: "Checkout 500s: connection pool exhausted", Service: "payments-api",
			Description: "All 50 connections are in use; the worker restarted 5 times",
		},
		Known: true, MatchCount: 4,
		Matches: []analyzer.Match{
			{ID: "INC-0020", Title: "Pool exhausted", RootCause: "A change to db/pool.py lowered the limit."},
			{ID: "INC-0014", Title: "Pool exhausted again"},
		},
		Related: []analyzer.Match{{ID: "INC-0007", Title: "Slow queries"}},
		DoFirst: []analyzer.Suggestion{
			{Action: "Roll back pool config", Worked: 3, Tried: 4},
			{Action: "Patch connection leak", Worked: 1, Tried: 2, WorseIn: []string{"INC-0009"}},
		},
		Avoid: []analyzer.Suggestion{{Action: "Restart connection pool", Tried: 4}},
	}
}
