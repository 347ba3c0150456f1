package prose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/incident/prose/internal/english"
	"dejavu/incident/prose/internal/markdown"
	"dejavu/incident/prose/internal/when"
)

// An entry is one line of a timeline.
type entry struct {
	stamp when.Stamp
	text  string
}

// entries returns the timeline. Without a section of that name, it is the lines that open with a time of day.
func (d document) entries() []entry {
	named := slices.ContainsFunc(d.parts, func(p part) bool { return p.topic == timeline })
	var entries []entry
	var current when.Stamp
	for _, p := range d.parts {
		if named && p.topic != timeline || p.topic == followUp {
			continue
		}
		stamp, text := cutStamp(p.Block)
		if p.Kind == markdown.Heading && !stamp.HasClock && !stamp.HasDay() {
			stamp, text = when.Find(p.Text), ""
		}
		if !named && !stamp.HasClock && p.Kind != markdown.Heading || p.Header && !stamp.HasClock {
			continue
		}
		current = advance(current, stamp)
		if text != "" && !isAboutZone(text) && (named || stamp.HasClock) {
			entries = append(entries, entry{current, text})
		}
	}
	return entries
}

func cutStamp(block markdown.Block) (when.Stamp, string) {
	if block.Kind != markdown.Row {
		return when.Cut(block.Text)
	}
	var times, rest []string
	for i, cell := range block.Cells {
		stamp, after := when.Cut(cell)
		switch {
		case (stamp.HasClock || stamp.HasDay()) && len(after) < len(cell)/2+2:
			times = append(times, cell)
		case cell == "" || i == 0 && len(block.Cells) > 1 && strings.ContainsAny(cell, "0123456789?") && strings.Count(cell, " ") < 3:
		default:
			rest = append(rest, cell)
		}
	}
	stamp, _ := when.Cut(strings.Join(times, " "))
	return stamp, strings.Join(rest, " - ")
}

func isAboutZone(text string) bool {
	return len(text) < 80 && containsAny(strings.ToLower(text), "all times", "times are", "times in", "timezone", "time zone")
}

// advance moves a timeline's clock on to a stamp, which keeps what it leaves out.
func advance(current, next when.Stamp) when.Stamp {
	next.Zone = cmp.Or(next.Zone, current.Zone)
	switch {
	case next.HasDay():
		next.Year = cmp.Or(next.Year, current.Year)
	case next.HasClock:
		next.Year, next.Month, next.Day = current.Year, current.Month, current.Day
	default:
		return current
	}
	return next
}

// zone returns the time zone that the document declares for its timeline, or nil.
func (d document) zone() *time.Location {
	for _, p := range d.parts {
		if isAboutZone(p.Text) || p.topic == timeline && (p.Kind == markdown.Heading || p.Header) {
			if zone := when.Zone(p.Text); zone != nil {
				return zone
			}
		}
	}
	return nil
}

// notes dates the entries, taking what they leave out from the incident's day.
func notes(entries []entry, day when.Stamp, zone *time.Location) []incident.Note {
	var notes []incident.Note
	var previous when.Stamp
	midnights := 0
	for _, e := range entries {
		// A clock that falls back by half a day with no new date has passed midnight.
		switch {
		case e.stamp.Date() != previous.Date():
			midnights = 0
		case e.stamp.HasClock && previous.Clock-e.stamp.Clock > 12*time.Hour:
			midnights++
		}
		previous = e.stamp
		at := complete(e.stamp, day).Time(zone)
		if !at.IsZero() {
			at = at.AddDate(0, 0, midnights)
		}
		notes = append(notes, incident.Note{At: at, Text: e.text})
	}
	return notes
}

// complete fills in a stamp's day, or the year that puts it nearest to day.
func complete(s, day when.Stamp) when.Stamp {
	const halfYear = 183 * 24 * time.Hour
	switch {
	case !s.HasDay():
		s.Year, s.Month, s.Day = day.Year, day.Month, day.Day
	case s.Year == 0 && day.HasDate():
		s.Year = day.Year
		if gap := s.Date().Sub(day.Date()); gap.Abs() > halfYear {
			s.Year -= int(gap / gap.Abs())
		}
	}
	return s
}

// landmarks returns the index of the first entry that speaks of trouble and of the last that tells of recovery, or -1.
func landmarks(entries []entry) (onset, recovery int) {
	onset, recovery = -1, -1
	for i, e := range entries {
		for text := range english.Sentences(e.text) {
			sentence := english.Read(text, "")
			if onset < 0 && sentence.Trouble {
				onset = i
			}
			if n := len(sentence.Signs); n > 0 && sentence.Signs[n-1].News.Good() && e.stamp.HasClock {
				recovery = i
			}
		}
	}
	return onset, recovery
}
