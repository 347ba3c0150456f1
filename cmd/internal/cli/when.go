package cli

import (
	"strconv"
	"strings"
	"time"

	"dejavu/cmd/internal/oncall"
)

// when reads a flag's time, which may not lie ahead. An empty text is the zero time.
func (a *app) when(flag, text string) (time.Time, error) {
	now := a.now()
	t, err := a.anyTime(flag, text)
	if err == nil && t.After(now.Add(time.Minute)) {
		err = oncall.Invalid("%s %q is in the future; it is now %s", flag, text, now.Format("2006-01-02 15:04 MST"))
	}
	return t, err
}

func (a *app) anyTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	t, ok := parseTime(text, a.now())
	if !ok || t.Unix() < 0 {
		return t, oncall.Invalid(`%s %q is not a time such as "40m ago", "03:15" or "2026-08-12 11:05"`, flag, text)
	}
	return t.UTC().Truncate(time.Second), nil
}

// until reads a flag's time as the end of a span, in which a day is meant whole.
func (a *app) until(flag, text string) (time.Time, error) {
	t, err := a.anyTime(flag, text)
	text = strings.ToLower(strings.TrimSpace(text))
	if _, notDate := time.Parse(time.DateOnly, text); err == nil && (notDate == nil || text == "today" || text == "yesterday") {
		t = t.In(a.now().Location()).AddDate(0, 0, 1).UTC()
	}
	return t, err
}

// parseTime reads a date, a time of day, or a while ago, in now's zone.
func parseTime(text string, now time.Time) (time.Time, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if inUTC, ok := strings.CutSuffix(text, " utc"); ok {
		text, now = inUTC, now.UTC()
	}
	stamp := strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, stamp, now.Location()); err == nil {
			return t, true
		}
	}
	if text == "now" {
		return now, true
	}
	if age, ok := parseAge(strings.TrimSuffix(text, "ago")); ok {
		return now.Add(-age), true
	}
	clock, yesterday := strings.CutPrefix(text, "yesterday")
	clock, today := strings.CutPrefix(clock, "today")
	if clock = strings.TrimSpace(clock); clock == "" && (yesterday || today) {
		clock = "0:00"
	}
	t, err := time.Parse("15:04", clock)
	t = time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), 0, 0, now.Location())
	if yesterday || !today && t.After(now) { // "23:50", typed after midnight
		t = t.AddDate(0, 0, -1)
	}
	return t, err == nil
}

// parseAge reads "40m", "1h30m", "2 days" or "1w".
func parseAge(text string) (time.Duration, bool) {
	const longest = 100 * 365 * 24 * time.Hour
	var age time.Duration
	text = strings.ReplaceAll(text, " ", "")
	for rest := text; rest != ""; {
		afterNumber := strings.TrimLeft(rest, "0123456789.")
		afterUnit := strings.TrimLeft(afterNumber, "abcdefghijklmnopqrstuvwxyz")
		number, err := strconv.ParseFloat(strings.TrimSuffix(rest, afterNumber), 64)
		length := number * float64(unitOf(strings.TrimSuffix(afterNumber, afterUnit)))
		if err != nil || length <= 0 || length > float64(longest-age) {
			return 0, false
		}
		age, rest = age+time.Duration(length), afterUnit
	}
	return age, text != ""
}

func unitOf(name string) time.Duration {
	switch name {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	case "w", "week", "weeks":
		return 7 * 24 * time.Hour
	}
	return 0
}
