package history

import "strings"

func isPagerDuty(v value) bool {
	return isPagerDutyNote(v) || isPagerDutyLogEntry(v) ||
		v.has("incident_number") && v.has("id") && v.has("urgency", "service_id", "escalation_policy", "html_url", "created_on")
}

func isPagerDutyNote(v value) bool {
	return v.has("content") && v.has("user") && v.has("created_at") && !v.has("title")
}

func isPagerDutyLogEntry(v value) bool { return strings.HasSuffix(v.str("type"), "_log_entry") }

// readPagerDuty reads the REST API's incidents, notes and log entries, the analytics API and the CSV.
func readPagerDuty(e *entry) {
	switch {
	case isPagerDutyNote(e.value):
		e.supplement("")
		e.note(e.time("created_at"), e.str("user.summary"), e.str("content"))
		return
	case isPagerDutyLogEntry(e.value):
		e.supplement(e.str("incident.id"))
		if e.str("type") == "annotate_log_entry" {
			e.note(e.time("created_at"), e.str("agent.summary"), e.str("channel.content", "channel.summary"))
		}
		return
	}
	in := &e.Incident
	in.ID = e.str("id")
	in.Title = e.str("title", "description", "summary")
	if details := e.str("body.details", "description"); details != in.Title {
		in.Description = details
	}
	in.Service = e.str("service.summary", "service.name", "service_name", "service")
	in.Severity = e.str("priority.summary", "priority_name", "priority", "urgency")
	in.URL = e.str("html_url")
	in.OpenedAt = e.time("created_at", "created_on", "created")
	in.ResolvedAt = e.time("resolved_at", "resolved_on", "resolved")
	in.UpdatedAt = e.time("updated_at", "last_status_change_at")
	if in.ResolvedAt.IsZero() && e.str("status") == "resolved" {
		in.ResolvedAt = e.time("last_status_change_at")
	}
	e.status(e.str("status"))
	if e.str("resolve_reason.type") == "merge_resolve_reason" {
		e.Skipped = "merged into another incident"
	}
}
