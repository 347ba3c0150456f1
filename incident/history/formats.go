package history

// A tracker reads one tool's exports: its API's JSON, its CSV and its notes.
type tracker struct {
	name      string
	recognise func(value) bool
	read      func(*entry)
}

// trackers lists the tools whose exports are understood. The first to
// recognise a record reads it, and what none recognises is native.
func trackers() []tracker {
	return []tracker{
		{"pagerduty", isPagerDuty, readPagerDuty},
		{"opsgenie", isOpsgenie, readOpsgenie},
		{"jira", isJira, readJira},
		{"servicenow", isServiceNow, readServiceNow},
		{"incident.io", isIncidentIO, readIncidentIO},
		{"statuspage", isStatuspage, readStatuspage},
		{"github", isGitHub, readGitHub},
		{"gitlab", isGitLab, readGitLab},
	}
}

// The readers that belong to no tracker, as [Record.Format] names them.
const (
	formatNative     = "native"
	formatSheet      = "sheet"
	formatPostmortem = "postmortem"
)

// Formats lists what [Options.Format] accepts: first the syntaxes, then the tools.
func Formats() []string {
	names := []string{"json", "jsonl", "yaml", "csv", "tsv", "markdown", formatNative}
	for _, t := range trackers() {
		names = append(names, t.name)
	}
	return names
}
