// Package model asks a language model to add to advice, through any
// OpenAI-compatible endpoint, and checks what comes back.
//
// Start with [New]. [Client.Narrate] and [Client.Reflect] comment on advice,
// [Client.Extract] reads proposals from prose and [Client.Embed] places texts
// by meaning. All that is sent is redacted first. No reply is trusted: the
// model chooses among the actions and incidents that it was shown, the counts
// are filled in here, and a reply that goes beyond the facts is [ErrDiscarded].
package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"

	"dejavu/incident/redact"
)

// ErrDiscarded means that the endpoint answered, with something that failed the checks.
var ErrDiscarded = errors.New("its reply was discarded")

// The time limits that apply when [Options] sets none.
const (
	DefaultTimeout  = 15 * time.Second
	DefaultDeadline = 30 * time.Second
)

// Options names one model at one endpoint. URL and Name are required.
type Options struct {
	// URL is the base of the API, such as "http://localhost:11434/v1".
	URL string
	// Name is the model. Fallback is asked when it fails, except for embeddings,
	// since the vectors of two models cannot be compared.
	Name, Fallback string
	// Key is sent as a bearer token to URL alone, and appears in no result or error.
	Key string
	// Timeout bounds one try. Deadline bounds one request with all its tries and its fallback.
	Timeout, Deadline time.Duration
	// Redactor cleans all that is sent. Nil applies the built-in rules.
	Redactor *redact.Redactor
}

// A Client talks to one endpoint. It is safe for concurrent use.
type Client struct {
	opts Options
	base *url.URL
	http *http.Client
	// dialects holds, by model, the dialect that the endpoint last asked for.
	dialects sync.Map
}

// New returns a client. Nothing is sent until it is used.
func New(opts Options) (*Client, error) {
	base, err := url.Parse(opts.URL)
	opts.Key = strings.TrimSpace(opts.Key)
	switch { // The URL may hold a secret, so no message repeats it.
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("the url must start with http:// or https://, as in http://localhost:11434/v1")
	case base.User != nil:
		return nil, errors.New("the url must not hold a user or a password: use a key instead")
	case opts.Name == "":
		return nil, errors.New("the model has no name")
	case opts.Timeout < 0 || opts.Deadline < 0:
		return nil, errors.New("the timeout and the deadline must be positive")
	case strings.ContainsFunc(opts.Key, unicode.IsControl):
		return nil, errors.New("the key holds a line break or another control character")
	}
	opts.Timeout, opts.Deadline = cmp.Or(opts.Timeout, DefaultTimeout), cmp.Or(opts.Deadline, DefaultDeadline)
	// A redirect would carry the text, and perhaps the key, to a place that nobody chose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{opts: opts, base: base, http: &http.Client{CheckRedirect: stay}}, nil
}

func discarded(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDiscarded, fmt.Sprintf(format, args...))
}

// clean returns a text without secrets or escapes, whichever way it travels.
func (c *Client) clean(text string) string {
	const shortestKey = 8 // local servers take placeholders such as "ollama", which are ordinary words
	if len(c.opts.Key) >= shortestKey {
		text = strings.ReplaceAll(redact.Printable(text), c.opts.Key, "[redacted]")
	}
	return c.opts.Redactor.Text(text)
}

// line returns a text cleaned, on one line, and at most limit characters long.
// Cleaning comes first, because half a secret is no longer recognised.
func (c *Client) line(text string, limit int) string {
	text = strings.Join(strings.Fields(c.clean(text)), " ")
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
