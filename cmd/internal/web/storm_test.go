package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// A storm is 5,000 webhooks: 50 kinds, each on 80 pods, of which 20 are sent twice.
const kinds, pods, retries, senders = 50, 80, 20, 32

// storm sends them in a mixed order, while a terminal asks for advice. It returns how long the terminal's answers took.
func storm(f *fixture) (waits []time.Duration) {
	var bodies []string
	for kind := range kinds {
		name := fmt.Sprintf("%sOf%s", []string{"Latency", "Errors", "Backlog", "Restarts", "Memory"}[kind%5],
			[]string{"Cache", "Queue", "Proxy", "Search", "Billing", "Mailer", "Scheduler", "Gateway", "Storage", "Login"}[kind/5])
		for pod := range pods + retries {
			bodies = append(bodies, alertmanager(name, fmt.Sprint("ledger-", pod%pods), "firing"))
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] })

	var sending sync.WaitGroup
	for share := range slices.Chunk(bodies, len(bodies)/senders+1) {
		sending.Go(func() {
			for _, body := range share {
				got := f.send(body)
				assert.Equal(f.t, http.StatusOK, got.status, got.body)
			}
		})
	}
	over := make(chan struct{})
	go func() { sending.Wait(); close(over) }()
	for {
		asked := time.Now()
		_, err := f.terminal.Investigate(f.t.Context(), oncall.Inquiry{Alerts: []incident.Alert{{Title: "Mail bounces", Service: "mail", Status: incident.Firing}}})
		if err != nil {
			f.t.Errorf("the terminal was starved: %v", err)
		}
		waits = append(waits, time.Since(asked))
		select {
		case <-over:
			return waits
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func TestAStormLosesNoneAndDoublesNone(t *testing.T) {
	if testing.Short() {
		t.Skip("the storm takes some seconds, and minutes under the race detector")
	}
	t.Parallel()
	slack := startSlack(t)
	f := start(t, serving(config.Serve{SlackURL: slack.url}))
	storm(f)

	stormed := slices.DeleteFunc(f.incidents(), func(in incident.Incident) bool { return in.Service == "mail" })
	require.Len(t, stormed, kinds)
	for _, in := range stormed {
		identities := map[string]bool{}
		for _, episode := range in.Episodes {
			identities[episode.Identity] = true
		}
		assert.Len(t, in.Episodes, pods)
		assert.Len(t, identities, pods)
	}
	f.awaitEmptyOutbox()
	assert.Len(t, slack.posts(), kinds)
	assert.Contains(t, f.get("/metrics").body, "dejavu_alerts_total 5000\n")
}

func BenchmarkStorm(b *testing.B) {
	var waits []time.Duration
	for b.Loop() {
		f := start(b, config.Config{})
		waits = append(waits, storm(f)...)
		f.stop()
	}
	slices.Sort(waits)
	b.ReportMetric(float64(b.N*kinds*(pods+retries))/b.Elapsed().Seconds(), "webhooks/s")
	b.ReportMetric(float64(waits[len(waits)/2].Milliseconds()), "terminal-median-ms")
	b.ReportMetric(float64(slices.Max(waits).Milliseconds()), "terminal-max-ms")
}
