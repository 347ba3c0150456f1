package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory"
)

func grafanaLegacy(state string) string {
	return fmt.Sprintf(`{"ruleId":7,"ruleName":"Disk nearly full","state":%q,"message":"93%% used"}`, state)
}

func pagerDutyEvent(at string) string {
	return fmt.Sprintf(`{"event_action":"trigger","dedup_key":"k1","payload":{"summary":"Disk nearly full","timestamp":%q}}`, at)
}

const pagerDutyResolve = `{"event_action":"resolve","dedup_key":"k1"}`

func TestRepeatsAndRetriesCountOnce(t *testing.T) {
	for name, body := range map[string]string{
		"identity and start": alertmanager(backlog, "ledger-0", "firing"),
		"identity alone":     grafanaLegacy("alerting"),
		"start alone":        `{"title":"Disk nearly full","service":"Mail Relay","opened_at":"2026-03-02T03:00:00.5Z"}`,
		"neither":            `{"title":"Disk nearly full","labels":{"host":"a"}}`,
		"text with a secret": "Disk nearly full, password=hunter2hunter2",
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, config.Config{})
			first := f.deliver(body)
			require.Equal(t, oncall.Opened, first.Effect)
			events := f.events()
			assert.Equal(t, oncall.Rejoined, f.deliver(body).Effect)
			assert.Equal(t, events, f.events(), "a repeat writes nothing")

			f.press(first.Incident, fix, incident.Worked)
			late := f.deliver(body)
			assert.Equal(t, first.Incident, late.Incident, "a retry after the verdict")
			assert.Equal(t, incident.Resolved, late.Status)
			assert.Len(t, f.incidents(), 1)
		})
	}
}

func TestARecurrenceIsNoRetry(t *testing.T) {
	const plain = `{"title":"Disk nearly full","description":"93% used"}`
	for name, c := range map[string]struct {
		first, between, again string
		after                 time.Duration
	}{
		"the same words, later":        {first: plain, again: plain, after: 11 * time.Minute},
		"other words, at once":         {first: plain, again: strings.Replace(plain, "93", "97", 1)},
		"after its sender's all-clear": {first: grafanaLegacy("alerting"), between: grafanaLegacy("ok"), again: grafanaLegacy("alerting")},
		"a day later":                  {first: grafanaLegacy("alerting"), again: grafanaLegacy("alerting"), after: 25 * time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, config.Config{})
			f.press(f.deliver(c.first).Incident, fix, incident.Worked)
			if c.between != "" {
				f.deliver(c.between)
			}
			f.ahead.Store(int64(c.after))
			assert.Equal(t, oncall.Opened, f.deliver(c.again).Effect)
			assert.Equal(t, oncall.Rejoined, f.deliver(c.again).Effect)
			assert.Len(t, f.incidents(), 2)
		})
	}
}

func TestAnIncidentClosesWithItsLastAlertAndStillTakesAVerdict(t *testing.T) {
	for name, bodies := range map[string][]string{
		"two pods": {
			alertmanager(backlog, "ledger-0", "firing"), alertmanager(backlog, "ledger-1", "firing"),
			alertmanager(backlog, "ledger-0", "resolved"), alertmanager(backlog, "ledger-1", "resolved"),
		},
		"no start":                 {grafanaLegacy("alerting"), grafanaLegacy("ok")},
		"reminders with new dates": {pagerDutyEvent("2026-03-02T03:00:00Z"), pagerDutyEvent("2026-03-02T03:30:00Z"), pagerDutyResolve},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, config.Config{})
			for _, body := range bodies[:len(bodies)-1] {
				assert.Equal(t, incident.Open, f.deliver(body).Status)
			}
			last := f.deliver(bodies[len(bodies)-1])
			require.Equal(t, oncall.Closed, last.Effect)
			assert.Empty(t, f.show(last.Incident).Actions, "nothing is credited")
			assert.Contains(t, f.get("/?show=wants-verdict").body, last.Incident)

			f.press(last.Incident, fix, incident.Worked)
			assert.Len(t, f.show(last.Incident).Actions, 1)
			assert.NotContains(t, f.get("/?show=wants-verdict").body, last.Incident)
		})
	}
}

func TestANewPodDoesNotJoinAnIncidentThatWasCorrectedAway(t *testing.T) {
	f := start(t, config.Config{})
	id := f.deliver(alertmanager(backlog, "ledger-0", "firing")).Incident
	_, err := f.terminal.Edit(t.Context(), oncall.Occasion{Incident: id}, memory.Edit{Service: new("mail")})
	require.NoError(t, err)
	assert.Equal(t, oncall.Opened, f.deliver(alertmanager(backlog, "ledger-1", "firing")).Effect)
}

func TestWebhooksThatOpenNothing(t *testing.T) {
	f := start(t, config.Config{})
	for name, c := range map[string]struct {
		body   string
		status int
		says   string
	}{
		"an empty list":         {`{"version":"4","alerts":[]}`, http.StatusOK, `"incidents":[]`},
		"another event":         {`{"event":{"event_type":"service.updated","data":{"type":"service"}}}`, http.StatusOK, "is not an alert"},
		"an unknown all-clear":  {pagerDutyResolve, http.StatusOK, `"incidents":[]`},
		"nothing":               {"", http.StatusBadRequest, "empty"},
		"JSON that is cut off":  {`{"alerts":[{"labels":`, http.StatusBadRequest, "JSON"},
		"a body over the limit": {strings.Repeat("x", maxWebhook+1), http.StatusRequestEntityTooLarge, "8 MiB"},
	} {
		got := f.send(c.body)
		assert.Equal(t, c.status, got.status, name)
		assert.Contains(t, got.body, c.says, name)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, f.get("/api/v1/alerts").status)
	assert.Zero(t, f.events())
}

