package history

import "strings"

func isIncidentIO(v value) bool {
	return v.has("reference") && v.get("incident_status").kind == object ||
		isIncidentIOUpdate(v)
}

func isIncidentIOUpdate(v value) bool { return v.has("incident_id") && v.has("new_incident_status") }

// readIncidentIO reads the incidents and the updates of API v2.
func readIncidentIO(e *entry) {
	if isIncidentIOUpdate(e.value) {
		e.supplement(e.str("incident_id"))
		e.note(e.time("created_at"), e.str("updater.user.name"), e.str("message"))
		return
	}
	in := &e.Incident
	e.identify(e.str("reference"), e.str("id"))
	in.Title = e.str("name")
	in.Description = e.str("summary")
	in.Severity = e.str("severity.name")
	in.URL = e.str("permalink")
	in.OpenedAt = e.time("created_at")
	in.UpdatedAt = e.time("updated_at")
	for _, entry := range e.get("custom_field_entries").items {
		readCustomField(e, entry)
	}
	// Each organisation names its own timestamps; these are the stock names.
	stamps := value{kind: object}
	for _, stamp := range e.get("incident_timestamp_values").items {
		at := stamp.get("value.value")
		at.key = stamp.str("incident_timestamp.name")
		at.name = fold(at.key)
		stamps.items = append(stamps.items, at)
	}
	if start := stamps.get("impact_started", "impact_started_at"); !start.empty() {
		in.OpenedAt = e.timeOf(start)
	}
	in.ResolvedAt = e.timeOf(stamps.get("resolved_at", "resolved", "fixed_at", "fixed", "impact_ended", "closed_at", "closed"))
	category := e.str("incident_status.category")
	e.closed(category == "closed" || category == "learning" || category == "post-incident")
	switch mode := e.str("mode"); {
	case mode == "test" || mode == "tutorial":
		e.Skipped = "a test or tutorial incident"
	case category == "declined":
		e.Skipped = "declined"
	case category == "canceled":
		e.Skipped = "cancelled"
	case category == "merged":
		e.Skipped = "merged into another incident"
	}
}

func readCustomField(e *entry, entry value) {
	var chosen []string
	for _, v := range entry.get("values").items {
		if s := v.str("value_option.value", "value_catalog_entry.name", "value_text"); s != "" {
			chosen = append(chosen, s)
		}
	}
	if len(chosen) == 0 {
		return
	}
	switch name := fold(entry.str("custom_field.name")); {
	case strings.Contains(name, "service") || strings.Contains(name, "component"):
		e.services(chosen)
	case strings.Contains(name, "cause"):
		e.Incident.RootCause = strings.Join(chosen, ", ")
	default:
		e.label(strings.Join(split(strings.ToLower(entry.str("custom_field.name")), " "), "_"), strings.Join(chosen, ", "))
	}
}
