package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	maxTries     = 3
	firstBackoff = 500 * time.Millisecond
	// maxReply holds a batch of the widest vectors in use, written out with indentation.
	maxReply = 16 << 20
)

var errDeadline = errors.New("no answer within the deadline")

// A request is the body of a call.
type request interface {
	// cleaned returns a copy in which every text from outside has passed through clean.
	cleaned(clean func(string) string) request
}

// send posts a request, again if that may help, and returns the body of the reply.
// It is the only way out of the machine, and so the place that redacts.
func (c *Client) send(ctx context.Context, path string, req request) ([]byte, error) {
	body, err := json.Marshal(req.cleaned(c.clean))
	if err != nil {
		return nil, err
	}
	for try := 1; ; try++ {
		reply, err := c.try(ctx, path, body)
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return nil, ended(ctx)
		}
		delay, again := retryDelay(err, try)
		if !again {
			return nil, err
		}
		if try == maxTries {
			return nil, fmt.Errorf("%w, %d times", err, maxTries)
		}
		if delay >= timeLeft(ctx) {
			return nil, fmt.Errorf("%w, with no time left to try again", err)
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil, ended(ctx)
		}
	}
}

func (c *Client) try(ctx context.Context, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, c.unreached(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "dejavu")
	if c.opts.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.opts.Key)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, c.unreached(err)
	}
	defer func() { _ = resp.Body.Close() }()

	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		return nil, c.refusal(resp, reply)
	case err != nil:
		return nil, c.unreached(err)
	case len(reply) > maxReply:
		return nil, discarded("it is larger than %d MiB", maxReply>>20)
	}
	return reply, nil
}

// A timeoutError is a try that took this long.
type timeoutError time.Duration

func (e timeoutError) Error() string { return "no answer within " + time.Duration(e).String() }

// unreached words a failure to get a reply, without the URL, whose query may be a secret.
func (c *Client) unreached(err error) error {
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return timeoutError(c.opts.Timeout)
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		err = opErr.Err
	}
	return fmt.Errorf("cannot reach %s: %s", c.base.Host, c.line(err.Error(), maxMessage))
}

// A statusError is a reply other than 200.
type statusError struct {
	code                int
	message, retryAfter string
}

const maxMessage = 200

func (e *statusError) Error() string {
	if e.message == "" {
		return fmt.Sprintf("HTTP %d", e.code)
	}
	return fmt.Sprintf("HTTP %d (%s)", e.code, e.message)
}

func (c *Client) refusal(resp *http.Response, reply []byte) error {
	e := &statusError{code: resp.StatusCode, retryAfter: resp.Header.Get("Retry-After")}
	switch {
	case e.code == http.StatusUnauthorized || e.code == http.StatusForbidden:
		e.message = "check the key" // the endpoint's own words may quote a part of it
	case e.code/100 == 3:
		e.message = "redirects are not followed: set the url to the final address"
	default:
		e.message = c.line(errorMessage(reply), maxMessage)
	}
	if e.message == "" && e.code == http.StatusNotFound {
		e.message = "check the url, which usually ends in /v1"
	}
	return e
}

// errorMessage finds the explanation in an error's body, which servers put in one of three places.
func errorMessage(reply []byte) string {
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message string }
	_ = json.Unmarshal(reply, &nested) // what does not fit stays empty
	_ = json.Unmarshal(reply, &flat)
	return cmp.Or(nested.Error.Message, flat.Error, flat.Message)
}

// retryDelay says whether a failed try is worth repeating, and after how long.
func retryDelay(err error, try int) (time.Duration, bool) {
	backoff := firstBackoff << (try - 1)
	backoff += rand.N(backoff / 4) // a team that is paged together should not retry together
	status, ok := errors.AsType[*statusError](err)
	if !ok {
		_, timedOut := errors.AsType[timeoutError](err)
		return backoff, timedOut
	}
	again := status.code == http.StatusTooManyRequests || status.code == http.StatusRequestTimeout ||
		status.code >= http.StatusInternalServerError && status.code != http.StatusNotImplemented
	// Too many seconds parse as the most that fit, which is past any deadline.
	if seconds, err := strconv.ParseUint(status.retryAfter, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, again
	}
	if at, err := http.ParseTime(status.retryAfter); err == nil {
		return max(0, time.Until(at)), again
	}
	return backoff, again
}

// timeLeft returns the time until the deadline, which every request has.
func timeLeft(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline)
}

// ended words the end of a context. A cancellation stays recognisable.
func ended(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return errDeadline
	}
	return ctx.Err()
}
