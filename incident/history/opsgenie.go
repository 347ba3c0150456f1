package history

import (
	"strconv"
	"time"
)

func isOpsgenie(v value) bool { return v.has("tiny_id") && v.has("message") || isOpsgenieNote(v) }

func isOpsgenieNote(v value) bool { return v.has("note") && v.has("owner") && v.has("offset") }

// readOpsgenie reads the API's alerts, incidents and notes, and the CSV.
func readOpsgenie(e *entry) {
	if isOpsgenieNote(e.value) {
		e.supplement("")
		e.note(e.time("created_at"), e.str("owner"), e.str("note"))
		return
	}
	in := &e.Incident
	// The short id is the one that people know, but it is given out again in time.
	e.identify(prefixed("OG-", e.str("tiny_id")), e.str("alert_id", "id"))
	in.Title = e.str("message")
	in.Description = e.str("description")
	in.Severity = e.str("priority")
	e.readLabels(e.get("details"))
	e.readLabels(e.get("tags"))
	if service := e.str("details.service", "entity"); in.Service == "" {
		in.Service = service
	}
	in.OpenedAt = e.time("created_at", "created_at_date")
	in.UpdatedAt = e.time("updated_at", "updated_at_date")
	in.ResolvedAt = opsgenieCloseTime(e)
	e.status(e.str("status"))
}

// opsgenieCloseTime reads report.closeTime, which is in milliseconds. Its size
// tells a duration from a Unix time, as the documentation does not.
func opsgenieCloseTime(e *entry) time.Time {
	const tenYears = 10 * 365 * 24 * 60 * 60 * 1000
	millis, err := strconv.ParseInt(e.str("report.close_time"), 10, 64)
	switch {
	case err != nil || millis <= 0 || e.Incident.OpenedAt.IsZero():
		return time.Time{}
	case millis > tenYears:
		return e.time("report.close_time")
	}
	return e.Incident.OpenedAt.Add(time.Duration(millis) * time.Millisecond)
}
