package model

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident/redact"
)

func TestTriesAndTheirTimes(t *testing.T) {
	const s = time.Second
	good, broken := says(goodNarration), answers(http.StatusBadGateway, "<html>")
	stalls := func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		hangs(w, r)
	}
	type script = []http.HandlerFunc
	tests := []struct {
		name   string
		opts   Options
		script script
		// calls holds when each call is due, and end when the result is. Jitter may add to them.
		calls       []time.Duration
		end, jitter time.Duration
		model, err  string
	}{
		{name: "backoff doubles", script: script{broken, limits(""), good},
			calls: []time.Duration{0, s / 2, 3 * s / 2}, end: 3 * s / 2, jitter: 3 * s / 8, model: "main"},
		{name: "three tries at most", script: script{broken},
			calls: []time.Duration{0, s / 2, 3 * s / 2}, end: 3 * s / 2, jitter: 3 * s / 8, err: "main: HTTP 502, 3 times"},
		{name: "retry after seconds", script: script{limits("7"), good}, calls: []time.Duration{0, 7 * s}, end: 7 * s, model: "main"},
		{name: "retry after a date", script: script{limits("Sat, 01 Jan 2000 00:00:09 GMT"), good},
			calls: []time.Duration{0, 9 * s}, end: 9 * s, model: "main"},
		{name: "retry after a date gone by", script: script{limits("Fri, 31 Dec 1999 00:00:00 GMT"), good}, calls: []time.Duration{0, 0}, model: "main"},
		{name: "retry after nonsense", script: script{limits("-3"), good}, calls: []time.Duration{0, s / 2}, end: s / 2, jitter: s / 8, model: "main"},
		{name: "retry after the deadline", script: script{limits("99999999999999999999")},
			calls: []time.Duration{0}, err: "main: HTTP 429, with no time left to try again"},
		{name: "a long wait goes to the fallback", opts: Options{Fallback: "spare"}, script: script{limits("60"), good},
			calls: []time.Duration{0, 0}, model: "spare"},
		{name: "a try that hangs", opts: Options{Timeout: 2 * s}, script: script{hangs, good},
			calls: []time.Duration{0, 5 * s / 2}, end: 5 * s / 2, jitter: s / 8, model: "main"},
		{name: "a body that hangs", opts: Options{Timeout: 2 * s}, script: script{stalls},
			calls: []time.Duration{0, 5 * s / 2, 11 * s / 2}, end: 15 * s / 2, jitter: 3 * s / 8, err: "main: no answer within 2s, 3 times"},
		{name: "the deadline cuts a try", opts: Options{Deadline: 4 * s}, script: script{hangs},
			calls: []time.Duration{0}, end: 4 * s, err: "main: no answer within the deadline"},
		{name: "a hang leaves the fallback half", opts: Options{Deadline: 8 * s, Fallback: "spare"}, script: script{hangs, good},
			calls: []time.Duration{0, 4 * s}, end: 4 * s, model: "spare"},
		{name: "both hang", opts: Options{Deadline: 8 * s, Fallback: "spare"}, script: script{hangs}, calls: []time.Duration{0, 4 * s}, end: 8 * s,
			err: "main: no answer within the deadline; spare: no answer within the deadline"},
		{name: "rubbish goes to the fallback", opts: Options{Fallback: "spare"}, script: script{says("Sure!"), good},
			calls: []time.Duration{0, 0}, model: "spare"},
		{name: "a mistake is not repeated", script: script{answers(http.StatusNotFound, `{"error":{"message":"no such model"}}`)},
			calls: []time.Duration{0}, err: "main: HTTP 404 (no such model)"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, e := onPipes(t, tt.opts, tt.script...)
				start := time.Now()
				briefing, err := client.Narrate(t.Context(), poolAdvice())

				if tt.err == "" {
					require.NoError(t, err)
				} else {
					require.EqualError(t, err, tt.err)
				}
				assert.Equal(t, tt.model, briefing.Model)
				assert.WithinRange(t, time.Now(), start.Add(tt.end), start.Add(tt.end+tt.jitter))
				require.Len(t, e.seen(), len(tt.calls))
				for i, due := range tt.calls {
					assert.WithinRange(t, e.seen()[i].at, start.Add(due), start.Add(due+tt.jitter))
				}
			})
		})
	}
}

