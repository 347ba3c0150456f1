package analyzer_test

import (
	"fmt"
	"strings"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/replay"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// A team has one incident a day, numbered from T-1.
type team struct {
	replay.Window
	count int
}

// had adds an incident with verdicts written as "+worked", "-failed", "!worse" or "~mitigated".
func (m *team) had(alert incident.Alert, verdicts ...string) incident.Incident {
	m.count++
	in := incident.Incident{
		ID: fmt.Sprint("T-", m.count), OpenedAt: epoch.AddDate(0, 0, m.count), Status: incident.Resolved, Actions: tries(verdicts...),
		Title: alert.Title, Description: alert.Description, Service: alert.Service, Labels: alert.Labels, Changes: alert.Changes,
	}
	in.Key = in.ImportKey()
	m.Put(in)
	return in
}

func tries(verdicts ...string) []incident.Verdict {
	outcomes := map[byte]incident.Outcome{'+': incident.Worked, '-': incident.Failed, '!': incident.Worse, '~': incident.Mitigated}
	var all []incident.Verdict
	for _, verdict := range verdicts {
		all = append(all, incident.NewVerdict(verdict[1:], outcomes[verdict[0]]))
	}
	return all
}

// ask asks on the day after the last incident, with today's verdicts so far.
func (m *team) ask(alert incident.Alert, verdicts ...string) analyzer.Advice {
	return analyzer.Advise(m, analyzer.Question{Alert: alert, Now: epoch.AddDate(0, 0, m.count+1), Tried: tries(verdicts...), Explain: true})
}

func typed(title string) incident.Alert { return incident.Alert{Title: title} }

func paged(name, service, description string) incident.Alert {
	return incident.Alert{Title: name, Service: service, Description: description, Labels: map[string]string{incident.NameLabel: name}}
}

// record spells suggestions as "Restart 1/2; Roll back 0/3".
func record(suggestions []analyzer.Suggestion) string {
	var parts []string
	for _, s := range suggestions {
		parts = append(parts, fmt.Sprintf("%s %d/%d", s.Action, s.Worked, s.Tried))
	}
	return strings.Join(parts, "; ")
}

func ids(matches []analyzer.Match) []string {
	var list []string
	for _, m := range matches {
		list = append(list, m.ID)
	}
	return list
}
