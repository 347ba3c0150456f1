package history

import (
	"slices"

	"dejavu/incident"
)

func isStatuspage(v value) bool { return v.has("incident_updates") && v.has("name") }

// readStatuspage reads the public and the management API's incidents.
func readStatuspage(e *entry) {
	in := &e.Incident
	in.ID = e.str("id")
	in.Title = e.str("name")
	in.URL = e.str("shortlink")
	if impact := e.str("impact"); impact == "maintenance" {
		e.Skipped = "scheduled maintenance"
	} else if impact != "none" {
		in.Severity = impact
	}
	in.OpenedAt = e.time("started_at", "created_at")
	in.ResolvedAt = e.time("resolved_at")
	in.UpdatedAt = e.time("updated_at")
	e.status(e.str("status"))
	components := namesOf(e.get("components").items)
	for _, update := range slices.Backward(e.get("incident_updates").items) {
		e.note(e.timeOf(update.get("display_at", "created_at")), "", update.str("body"))
		if len(components) == 0 {
			components = namesOf(update.get("affected_components").items)
		}
	}
	e.services(components)
	// Names are often generic, so the first update stands in for the symptom.
	if sortNotes(in.Notes); len(in.Notes) > 0 {
		in.Description = in.Notes[0].Text
	}
	if body := e.str("postmortem_body"); !slices.ContainsFunc(in.Notes, func(n incident.Note) bool { return n.Text == body }) {
		e.note(e.time("postmortem_published_at"), "", body)
	}
}
