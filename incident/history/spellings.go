package history

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A writtenTime is a date and a time of day, taken apart.
type writtenTime struct {
	year, month, day int
	numeric          numericDate // instead of month and day, when their order is open
	clock            time.Duration
	zone             string
}

// A numericDate is the start of a date such as 03/02/2026.
type numericDate struct {
	first, second int
	separator     string
	shortYear     bool
}

const clockPattern = `(\d{1,2})(?:[:.h](\d\d)(?::(\d\d)([.,]\d{1,9})?)?)?\s*(?:([ap])\.?m\.?)?` +
	`\s*((?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|[a-z]{1,5})?(?: [a-z]{3,5}| \([a-z ]+\))?`

// The patterns match lower-case text. Those for dates leave the rest in their last group.
var spellings = sync.OnceValue(func() (p struct{ weekday, yearFirst, numeric, dayName, nameDay, unix, clock *regexp.Regexp }) {
	p.weekday = regexp.MustCompile(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
	p.yearFirst = regexp.MustCompile(`^(\d{4})(?:[-/. ]|年)(\d\d?|[a-z]{3,9})(?:[-/. ]|月)(\d\d?)日?(\D.*|)$`)
	p.numeric = regexp.MustCompile(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)([ ,t].*|)$`)
	p.dayName = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|\.)?(?: of)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)([ ,].*|)$`)
	p.nameDay = regexp.MustCompile(`^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)([ ,].*|)$`)
	p.unix = regexp.MustCompile(`^([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$`)
	p.clock = regexp.MustCompile(`^` + clockPattern + `$`)
	return p
})

// parseWritten reads the usual English and numeric spellings of a date.
func parseWritten(s string) (w writtenTime, ok bool) {
	const longest = 100
	if len(s) > longest {
		return w, false
	}
	p := spellings()
	s = p.weekday.ReplaceAllString(plainLower(s), "")
	s = p.unix.ReplaceAllString(s, "$1 $3 $2")
	var rest string
	if m := p.yearFirst.FindStringSubmatch(s); m != nil {
		w.year, w.month, w.day, rest = atoi(m[1]), monthOf(m[2]), atoi(m[3]), m[4]
	} else if m := p.numeric.FindStringSubmatch(s); m != nil {
		w.numeric = numericDate{first: atoi(m[1]), separator: m[2], second: atoi(m[3]), shortYear: len(m[4]) == 2}
		w.year, rest = yearOf(m[4]), m[5]
	} else if m := p.dayName.FindStringSubmatch(s); m != nil {
		w.day, w.month, w.year, rest = atoi(m[1]), monthOf(m[2]), yearOf(m[3]), m[4]
	} else if m := p.nameDay.FindStringSubmatch(s); m != nil {
		w.month, w.day, w.year, rest = monthOf(m[1]), atoi(m[2]), yearOf(m[3]), m[4]
	} else {
		return w, false
	}
	rest = strings.TrimPrefix(strings.TrimLeft(rest, " ,t_@"), "at ")
	if rest == "" {
		return w, true
	}
	w.clock, w.zone, ok = parseClock(rest)
	return w, ok
}

// plainLower lowers a text and makes each run of blanks, of whatever kind, one space.
func plainLower(s string) string { return strings.Join(strings.Fields(strings.ToLower(s)), " ") }

func parseClock(s string) (clock time.Duration, zone string, ok bool) {
	m := spellings().clock.FindStringSubmatch(s)
	if m == nil {
		return 0, "", false
	}
	hour, minute, second, half := atoi(m[1]), atoi(m[2]), atoi(m[3]), m[5]
	if m[2] == "" && half == "" || hour > 23 || minute > 59 || second > 59 || half == "a" && hour > 12 {
		return 0, "", false
	}
	switch {
	case half == "a" && hour == 12:
		hour = 0
	case half == "p" && hour < 12:
		hour += 12
	}
	clock = time.Duration((hour*60+minute)*60+second) * time.Second
	if m[4] != "" {
		clock += time.Duration(atoi((m[4][1:] + "00000000")[:9]))
	}
	return clock, m[6], true
}

// isClock reports whether a cell holds a time of day and no date.
func isClock(s string) bool {
	s = strings.TrimSpace(s)
	if len(s) < len("3pm") || strings.ContainsAny(s[:3], "-/") || strings.Trim(s[:3], "0123456789") == "" {
		return false
	}
	_, _, ok := parseClock(plainLower(s))
	return ok
}

// wallClock returns the time as if in UTC, or false when there is no such day.
func (w writtenTime) wallClock() (time.Time, bool) {
	date := time.Date(w.year, time.Month(w.month), w.day, 0, 0, 0, 0, time.UTC)
	return date.Add(w.clock), int(date.Month()) == w.month && date.Day() == w.day
}

// atoi reads digits that a pattern matched. No digits are zero.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func yearOf(digits string) int {
	switch year := atoi(digits); {
	case len(digits) > 2:
		return year
	case year < 70:
		return 2000 + year
	default:
		return 1900 + year
	}
}

func monthOf(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return atoi(word)
}

// zoneOffset returns the seconds east of UTC for an offset, or for an abbreviation with one meaning.
func zoneOffset(zone string) (int, bool) {
	const hour = 3600
	zone = strings.ToLower(zone)
	switch zone {
	case "z", "ut", "utc", "gmt", "wet":
		return 0, true
	case "cet", "west":
		return 1 * hour, true
	case "cest", "eet":
		return 2 * hour, true
	case "eest", "msk":
		return 3 * hour, true
	case "sgt", "hkt", "awst":
		return 8 * hour, true
	case "jst", "kst":
		return 9 * hour, true
	case "aest":
		return 10 * hour, true
	case "aedt":
		return 11 * hour, true
	case "nzst":
		return 12 * hour, true
	case "nzdt":
		return 13 * hour, true
	case "edt":
		return -4 * hour, true
	case "est", "cdt":
		return -5 * hour, true
	case "mdt":
		return -6 * hour, true
	case "mst", "pdt":
		return -7 * hour, true
	case "pst":
		return -8 * hour, true
	}
	offset := strings.TrimPrefix(strings.TrimPrefix(zone, "utc"), "gmt")
	if len(offset) == len("+1") || len(offset) == len("+5:30") && offset[2] == ':' {
		offset = offset[:1] + "0" + offset[1:]
	}
	for _, layout := range []string{"-07", "-0700", "-07:00"} {
		if at, err := time.Parse(layout, offset); err == nil {
			_, seconds := at.Zone()
			return seconds, true
		}
	}
	return 0, false
}

// isZone reports whether a word names a time zone, even one that needs --zone to be understood.
func isZone(word string) bool {
	switch strings.ToLower(word) {
	case "":
		return false
	case "bst", "cst", "ist", "ast", "et", "ct", "mt", "pt":
		return true
	}
	_, ok := zoneOffset(word)
	return ok
}
