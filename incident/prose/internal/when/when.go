// Package when finds dates and times of day in running text.
package when

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Stamp is as much of a moment as a text gives. Parts that it omits are zero.
type Stamp struct {
	Year     int
	Month    time.Month
	Day      int
	Clock    time.Duration // since midnight
	HasClock bool
	Zone     *time.Location
}

// HasDay reports whether the stamp names a day, with or without its year.
func (s Stamp) HasDay() bool { return s.Day != 0 }

// HasDate reports whether the stamp names a day and its year.
func (s Stamp) HasDate() bool { return s.Day != 0 && s.Year != 0 }

// Date returns midnight UTC of the stamp's day, for comparing days.
func (s Stamp) Date() time.Time { return time.Date(s.Year, s.Month, s.Day, 0, 0, 0, 0, time.UTC) }

// Time returns the moment, or zero without a date. A clock that names no zone
// is read in zone. A day without a clock starts at midnight UTC.
func (s Stamp) Time(zone *time.Location) time.Time {
	switch {
	case !s.HasDate():
		return time.Time{}
	case !s.HasClock:
		return s.Date()
	}
	return time.Date(s.Year, s.Month, s.Day, 0, 0, 0, 0, cmp.Or(s.Zone, zone, time.UTC)).Add(s.Clock)
}

const (
	month    = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	day      = `(?P<day>\d\d?)(?:st|nd|rd|th)?\b`
	fullYear = `(?P<year>(?:19|20)\d\d)`
	anyDate  = fullYear + `[-/._](?P<month>\d\d?)[-/._](?P<day>\d\d?)(?:T|_|\b)` +
		`|` + fullYear + `(?P<month>[01]\d)(?P<day>[0-3]\d)(?:T|_|\b)` +
		`|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)[-/.]` + fullYear + `\b` +
		`|` + day + `(?:\.? | of |-)` + month + `(?:(?:,? |-)` + fullYear + `\b)?` +
		`|` + month + ` (?:the )?` + day + `(?:(?: ?[-–] ?\d\d?)?,? ` + fullYear + `\b)?`
	anyClock = `(?:(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?(?: ?(?P<half>[ap])(?:\.m\.|m\b)|(?P<half>[ap])\b)?` +
		`|(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))? ?(?P<half>[ap])(?:\.m\.|m\b))(?P<offset>Z\b)?`
	filler = `(?:[\s,~≈(\[{@]|(?:at|on|around|about|approx(?:imately|\.)?|between|from|by|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b)*`
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) })
}

var (
	dateWithin   = lazy(`(?:\b|_)(?:` + anyDate + `)`)
	leadingDate  = lazy(`^` + filler + `(?:` + anyDate + `)`)
	leadingClock = lazy(`^(?:[-–] )?` + filler + anyClock)
	rangeEnd     = lazy(`^ ?(?:[-–—]|to|and) ?~?` + anyClock)
	leadingZone  = lazy(`^(?: ?\(?(?P<name>[a-z]{2,4})\b\)?)?(?P<offset>[-+]\d\d?(?::?\d\d)?\b)?`)
)

// match holds the named parts of a regexp's match.
type match struct {
	names, parts []string
}

func find(re *regexp.Regexp, text string) (match, bool) {
	parts := re.FindStringSubmatch(text)
	return match{re.SubexpNames(), parts}, parts != nil
}

func (m match) text(name string) string {
	for i, part := range m.parts {
		if part != "" && m.names[i] == name {
			return strings.ToLower(part)
		}
	}
	return ""
}

func (m match) number(name string) int {
	n, _ := strconv.Atoi(m.text(name)) // an absent part is zero
	return n
}

// date is zero for a day that does not exist, and for one such as 03/04/2021 that could be either of two.
func (m match) date() Stamp {
	s := Stamp{Year: m.number("year"), Month: time.Month(m.number("month")), Day: m.number("day")}
	if name := m.text("month"); s.Month == 0 && len(name) >= 3 {
		s.Month = time.Month(strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1)
	}
	switch first, second := m.number("first"), m.number("second"); {
	case first == 0:
	case second > 12:
		s.Month, s.Day = time.Month(first), second
	case first > 12 || first == second || m.text("mark") == ".":
		s.Month, s.Day = time.Month(second), first
	}
	if date := s.Date(); date.Month() != s.Month || date.Day() != s.Day {
		return Stamp{}
	}
	return s
}

