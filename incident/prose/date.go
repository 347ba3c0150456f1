package prose

import (
	"path"
	"time"

	"dejavu/incident"
	"dejavu/incident/prose/internal/when"
)

// writeUpDelay is how long after an incident its postmortem may be dated.
const writeUpDelay = 45 * 24 * time.Hour

// day returns the day on which the incident began, with the time where that is stated too.
// onset is when the timeline first speaks of trouble.
func (d document) day(onset when.Stamp) when.Stamp {
	start := when.Find(d.field("incident date", "date of incident", "incident start", "start", "start time", "start date", "started", "started at", "opened at", "occurred", "outage start"))
	if start.HasDate() {
		return start
	}
	told := when.Find(d.text(summary, untitled))
	dated := firstDate(when.Find(d.field("date", "when")), when.Find(d.heading), when.Find(path.Base(d.path)), when.Find(d.path),
		when.Find(d.field("created", "published", "publish date")))
	if !dated.HasDate() {
		if told.HasDay() && !told.HasDate() && onset.HasDate() {
			told = complete(told, onset)
		}
		if told.HasDate() && (!onset.HasDate() || told.Date().Sub(onset.Date()).Abs() < writeUpDelay) {
			return told
		}
		return firstDate(onset, told, when.Find(d.text(impact, cause, timeline, fix)))
	}
	// A document's date is often the day of writing. It yields to an
	// earlier day with which the summary opens, unless the timeline says otherwise.
	told = complete(when.Find(firstSentences(d.text(summary, untitled), 160)), dated)
	agreed := !onset.HasDay() || told.Date().Equal(complete(onset, dated).Date())
	if delay := dated.Date().Sub(told.Date()); agreed && delay > 0 && delay < writeUpDelay {
		return told
	}
	return dated
}

func firstDate(stamps ...when.Stamp) when.Stamp {
	for _, stamp := range stamps {
		if stamp.HasDate() {
			return stamp
		}
	}
	return when.Stamp{}
}

// schedule sets the incident's start, end and notes.
func (d document) schedule(in *incident.Incident, entries []entry) {
	onset, recovery := landmarks(entries)
	onset = max(onset, 0)
	var began when.Stamp
	if len(entries) > 0 {
		began = entries[onset].stamp
	}
	day, zone := d.day(began), d.zone()
	in.OpenedAt, in.Notes = day.Time(zone), notes(entries, day, zone)
	for i := onset; i < len(entries) && !day.HasClock; i++ {
		if at := in.Notes[i].At; entries[i].stamp.HasClock && at.Format(time.DateOnly) == in.OpenedAt.Format(time.DateOnly) {
			in.OpenedAt, day.HasClock = at, true
		}
	}

	end, _ := when.Cut(d.field("end", "end time", "ended", "ended at", "incident end", "outage end", "resolved", "resolved at", "resolved when"))
	var resolved time.Time
	switch {
	case end.HasClock:
		resolved = complete(end, day).Time(zone)
	case recovery >= 0:
		resolved = in.Notes[recovery].At
	}
	// Without the time of its start, an end would give the incident a false duration.
	if day.HasClock && resolved.After(in.OpenedAt) {
		in.ResolvedAt = resolved
	}
}