func TestANoteReachesItsIncidentOnce(t *testing.T) {
	f := start(t, config.Config{})
	id := f.deliver(`{"event":{"event_type":"incident.triggered","data":{"type":"incident","id":"P1","title":"Disk nearly full","created_at":"2026-03-02T03:00:00Z"}}}`).Incident
	for range 2 {
		got := f.send(`{"event":{"event_type":"incident.annotated","data":{"type":"incident_note","content":"Looking","incident":{"id":"P1"}}}}`)
		assert.Equal(t, http.StatusOK, got.status)
	}
	assert.Len(t, f.show(id).Notes, 1)
}

// hold keeps the bank locked until release is called.
func hold(t *testing.T, desk *oncall.Desk) (release func()) {
	t.Helper()
	held, released := make(chan struct{}), make(chan struct{})
	var holder sync.WaitGroup
	holder.Go(func() {
		assert.NoError(t, desk.Store.Update(t.Context(), &memory.Command{}, func(*memory.Writer) error {
			close(held)
			<-released
			return nil
		}))
	})
	<-held
	return func() { close(released); holder.Wait() }
}

func TestWhatCannotBeStoredIsAnswered503(t *testing.T) {
	f := start(t, config.Config{}, func(s *Server) { s.desk.Store.Wait = 50 * time.Millisecond })
	body := alertmanager(backlog, "ledger-0", "firing")
	release := hold(t, f.terminal)
	assert.Equal(t, http.StatusServiceUnavailable, f.send(body).status, "a busy bank")
	release()
	assert.Equal(t, oncall.Opened, f.deliver(body).Effect, "the retry")
	assert.Equal(t, http.StatusOK, f.get("/healthz").status)

	require.NoError(t, os.Truncate(f.terminal.Store.Path(), 100))
	for _, got := range []reply{f.send(body), f.get("/healthz"), f.get("/")} {
		assert.Equal(t, http.StatusServiceUnavailable, got.status, "a damaged bank")
		assert.NotContains(t, got.body, f.terminal.Store.Dir())
	}
	metrics := f.get("/metrics").body
	for _, line := range []string{
		`dejavu_webhooks_total{result="failed"} 2`, `dejavu_webhooks_total{result="stored"} 1`, `dejavu_arrivals_total{effect="opened"} 1`,
		`dejavu_webhook_duration_seconds_bucket{le="+Inf"} 3`, `dejavu_webhook_duration_seconds_count 3`, `# TYPE dejavu_replica_stale gauge`,
	} {
		assert.Contains(t, metrics, line+"\n")
	}
}

func TestStoppingFinishesWhatWasBegun(t *testing.T) {
	f := start(t, config.Config{})
	release := hold(t, f.terminal)
	answered := make(chan reply)
	go func() { answered <- f.send(alertmanager(backlog, "ledger-0", "firing")) }()
	require.Eventually(t, func() bool { return len(f.held) == 1 }, patience, tick)
	go f.stop()
	require.Eventually(t, func() bool { return f.get("/metrics").status == 0 }, patience, tick, "it takes no new request")
	release()

	assert.Equal(t, http.StatusOK, (<-answered).status)
	assert.Len(t, f.incidents(), 1)
}

func TestOneWebhookCannotFailItsBatch(t *testing.T) {
	in := newIntake(func(_ context.Context, webhooks []oncall.Inquiry) ([][]oncall.Arrival, error) {
		for _, webhook := range webhooks {
			if webhook.Service == "poison" {
				panic(errors.New("a bug"))
			}
		}
		return make([][]oncall.Arrival, len(webhooks)), nil
	})
	good, bad := make(chan outcome, 1), make(chan outcome, 1)
	in.write(t.Context(), []parcel{{oncall.Inquiry{Service: "poison"}, bad}, {oncall.Inquiry{}, good}})
	require.NoError(t, (<-good).err)
	require.EqualError(t, (<-bad).err, "internal error: a bug")
}

func TestTheServerLeavesATerminalAlone(t *testing.T) {
	f := start(t, config.Config{})
	answers, err := f.terminal.Investigate(t.Context(), oncall.Inquiry{Alerts: []incident.Alert{{Title: "Mail bounces", Status: incident.Firing}}})
	require.NoError(t, err)
	id := f.deliver(alertmanager(backlog, "ledger-0", "firing")).Incident
	f.press(id, blunder, incident.Failed)
	assert.Equal(t, answers[0].Incident, f.show("").ID, "its current incident")

	_, err = f.terminal.Undo(t.Context())
	require.NoError(t, err)
	require.Len(t, f.incidents(), 1)
	assert.Len(t, f.show(id).Actions, 1)
}

func TestANewIncidentGetsItsServicesCommits(t *testing.T) {
	git, repo := program(t, "git"), t.TempDir()
	require.NoError(t, os.WriteFile(repo+"/consumer.go", []byte("package consumer\n"), 0o600))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=sre-1", "-c", "user.email=sre-1@example.com", "commit", "--no-gpg-sign", "-m", "Halve the workers"}} {
		out, err := exec.Command(git, append([]string{"-C", repo}, args...)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	f := start(t, config.Config{Repos: map[string]config.Paths{"ledger": {repo}}})
	changes := f.show(f.deliver(`{"title":"Queue backlog","service":"ledger"}`).Incident).Changes
	require.Len(t, changes, 1)
	assert.Equal(t, "Halve the workers", changes[0].Summary)
}
