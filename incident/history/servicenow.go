package history

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"dejavu/incident/internal/textfile"
)

func isServiceNow(v value) bool {
	return v.has("number") && v.has("short_description") &&
		v.has("state", "incident_state", "sys_id", "opened_at", "opened", "sys_created_on", "close_notes")
}

// readServiceNow reads the Table API, with raw or displayed values or both,
// and a CSV headed by field names or by labels.
func readServiceNow(e *entry) {
	in := &e.Incident
	shown := func(names ...string) string { return displayed(e.value, names...) }
	in.ID = shown("number")
	in.Title = shown("short_description")
	in.Description = shown("description")
	in.Service = shown("business_service", "service", "cmdb_ci", "configuration_item")
	in.Severity = shown("priority")
	in.RootCause = shown("cause", "probable_cause")
	if category := shown("category"); category != "" {
		e.label("category", category)
	}
	in.OpenedAt = serviceNowTime(e, "opened_at", "opened", "sys_created_on", "created")
	in.ResolvedAt = serviceNowTime(e, "resolved_at", "resolved", "closed_at", "closed")
	in.UpdatedAt = serviceNowTime(e, "sys_updated_on", "updated")
	switch state := shown("state", "incident_state"); fold(state) {
	case "1", "2", "3":
		e.closed(false)
	case "6", "7":
		e.closed(true)
	case "8", "canceled", "cancelled":
		e.Skipped = "cancelled"
	default:
		e.status(state)
	}
	journals := []string{shown("work_notes"), shown("comments", "additional_comments")}
	if journals[0]+journals[1] == "" {
		journals = []string{shown("comments_and_work_notes")}
	}
	for _, journal := range journals {
		readJournal(e, journal)
	}
	e.resolution(shown("close_notes", "resolution_notes"))
}

// displayed returns the first of the fields as a person sees it. A reference that is only an id has no such text.
func displayed(v value, names ...string) string {
	for _, name := range names {
		if s := v.str(name+".display_value", name); s != "" {
			return s
		}
	}
	return ""
}

// serviceNowTime prefers a raw value, which is in UTC, to a displayed one, which is in the user's zone.
func serviceNowTime(e *entry, names ...string) time.Time {
	allRaw := !e.reader.sheet && atoi(e.str("state")) > 0
	for _, name := range names {
		v := e.get(name)
		raw := v.str("value")
		if allRaw && raw == "" {
			raw = v.text
		}
		if at, ok := textfile.ParseTime(raw); ok {
			return at
		}
		if s := displayed(e.value, name); s != "" {
			return e.timeOf(value{key: v.key, kind: text, text: s})
		}
	}
	return time.Time{}
}

var journalHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\d[^\n]{5,20}\d:\d\d(?::\d\d)?(?: [AP]M)?) - ([^\n]*?) \([^()\n]+\) *$`)
})

// readJournal splits a journal at its "<date> - <name> (Work notes)" lines.
func readJournal(e *entry, journal string) {
	journal = strings.ReplaceAll(journal, "\r\n", "\n")
	end := len(journal)
	headings := journalHeading().FindAllStringSubmatchIndex(journal, -1)
	for _, h := range slices.Backward(headings) { // the newest stands first
		e.note(journalTime(e, journal[h[2]:h[3]]), journal[h[4]:h[5]], journal[h[1]:end])
		end = h[0]
	}
	e.note(time.Time{}, "", journal[:end])
}

// journalTime reads a displayed time. Where the start is given both displayed
// and raw, the two show how far the display is from UTC.
func journalTime(e *entry, stamp string) time.Time {
	start := e.str("opened_at.display_value")
	if start == "" || e.str("opened_at.value") == "" {
		return e.timeOf(value{key: "a note's time", kind: text, text: stamp})
	}
	asUTC := func(s string) time.Time { return e.timeOf(value{key: "a note's time", kind: text, text: s + " UTC"}) }
	return e.Incident.OpenedAt.Add(asUTC(stamp).Sub(asUTC(start)))
}
