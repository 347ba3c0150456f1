package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

const hookSecret = "/services/T0/B0/hook-secret"

// A fakeSlack stands in for an incoming webhook. It gives its failures in turn, and then takes every post.
type fakeSlack struct {
	url      string
	mu       sync.Mutex
	failures []http.HandlerFunc
	tries    []time.Time
	texts    []string
}

func startSlack(t *testing.T, failures ...http.HandlerFunc) *fakeSlack {
	t.Helper()
	s := &fakeSlack{failures: failures}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&message))
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.tries = append(s.tries, time.Now()); len(s.tries) <= len(s.failures) {
			s.failures[len(s.tries)-1](w, r)
			return
		}
		s.texts = append(s.texts, message.Text)
		fmt.Fprint(w, "ok")
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + hookSecret
	return s
}

func (s *fakeSlack) posts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.texts)
}

func answering(status int, retryAfter, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func (f *fixture) awaitEmptyOutbox() {
	f.t.Helper()
	require.Eventually(f.t, func() bool { return len(f.desk.Outbox().Notices()) == 0 }, patience, tick)
}

func TestAdviceIsPostedOnceThroughFailures(t *testing.T) {
	t.Parallel()
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	slack := startSlack(t, hangUp, answering(http.StatusBadGateway, "", "no route to "+hookSecret), answering(http.StatusTooManyRequests, "1", "rate_limited"))
	f := start(t, serving(config.Serve{SlackURL: slack.url, Token: token, URL: "https://dejavu.example"}))
	remember(t, f.terminal)
	id := f.deliver(alertmanager(backlog, "ledger-0", "firing")).Incident
	f.deliver(alertmanager(backlog, "ledger-1", "firing"))
	f.awaitEmptyOutbox()
	f.stop()

	seen := "Seen 2 times on ledger, last " + analyzer.Ago(time.Now(), f.show("OLD-2").OpenedAt)
	require.Len(t, slack.posts(), 1)
	assert.Subset(t, strings.Split(slack.posts()[0], "\n"), []string{
		"*QueueBacklog* (ledger)", seen, "*Do first*", "1. Scale the consumers: worked 2/2 (OLD-2, OLD-1)",
		"      `kubectl scale deploy/ledger --replicas=8` (run in OLD-2)", "*Avoid*", "• Purge the queue: failed 2/2 (OLD-2, OLD-1)",
		"<https://dejavu.example/incidents/" + id + "|Open " + id + " to see the evidence and say what worked>",
	})
	assert.GreaterOrEqual(t, slack.tries[3].Sub(slack.tries[2]), time.Second, "Retry-After")
	assert.Contains(t, f.logged.String(), "429 rate_limited")
	assert.NotContains(t, f.logged.String(), "hook-secret")
	assert.NotContains(t, f.logged.String()+slack.posts()[0], token)
}

func TestAPostOutlastsARestartAndIsNotRepeated(t *testing.T) {
	slack := startSlack(t, answering(http.StatusServiceUnavailable, "3600", ""))
	cfg := config.Config{Home: t.TempDir(), Serve: config.Serve{SlackURL: slack.url}}
	body := alertmanager(backlog, "ledger-0", "firing")
	first := start(t, cfg)
	first.deliver(body)
	require.Eventually(t, func() bool { return first.metrics.posts.count("retried") == 1 }, patience, tick)
	first.stop()

	for range 2 {
		again := start(t, cfg)
		again.deliver(body)
		again.awaitEmptyOutbox()
		again.stop()
	}
	assert.Len(t, slack.posts(), 1)
}

func TestAPostThatCannotSucceedDoesNotHoldUpTheNext(t *testing.T) {
	slack := startSlack(t, answering(http.StatusBadRequest, "", "invalid_payload"))
	f := start(t, serving(config.Serve{SlackURL: slack.url}))
	f.deliver(alertmanager(backlog, "ledger-0", "firing"))
	f.deliver(alertmanager("DiskFull", "ledger-0", "firing"))
	f.awaitEmptyOutbox()
	assert.Len(t, slack.posts(), 1)
	assert.Contains(t, f.logged.String(), "400 invalid_payload")
}

func TestOldNewsAndLostIncidentsAreNotPosted(t *testing.T) {
	slack := startSlack(t)
	cfg := config.Config{Home: t.TempDir(), Serve: config.Serve{SlackURL: slack.url}}
	desk := openDesk(t, cfg, time.Now).AsServer()
	_, err := desk.Deliver(t.Context(), []oncall.Inquiry{{Alerts: []incident.Alert{{Title: "Mail bounces", Status: incident.Firing}}}}, true)
	require.NoError(t, err)
	outbox, old := filepath.Join(desk.Store.Dir(), "outbox"), time.Now().Add(-staleNotice-time.Minute)
	require.NoError(t, os.Chtimes(filepath.Join(outbox, desk.Outbox().Notices()[0].Key.String()), old, old))
	require.NoError(t, os.WriteFile(filepath.Join(outbox, incident.NewKey().String()), []byte(desk.Author), 0o600))

	start(t, cfg).awaitEmptyOutbox()
	assert.Empty(t, slack.posts())
}

func FuzzSlackText(f *testing.F) {
	for _, text := range []string{"<!channel> <@U1> <https://evil.example|here>", strings.Repeat("&", 5000), strings.Repeat("界", 5000), "`*a*` ~b~\n\x1b[31m", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		steps := slices.Repeat([]analyzer.Suggestion{{Action: text, Tried: 1, WorkedIn: []string{text}, Why: []string{text, text}, Command: &analyzer.Command{Text: strings.ToValidUTF8(text, "")}}}, 5)
		answer := oncall.NewAnswer(analyzer.Advice{
			Alert: incident.Alert{Title: text, Service: "x" + text}, Known: true, Services: []string{text},
			DoFirst: steps, Avoid: steps, Leads: []analyzer.Lead{{Action: text, Incident: text}}, Hints: []string{text},
		})
		answer.Incident, answer.Warnings = "INC-1", []string{text}

		message := slackText(answer, "https://dejavu.example", time.Time{})
		assert.LessOrEqual(t, len(message), maxSlackText)
		assert.True(t, utf8.ValidString(message))
		advice, _, linked := strings.Cut(message, "<https://dejavu.example/incidents/INC-1|")
		assert.True(t, linked)
		assert.NotRegexp(t, "[<>&]", strings.NewReplacer("&amp;", "", "&lt;", "", "&gt;", "").Replace(advice))
	})
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, time.March, 2, 3, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"30": 30 * time.Second, "Mon, 02 Mar 2026 03:02:00 GMT": 2 * time.Minute, "999999": time.Hour,
		"Sun, 01 Mar 2026 03:00:00 GMT": 0, "-1": 0, "soon": 0, "": 0,
	} {
		assert.Equal(t, want, retryAfter(header, now), header)
	}
}
