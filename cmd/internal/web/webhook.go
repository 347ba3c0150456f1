package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident/alerts"
	"dejavu/memory"
)

const (
	// maxWebhook is the size of a webhook at most, in bytes.
	maxWebhook = 8 << 20
	// maxHeld is how many webhooks are in memory at a time. Others wait with their bodies unread.
	maxHeld = 128
)

// A receipt is the answer to a webhook that was stored.
type receipt struct {
	Format    string          `json:"format"`
	Alerts    int             `json:"alerts"`
	Incidents []linkedArrival `json:"incidents"`
	// Nothing says why a valid webhook holds no alert.
	Nothing  string   `json:"nothing,omitempty"`
	Warnings []string `json:"warnings"`
}

type linkedArrival struct {
	oncall.Arrival
	URL string `json:"url"`
}

// A refusal is an error that the sender must mend.
type refusal struct {
	error
	status int
}

// receive answers 2xx once a webhook is stored, 4xx if it never can be, and 503, which senders retry, if it cannot be now.
func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	stored, err := s.accept(w, r)
	s.metrics.latency.observe(time.Since(start))
	var refused refusal
	switch {
	case err == nil:
		s.metrics.webhooks.add("stored")
		s.metrics.alerts.Add(int64(stored.Alerts))
		writeJSON(w, http.StatusOK, stored)
	case errors.As(err, &refused):
		message := s.desk.Redactor.Text(err.Error())
		s.metrics.webhooks.add("refused")
		s.log.Warn("refused a webhook", "from", r.RemoteAddr, "error", message)
		writeError(w, refused.status, message)
	default:
		s.metrics.webhooks.add("failed")
		s.log.Error("could not store a webhook", "from", r.RemoteAddr, "error", s.desk.Redactor.Text(err.Error()))
		w.Header().Set("Retry-After", "5")
		writeError(w, http.StatusServiceUnavailable, "the alerts could not be stored; send them again")
	}
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request) (receipt, error) {
	ctx, cancel := context.WithTimeoutCause(r.Context(), workTimeout, fmt.Errorf("%w: the webhook waited for %s", memory.ErrBusy, workTimeout))
	defer cancel()
	select {
	case s.held <- struct{}{}:
		defer func() { <-s.held }()
	case <-ctx.Done():
		return receipt{}, context.Cause(ctx)
	}
	read, err := s.readWebhook(w, r)
	if err != nil {
		return receipt{}, err
	}
	stored := receipt{Format: read.Format, Alerts: len(read.Alerts), Incidents: []linkedArrival{}, Nothing: read.Nothing, Warnings: append([]string{}, read.Warnings...)}
	if len(read.Alerts)+len(read.Notes) == 0 {
		return stored, nil
	}
	arrivals, err := s.intake.submit(ctx, oncall.Inquiry{Alerts: read.Alerts, Notes: read.Notes})
	for _, arrival := range arrivals {
		stored.Incidents = append(stored.Incidents, linkedArrival{arrival, s.URL() + incidentPath(arrival.Incident)})
	}
	return stored, err
}

func (s *Server) readWebhook(w http.ResponseWriter, r *http.Request) (alerts.Result, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhook))
	var tooLarge *http.MaxBytesError
	if errors.As(err, &tooLarge) {
		return alerts.Result{}, refusal{fmt.Errorf("the webhook is over the limit of %d MiB; send fewer alerts in each", maxWebhook>>20), http.StatusRequestEntityTooLarge}
	} else if err != nil {
		return alerts.Result{}, fmt.Errorf("read the request: %w", err)
	}
	read, err := alerts.Read(bytes.NewReader(body), alerts.Options{Now: s.desk.Now().UTC()})
	if err := s.settings.checkSignatures(r.Header, body, read.Format, s.desk.Now()); err != nil {
		return alerts.Result{}, refusal{err, http.StatusUnauthorized}
	}
	if err != nil {
		return alerts.Result{}, refusal{err, http.StatusBadRequest}
	}
	return read, nil
}

// store writes a batch of webhooks, and tells those who wait for news.
func (s *Server) store(ctx context.Context, webhooks []oncall.Inquiry) ([][]oncall.Arrival, error) {
	all, err := s.desk.Deliver(ctx, webhooks, s.slack != nil)
	if err != nil {
		return nil, err
	}
	s.written.ring()
	for _, arrivals := range all {
		for _, arrival := range arrivals {
			s.noteArrival(arrival)
		}
	}
	return all, nil
}

// noteArrival logs no title, which `dejavu forget` could not erase from a log.
func (s *Server) noteArrival(arrival oncall.Arrival) {
	s.metrics.arrivals.add(string(arrival.Effect))
	if arrival.Effect != oncall.Rejoined {
		s.log.Info(string(arrival.Effect), "incident", arrival.Incident)
	}
	if arrival.Unannounced != nil {
		s.metrics.posts.add("dropped")
		s.log.Error("cannot queue a post to Slack", "incident", arrival.Incident, "error", arrival.Unannounced)
	}
	if arrival.Effect == oncall.Opened && s.slack != nil {
		s.slack.news.ring()
	}
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, struct {
		Error string `json:"error"`
	}{message})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the sender has gone
}
