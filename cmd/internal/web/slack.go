package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"dejavu/cmd/internal/oncall"
)

const (
	postTimeout = 10 * time.Second
	maxBackoff  = 5 * time.Minute
	// staleNotice is the age from which advice is no longer worth posting.
	staleNotice = 6 * time.Hour
)

// An announcer posts the incidents in the outbox to Slack, oldest first.
type announcer struct {
	*Server
	client *http.Client
	news   bell
	// pace is the pause after a post, which is as fast as Slack takes them, and the first backoff.
	pace time.Duration
	// settle is how long a server that opened the same incident is given to push it to the remote.
	settle time.Duration
	// lastSync is when the announcer last began to look for those.
	lastSync time.Time
}

func newAnnouncer(s *Server) *announcer {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &announcer{Server: s, client: &http.Client{Timeout: postTimeout, CheckRedirect: stay}, news: newBell(), pace: time.Second, settle: 2 * time.Second}
}

func (a *announcer) run(ctx context.Context) {
	backoff := a.pace
	for ctx.Err() == nil {
		err := a.drain(ctx, func() { backoff = a.pace })
		if err == nil || ctx.Err() != nil {
			a.news.wait(ctx, maintainEvery)
			continue
		}
		var answered slackError
		errors.As(err, &answered)
		wait := max(answered.retryAfter, backoff+rand.N(backoff/4))
		backoff = min(2*backoff, maxBackoff)
		a.metrics.posts.add("retried")
		a.log.Warn("could not post to Slack", "error", err, "retry_in", wait.Round(time.Second).String())
		sleep(ctx, wait)
	}
}

// drain deals with all that waits, unless another process does, and stops at a failure that is worth retrying.
func (a *announcer) drain(ctx context.Context, progress func()) error {
	outbox := a.desk.Outbox()
	if len(outbox.Notices()) == 0 {
		return nil
	}
	release, err := outbox.Claim()
	if release == nil {
		return err
	}
	defer release()
	for _, notice := range outbox.Notices() {
		if err := a.announce(ctx, outbox, notice); err != nil {
			return err
		}
		progress()
	}
	return nil
}

func (a *announcer) announce(ctx context.Context, outbox oncall.Outbox, notice oncall.Notice) error {
	if settled := notice.Since.Add(a.settle); a.synced() && a.lastSync.Before(settled) && sleep(ctx, min(a.settle, time.Until(settled))) {
		a.lastSync = time.Now()
		a.syncBriefly(ctx)
	}
	answer, err := outbox.Answer(ctx, notice)
	if answer == nil {
		return err
	}
	if time.Since(notice.Since) > staleNotice {
		return a.drop(outbox, notice, answer, fmt.Errorf("it has waited for over %s", staleNotice))
	}
	// A post that has begun is seen through, or the next start could not know whether it arrived.
	err = a.post(context.WithoutCancel(ctx), slackText(*answer, a.URL(), a.desk.Now()))
	var answered slackError
	switch {
	case err == nil:
		err = outbox.Remove(notice)
		a.metrics.posts.add("sent")
		a.log.Info("posted to Slack", "incident", answer.Incident)
	case errors.As(err, &answered) && answered.final():
		err = a.drop(outbox, notice, answer, err)
	default:
		return err
	}
	sleep(ctx, a.pace)
	return err
}

func (a *announcer) drop(outbox oncall.Outbox, notice oncall.Notice, answer *oncall.Answer, why error) error {
	defer a.metrics.posts.add("dropped")
	a.log.Error("gave up posting to Slack", "incident", answer.Incident, "error", why)
	return outbox.Remove(notice)
}

// post sends a message. Its error never holds the URL, which is a secret.
func (a *announcer) post(ctx context.Context, text string) error {
	body, err := json.Marshal(struct {
		Text        string `json:"text"`
		UnfurlLinks bool   `json:"unfurl_links"`
		UnfurlMedia bool   `json:"unfurl_media"`
	}{Text: text})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.settings.SlackURL, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := a.client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	reason, _ := io.ReadAll(io.LimitReader(response.Body, 64)) // the status says enough
	if response.StatusCode/100 == 2 {
		return nil
	}
	refused := slackError{status: response.StatusCode, retryAfter: retryAfter(response.Header.Get("Retry-After"), time.Now())}
	if strings.Trim(string(reason), "abcdefghijklmnopqrstuvwxyz_") == "" { // any other page may quote the URL
		refused.code = string(reason)
	}
	return refused
}

func withoutURL(err error) error {
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return quoted.Err
	}
	return err
}

// A slackError is an answer other than success.
type slackError struct {
	status     int
	code       string
	retryAfter time.Duration
}

func (e slackError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the answer was %d %s", e.status, e.code))
}

// final reports whether the same post would always get this answer.
func (e slackError) final() bool {
	return e.status < 500 && e.status != http.StatusTooManyRequests && e.status != http.StatusRequestTimeout
}

// retryAfter reads a Retry-After header, which holds seconds or a date, up to an hour.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, time.Hour)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(0, date.Sub(now)), time.Hour)
	}
	return 0
}
