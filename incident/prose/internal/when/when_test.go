package when_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dejavu/incident/prose/internal/when"
)

func TestFind(t *testing.T) {
	const none = "0001-01-01T00:00:00Z"
	for text, want := range map[string]string{
		"since 2021-05-04T10:11:12Z":         "2021-05-04T10:11:12Z",
		"2021-05-04T10:11:12-07:00":          "2021-05-04T10:11:12-07:00",
		"2021-05-04 10:11-11:00":             "2021-05-04T10:11:00Z",
		"2021-05-04 10:11 UTC+2":             "2021-05-04T10:11:00+02:00",
		"On Tuesday 4th of May 2021":         "2021-05-04T00:00:00Z",
		"Sept. 4, 2021 at 12:30 a.m. (PST)":  "2021-09-04T00:30:00-08:00",
		"May 4-5, 2021":                      "2021-05-04T00:00:00Z",
		"report_20210504.md":                 "2021-05-04T00:00:00Z",
		"04.05.2021 3pm":                     "2021-05-04T15:00:00Z",
		"5/24/2021":                          "2021-05-24T00:00:00Z",
		"2021-02-30, or rather 24/05/2021":   "2021-05-24T00:00:00Z",
		"04/05/2021":                         none,
		"version 1.2.3 may be out next year": none,
	} {
		assert.Equal(t, want, when.Find(text).Time(nil).Format(time.RFC3339), text)
	}
}

func TestCut(t *testing.T) {
	for _, tt := range []struct {
		line, rest string
		clock      time.Duration
	}{
		{"[09:30] the alert fires", "the alert fires", 570 * time.Minute},
		{"~9:30 PM UTC – a page", "a page", 1290 * time.Minute},
		{"09:30 - 10:00: all down", "all down", 570 * time.Minute},
		{"9:30 a node dies", "a node dies", 570 * time.Minute},
		{"At first 3 nodes die", "At first 3 nodes die", 0},
		{"25:61 is no time", "25:61 is no time", 0},
	} {
		stamp, rest := when.Cut(tt.line)
		assert.Equal(t, tt.rest, rest)
		assert.Equal(t, tt.clock, stamp.Clock, tt.line)
	}
}
