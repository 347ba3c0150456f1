package history

import (
	"strings"
	"sync"
)

// A field is a part of an incident, with the names that files give it.
type field struct {
	name string
	// aliases are tried in order after name. One that ends in "?" could mean
	// anything in JSON, and counts in a table's header only.
	aliases string
	read    func(*entry, value)
	// many is set when every matching column is read, and not just the best.
	many bool
	// added is set for a column that teams add to a tracker's export.
	added bool
}

// fields lists the fields in the order in which they are read.
var fields = sync.OnceValue(func() []field {
	return []field{
		{name: "title", read: func(e *entry, v value) { e.Incident.Title = e.scalar(v) },
			aliases: "incident_title incident_name short_description headline subject? incident? summary incident_summary " +
				"name? issue? problem? alert? alert_name? message? what_happened? symptom? symptoms? description?"},
		{name: "key", read: (*entry).readKey},
		{name: "id", read: (*entry).readID,
			aliases: "incident_id incident_number incident_no ticket_id ticket_number issue_id issue_key reference? number?"},
		{name: "ticket", read: (*entry).readTicket, aliases: "incident? issue? ref?"},
		{name: "source", read: (*entry).readSource},
		{name: "date", read: func(e *entry, v value) { e.cells.day = v }, aliases: "incident_date start_date day?"},
		{name: "opened_at", read: func(e *entry, v value) { e.cells.start = v },
			aliases: "opened opened_on date_opened open_date started_at starts_at started start start_time occurred_at occurred " +
				"detected_at created_at created_on created date_created timestamp datetime reported_at when? time?"},
		{name: "resolved_at", read: func(e *entry, v value) { e.cells.end = v },
			aliases: "resolved_on date_resolved resolved_date resolution_date resolved_time ended_at ended end end_time end_date " +
				"closed_at closed_on date_closed resolved closed"},
		{name: "updated_at", read: func(e *entry, v value) { e.Incident.UpdatedAt = e.timeOf(v) },
			aliases: "updated updated_on last_updated modified last_modified"},
		{name: "status", read: (*entry).readStatus, aliases: "state"},
		{name: "description", read: (*entry).readDescription, many: true,
			aliases: "signal summary details symptom symptoms what_happened problem? error? error_message? impact?"},
		{name: "service", read: (*entry).readService,
			aliases: "service_name affected_service services affected_services component components system application app"},
		{name: "severity", read: func(e *entry, v value) { e.Incident.Severity = e.scalar(v) }, aliases: "sev priority urgency level?"},
		{name: "url", read: func(e *entry, v value) { e.Incident.URL = e.scalar(v) }, aliases: "link permalink postmortem_link postmortem_url"},
		{name: "runbook", read: func(e *entry, v value) { e.Incident.Runbook = e.scalar(v) }, aliases: "runbook_url runbook_link"},
		{name: "type", read: (*entry).readLabel, many: true,
			aliases: "asn alertname environment env? category? team? region? cluster? namespace? host?"},
		{name: "labels", read: (*entry).readLabels, many: true, aliases: "tags"},
		{name: "files", read: func(e *entry, v value) { e.Incident.Files = e.paths(v) }},
		{name: "root_cause", read: (*entry).readRootCause, added: true, aliases: "cause rca why? reason?"},
		{name: "changes", read: (*entry).readChanges, many: true, aliases: "prior_change"},
		{name: "actions", read: (*entry).readActions, aliases: "action action_taken actions_taken what_we_tried what_we_did tried? steps_taken?"},
		{name: "worked", read: func(e *entry, v value) { e.cells.worked = v }, aliases: "did_it_work did_it_help helped success successful"},
		{name: "outcome", read: func(e *entry, v value) { e.cells.outcome = v }, aliases: "result?"},
		{name: "command", read: func(e *entry, v value) { e.cells.command = e.scalar(v) }, aliases: "commands cmd"},
		{name: "what_didnt", read: func(e *entry, v value) { e.cells.failures = append(e.cells.failures, v) }, many: true, added: true,
			aliases: "what_did_not what_didnt_work what_did_not_work what_didnt_help what_did_not_help didnt_work did_not_work " +
				"didnt_help did_not_help what_failed failed_actions failed_fixes failed_attempts tried_but_failed failed?"},
		{name: "what_worked", read: func(e *entry, v value) { e.cells.fixes = append(e.cells.fixes, v) }, many: true, added: true,
			aliases: "what_fixed_it what_helped fix_that_worked working_fix"},
		{name: "resolution", read: (*entry).readResolution, many: true,
			aliases: "fix solution remediation mitigation workaround resolution_notes close_notes how_resolved how_we_fixed_it how_it_was_fixed"},
		{name: "notes", read: (*entry).readNotes, many: true, aliases: "note comments comment timeline updates work_notes remarks"},
		{name: "proposed", read: (*entry).readProposed},
		{name: "episodes", read: (*entry).readEpisodes},
		{name: "links", read: (*entry).readLinks},
		{name: "unattended", read: func(e *entry, v value) { e.Incident.Unattended = e.truth(v) }},
	}
})

// names returns what the field may be called, best first.
func (f *field) names(inTable bool) []string {
	names := []string{f.name}
	for alias := range strings.FieldsSeq(f.aliases) {
		if name, tableOnly := strings.CutSuffix(alias, "?"); inTable || !tableOnly {
			names = append(names, name)
		}
	}
	return names
}
