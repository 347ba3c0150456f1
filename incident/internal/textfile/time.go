package textfile

import (
	"strconv"
	"strings"
	"time"
)

// ParseTime reads the spellings of a time that mean one thing everywhere:
// RFC 3339 and its looser relatives, RFC 1123, a date alone, and epochs in
// seconds, milliseconds, microseconds or nanoseconds. A time without a zone is
// in UTC, as is the result. It reports false for anything else, and for the
// zero epoch and the year 1, by which senders mean "none".
func ParseTime(s string) (time.Time, bool) {
	s = strings.TrimSpace(s)
	t, ok := parseEpoch(s)
	if !ok {
		t, ok = parseCalendar(s)
	}
	if t = t.UTC(); !ok || t.Unix() == 0 || t.Year() <= 1 || t.Year() > 9999 {
		return time.Time{}, false
	}
	return t, true
}

func parseCalendar(s string) (time.Time, bool) {
	const dateLength = len(time.DateOnly)
	if len(s) < dateLength || s[4] != s[7] || s[4] != '-' && s[4] != '/' {
		return parseAny(s, "20060102", "20060102T150405Z0700", "20060102T150405", "20060102150405",
			time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT", "Mon, 02 Jan 2006 15:04:05 UTC")
	}
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t, true
	}
	date := strings.ReplaceAll(s[:dateLength], "/", "-")
	if len(s) == dateLength {
		return parseAny(date, time.DateOnly)
	}
	clock, zone := splitZone(strings.TrimLeft(strings.ToUpper(s[dateLength:]), "T "))
	return parseAny(date+"T"+clock+zone,
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700")
}

// splitZone parts "10:00:00 +0100 CET" into its clock and its offset. A zone's
// name alone is ambiguous, UTC aside, and is left to fail.
func splitZone(s string) (clock, zone string) {
	zone = strings.TrimLeft(s, "0123456789:.,")
	clock, zone = s[:len(s)-len(zone)], strings.TrimSpace(zone)
	zone = strings.TrimPrefix(strings.TrimPrefix(zone, "UTC"), "GMT")
	if zone == "" {
		return clock, "Z"
	}
	zone, _, _ = strings.Cut(zone, " ")
	return clock, zone
}

func parseAny(s string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, s); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// parseEpoch tells the unit from the number of digits, which is safe from 1973
// to 2286. Shorter numbers are ids, years or a spreadsheet's day counts.
func parseEpoch(s string) (time.Time, bool) {
	whole, fraction, _ := strings.Cut(s, ".")
	if strings.Trim(whole, "0123456789") != "" || strings.Trim(fraction, "0123456789") != "" {
		return time.Time{}, false
	}
	var subsecond int
	switch len(whole) {
	case 9, 10:
	case 12, 13:
		subsecond = 3
	case 15, 16:
		subsecond = 6
	case 18, 19:
		subsecond = 9
	default:
		return time.Time{}, false
	}
	point := len(whole) - subsecond
	seconds, err := strconv.ParseInt(whole[:point], 10, 64)
	if err != nil {
		return time.Time{}, false
	}
	nanoseconds, err := strconv.ParseInt((whole[point:] + fraction + "000000000")[:9], 10, 64)
	return time.Unix(seconds, nanoseconds), err == nil
}