func TestAnInterruptEndsARequestAndSkipsTheFallback(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, e := onLoopback(t, Options{Fallback: "spare"}, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hangs(w, r)
	})
	_, err := client.Narrate(ctx, poolAdvice())
	require.ErrorIs(t, err, context.Canceled)
	assert.Len(t, e.seen(), 1)
}

func TestErrorsExplainWithoutTheKey(t *testing.T) {
	const key = "correct-horse-battery"
	for want, handler := range map[string]http.HandlerFunc{
		"HTTP 401 (check the key)":                            answers(401, `{"error":{"message":"wrong key corr***tery"}}`),
		"HTTP 400 (got [redacted] from you)":                  answers(400, `{"error":{"message":"got `+key+` from you"}}`),
		"HTTP 400 (flat red)":                                 answers(400, `{"error":"flat\n\u001b[31mred"}`),
		"HTTP 422 (at the top)":                               answers(422, `{"message":"at the top"}`),
		"HTTP 404 (check the url, which usually ends in /v1)": answers(404, "404 page not found"),
		"HTTP 501": answers(501, ""),
		"its reply was discarded: it is larger than 16 MiB": answers(200, strings.Repeat(" ", maxReply+1)),
	} {
		client, e := onLoopback(t, Options{Key: key + "\n"}, handler)
		_, err := client.Narrate(t.Context(), poolAdvice())
		require.EqualError(t, err, "main: "+want)
		require.Len(t, e.seen(), 1)
		assert.Equal(t, "Bearer "+key, e.seen()[0].header.Get("Authorization"))
	}
}

func TestADeadEndpointIsNamedWithoutItsQuery(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	client, err := New(Options{URL: server.URL + "/v1?sig=hush", Name: "main"})
	require.NoError(t, err)
	_, err = client.Narrate(t.Context(), poolAdvice())
	require.ErrorContains(t, err, "main: cannot reach "+server.Listener.Addr().String())
	assert.NotContains(t, err.Error(), "hush")
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	for _, code := range []int{http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		client, e := onLoopback(t, Options{Key: "correct-horse-battery"}, http.RedirectHandler("/moved", code).ServeHTTP, says(goodNarration))
		_, err := client.Narrate(t.Context(), poolAdvice())
		require.ErrorContains(t, err, "redirects are not followed")
		assert.Len(t, e.seen(), 1)
	}
}

func TestOnlyRedactedTextIsSent(t *testing.T) {
	redactor, err := redact.New([]string{`cust-\d+`})
	require.NoError(t, err)
	client, e := onLoopback(t, Options{Redactor: redactor, Key: "correct-horse-battery"}, says("{}"))
	const text = "login failed for cust-4711 with correct-horse-battery\n" + `{"password": "hunter2hunter2"}`
	advice := poolAdvice()
	advice.Borderline, advice.Alert.Description, advice.Matches[0].RootCause, advice.Avoid[0].Action = true, text, text, text
	advice.Matches[1].ID = "cust-4711"
	// Cutting this title to length must not leave half a secret.
	advice.Alert.Title = strings.Repeat("x", maxField-10) + " cust-4711999999"

	_, _ = client.Narrate(t.Context(), advice)
	_, _ = client.Reflect(t.Context(), advice)
	_, _ = client.Extract(t.Context(), text)
	_, _ = client.Embed(t.Context(), []string{text})

	require.Len(t, e.seen(), 4)
	for _, sent := range e.seen() {
		assert.Contains(t, sent.body, "login failed for [redacted]")
		assert.NotRegexp(t, "cust-|hunter2|horse", sent.body)
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	const url = "http://127.0.0.1/v1"
	for _, tt := range []struct {
		opts Options
		want string
	}{
		{Options{Name: "m"}, "must start with http"},
		{Options{Name: "m", URL: "localhost:11434"}, "must start with http"},
		{Options{Name: "m", URL: "http://me:hush@127.0.0.1/v1"}, "must not hold a user"},
		{Options{URL: url}, "no name"},
		{Options{Name: "m", URL: url, Timeout: -1}, "must be positive"},
		{Options{Name: "m", URL: url, Key: "hush\nhush"}, "line break"},
	} {
		_, err := New(tt.opts)
		require.ErrorContains(t, err, tt.want)
		assert.NotContains(t, err.Error(), "hush")
	}
}