// Find returns the first date in the opening few thousand bytes of text, with the time of day that directly follows it.
func Find(text string) Stamp {
	text = text[:min(len(text), 4096)]
	for {
		span := dateWithin().FindStringIndex(text)
		if span == nil {
			return Stamp{}
		}
		if s, _ := Cut(strings.TrimPrefix(text[span[0]:], "_")); s.HasDay() {
			return s
		}
		text = text[span[1]:]
	}
}

// Without returns text without the dates in it that name a year.
func Without(text string) string {
	return dateWithin().ReplaceAllStringFunc(text, func(date string) string {
		if m, _ := find(dateWithin(), date); m.text("year") == "" {
			return date
		}
		return " "
	})
}

// Cut reads the date and time that open a line, in either order, and returns
// the rest. Of a range, the start counts.
func Cut(line string) (Stamp, string) {
	const reach = 128 // the longest stamp, with room to spare
	var s Stamp
	head := line[:min(len(line), reach)]
	if !strings.ContainsAny(head, "0123456789") {
		return s, line
	}
	rest := s.cutClock(s.cutDate(head))
	if !s.HasDay() && s.HasClock {
		rest = s.cutDate(rest)
	}
	if len(rest) == len(head) {
		return s, line
	}
	return s, strings.TrimLeft(line[len(head)-len(rest):], " :,-–—~)]}|>")
}

func (s *Stamp) cutDate(text string) string {
	m, ok := find(leadingDate(), text)
	if !ok {
		return text
	}
	date := m.date()
	s.Year, s.Month, s.Day = date.Year, date.Month, date.Day
	return text[len(m.parts[0]):]
}

func (s *Stamp) cutClock(text string) string {
	m, ok := find(leadingClock(), text)
	hour, minute, second := m.number("hour"), m.number("minute"), m.number("second")
	if !ok || hour > 23 || minute > 59 || second > 59 {
		return text
	}
	switch half := m.text("half"); {
	case half == "p" && hour < 12:
		hour += 12
	case half == "a" && hour == 12:
		hour = 0
	}
	s.Clock, s.HasClock = time.Duration(hour*3600+minute*60+second)*time.Second, true
	text = text[len(m.parts[0]):]
	if m.text("offset") != "" {
		s.Zone = time.UTC
		return text
	}
	// Only after seconds is "-07:00" an offset rather than the end of a range.
	if m.text("second") == "" || !strings.HasPrefix(text, "-") {
		text = text[len(rangeEnd().FindString(text)):]
	}
	return s.cutZone(text)
}

func (s *Stamp) cutZone(text string) string {
	m, _ := find(leadingZone(), text)
	name, offset := m.text("name"), m.text("offset")
	if s.Zone = named(strings.ToUpper(name)); name != "" && s.Zone == nil {
		return text
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if len(offset) == 2 {
			offset = offset[:1] + "0" + offset[1:]
		}
		if t, err := time.Parse(layout, offset); err == nil {
			if _, seconds := t.Zone(); max(seconds, -seconds) <= 14*3600 {
				s.Zone = time.FixedZone("", seconds)
			}
		}
	}
	return text[len(m.parts[0]):]
}

// Zone returns the first time zone that text names, or nil.
func Zone(text string) *time.Location {
	for word := range strings.FieldsSeq(text) {
		var s Stamp
		if word = strings.TrimLeft(word, "(["); word != "" && 'A' <= word[0] && word[0] <= 'Z' {
			s.cutZone(word)
		}
		if s.Zone != nil {
			return s.Zone
		}
	}
	return nil
}

// named knows the abbreviations that have one usual meaning.
func named(name string) *time.Location {
	var hours int
	switch name {
	case "UTC", "GMT":
		return time.UTC
	case "BST", "CET":
		hours = 1
	case "CEST", "EET":
		hours = 2
	case "EEST", "MSK":
		hours = 3
	case "SGT", "HKT":
		hours = 8
	case "JST", "KST":
		hours = 9
	case "AEST":
		hours = 10
	case "AEDT":
		hours = 11
	case "EDT":
		hours = -4
	case "EST", "CDT":
		hours = -5
	case "CST", "MDT":
		hours = -6
	case "MST", "PDT":
		hours = -7
	case "PST":
		hours = -8
	default:
		return nil
	}
	return time.FixedZone(name, hours*3600)
}
