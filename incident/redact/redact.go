// Package redact removes secrets and terminal escapes from text before it is
// stored or shown.
//
// [Redactor.Text] cleans a string and [Copy] every string in a value. A secret
// is known by its shape (a cloud key, a JWT, a private key) or by its place
// (after "password=", in a URL, in a command's flag). One that has neither,
// such as a bare word in a sentence, needs a pattern: see [New]. Hashes, UUIDs
// and error codes stay, unless they stand in a secret's place.
package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// marker stands where a secret was.
const marker = "[redacted]"

// A Redactor applies the built-in rules and a team's own patterns. A nil
// Redactor applies the built-in rules alone. It is safe for concurrent use.
type Redactor struct {
	patterns []*regexp.Regexp
}

// New returns a Redactor that also replaces every match of the patterns, which
// are in the syntax of package [regexp].
func New(patterns []string) (*Redactor, error) {
	r := &Redactor{}
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %q: %w", pattern, err)
		}
		r.patterns = append(r.patterns, compiled)
	}
	return r, nil
}

// Text returns text made [Printable], with "[redacted]" in place of each
// secret. Applying it again changes nothing. The built-in rules allocate
// nothing for text that is already clean.
func (r *Redactor) Text(text string) string {
	text = Printable(text)
	// A replacement changes what its neighbours look like, so look again.
	// Every round turns more of the text into markers, so the rounds end.
	for {
		next := replace(text, r.find(text))
		if next == text {
			return text
		}
		text = next
	}
}

// A span is the bytes from start up to end.
type span struct{ start, end int }

func (s span) empty() bool           { return s.end <= s.start }
func (s span) of(text string) string { return text[s.start:s.end] }

func (r *Redactor) find(text string) []span {
	secrets := scan(text)
	if r == nil {
		return secrets
	}
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			if secret := (span{match[0], match[1]}); !secret.empty() {
				secrets = append(secrets, secret)
			}
		}
	}
	return secrets
}

// replace puts one marker in place of each run of overlapping secrets.
func replace(text string, secrets []span) string {
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, secret := range secrets {
		secret = span{markerAround(text, secret.start).start, markerAround(text, secret.end).end}
		if secret.start >= done {
			out.WriteString(text[done:secret.start])
			out.WriteString(marker)
		}
		done = max(done, secret.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// markerAround returns the marker that a cut at i would split, or the empty span at i.
func markerAround(text string, i int) span {
	for start := max(0, i-len(marker)+1); start < i; start++ {
		if strings.HasPrefix(text[start:], marker) {
			return span{start, start + len(marker)}
		}
	}
	return span{i, i}
}
