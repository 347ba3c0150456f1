package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// metrics counts what has happened since the server started.
type metrics struct {
	alerts, denied                      atomic.Int64
	webhooks, arrivals, verdicts, posts tally
	latency                             histogram
}

// showMetrics writes Prometheus's text format. It never opens the bank, so it answers when that does not.
func (s *Server) showMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m := &s.metrics
	m.webhooks.write(w, "dejavu_webhooks_total", "Webhooks, by what became of them.", "result", "stored", "refused", "failed")
	m.latency.write(w, "dejavu_webhook_duration_seconds", "Time from a webhook's headers to its answer.")
	writeMetric(w, "dejavu_alerts_total", "counter", "Alerts in the stored webhooks, repeats included.", m.alerts.Load())
	m.arrivals.write(w, "dejavu_arrivals_total", "What the webhooks did to incidents.", "effect", "opened", "rejoined", "closed")
	m.verdicts.write(w, "dejavu_verdicts_total", "Verdicts given on the site.", "outcome",
		string(incident.Worked), string(incident.Mitigated), string(incident.Failed), string(incident.Worse))
	writeMetric(w, "dejavu_denied_total", "counter", "Requests with a wrong token or a foreign host name.", m.denied.Load())
	m.posts.write(w, "dejavu_slack_posts_total", "Tries at posting to Slack, by what became of them.", "result", "sent", "retried", "dropped")
	writeMetric(w, "dejavu_slack_waiting", "gauge", "Incidents that wait to be posted to Slack.", int64(len(s.desk.Outbox().Notices())))
	writeMetric(w, "dejavu_replica_stale", "gauge", "1 if the last sync failed or is over a day old.", int64(len(s.desk.Staleness())))
}

// health reports whether the bank can be read. The remote and Slack do not count, as the server works without them.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
	defer cancel()
	if _, _, err := s.desk.List(ctx, memory.Filter{}, 0); err != nil {
		http.Error(w, "the bank cannot be read", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func describe(w io.Writer, name, kind, help string) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func writeMetric(w io.Writer, name, kind, help string, value int64) {
	describe(w, name, kind, help)
	fmt.Fprintln(w, name, value)
}

// A tally is a counter with one label.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[value]++
}

func (t *tally) count(value string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[value]
}

func (t *tally) write(w io.Writer, name, help, label string, values ...string) {
	describe(w, name, "counter", help)
	for _, value := range values {
		fmt.Fprintf(w, "%s{%s=%q} %d\n", name, label, value, t.count(value))
	}
}

// A histogram counts durations in buckets of 1 ms, 4 ms, 16 ms and so on, and one for the rest.
type histogram struct {
	buckets [9]atomic.Int64
	sum     atomic.Int64
}

func upperBound(bucket int) time.Duration { return time.Millisecond << (2 * bucket) }

func (h *histogram) observe(d time.Duration) {
	bucket := 0
	for bucket < len(h.buckets)-1 && d > upperBound(bucket) {
		bucket++
	}
	h.buckets[bucket].Add(1)
	h.sum.Add(int64(d))
}

func (h *histogram) write(w io.Writer, name, help string) {
	describe(w, name, "histogram", help)
	var count int64
	for bucket := range h.buckets {
		bound := "+Inf"
		if bucket < len(h.buckets)-1 {
			bound = fmt.Sprint(upperBound(bucket).Seconds())
		}
		count += h.buckets[bucket].Load()
		fmt.Fprintf(w, "%s_bucket{le=%q} %d\n", name, bound, count)
	}
	fmt.Fprintf(w, "%s_sum %g\n%[1]s_count %[3]d\n", name, time.Duration(h.sum.Load()).Seconds(), count)
}
