package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/oncall"
)

// paged is ten past three in the night, an hour east of Greenwich.
func paged() *app {
	now := time.Date(2026, 12, 20, 3, 10, 0, 0, time.FixedZone("CET", 3600))
	return &app{Env: Env{Now: func() time.Time { return now }}}
}

func TestWhen(t *testing.T) {
	for text, want := range map[string]string{
		"now":                       "2026-12-20 03:10",
		"40m ago":                   "2026-12-20 02:30",
		"1h30m":                     "2026-12-20 01:40",
		" 1.5 Hours AGO ":           "2026-12-20 01:40",
		"2 days ago":                "2026-12-18 03:10",
		"1w":                        "2026-12-13 03:10",
		"2:05":                      "2026-12-20 02:05",
		"23:50":                     "2026-12-19 23:50",
		"02:05 UTC":                 "2026-12-20 03:05",
		"today":                     "2026-12-20 00:00",
		"yesterday 01:00":           "2026-12-19 01:00",
		"2026-08-12":                "2026-08-12 00:00",
		"2026-08-12 11:05":          "2026-08-12 11:05",
		"2026-08-12 11:05 UTC":      "2026-08-12 12:05",
		"2026-08-12 11:05:09Z":      "2026-08-12 12:05",
		"2026-08-12T11:05:00-04:00": "2026-08-12 16:05",
	} {
		a := paged()
		got, err := a.when("--at", text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got.In(a.Now().Location()).Format("2006-01-02 15:04"), text)
	}
}

func TestWhenRefuses(t *testing.T) {
	for want, texts := range map[string][]string{
		"is not a time":    {"soon", "ago", "40", "-5m", "3 months", "25:00", "03/02/2026", "2026-02-30", "0001-01-01", "99999999999w", "5m5"},
		"is in the future": {"today 23:50", "2026-12-21"},
	} {
		for _, text := range texts {
			_, err := paged().when("--at", text)
			require.ErrorContains(t, err, want, text)
		}
	}
}

func TestUntilMeansADayWhole(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	require.NoError(t, err)
	a := &app{Env: Env{Now: func() time.Time { return time.Date(2026, 10, 26, 9, 0, 0, 0, oslo) }}}
	for _, text := range []string{"2026-10-25", "yesterday", "2026-10-26 00:00"} { // that day has 25 hours
		got, err := a.until("--until", text)
		require.NoError(t, err)
		assert.Equal(t, time.Date(2026, 10, 26, 0, 0, 0, 0, oslo).UTC(), got, text)
	}
}

func FuzzWhen(f *testing.F) {
	for _, text := range []string{"40m ago", "1h30m", "yesterday 23:50", "2026-08-12 11:05 UTC", "2026-08-12T11:05:00.5+02:00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a := paged()
		got, err := a.when("--at", text)
		if err != nil || text == "" {
			require.Equal(t, text != "", oncall.IsInputError(err))
			return
		}
		require.WithinRange(t, got, time.Unix(0, 0), a.Now().Add(time.Minute))
		again, err := a.when("--at", got.Format(time.RFC3339))
		require.NoError(t, err)
		require.Equal(t, got, again)
	})
}
