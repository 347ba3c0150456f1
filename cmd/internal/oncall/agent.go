package oncall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"

	"dejavu/incident"
	"dejavu/memory"
)

// AgentPrefix starts the name of an author that is a program.
const AgentPrefix = "agent:"

// Trust says how much of what an agent reports is believed.
type Trust int

// The degrees of trust.
const (
	// Reviewed lets an agent write only what changes no count. Its verdicts wait for a person.
	Reviewed Trust = iota
	// Trusted lets its verdicts and resolutions count at once.
	Trusted
	// ReadOnly lets it write nothing.
	ReadOnly
)

// An Agent is a program's conversation with a bank, which it reaches only
// through these methods. It is safe for concurrent use.
type Agent struct {
	desk  Desk
	trust Trust

	mu sync.Mutex
	// last is the latest answer, to which a follow-up refers.
	last *Answer
}

// Agent starts a conversation with a client, whose name is credited with all that it records.
func (d *Desk) Agent(client string, trust Trust) *Agent {
	const longest = 40
	name := []rune(strings.Join(strings.FieldsFunc(client, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '_'
	}), "-"))
	a := &Agent{desk: *d, trust: trust}
	a.desk.Author, a.desk.Seat = AgentPrefix+cmp.Or(string(name[:min(len(name), longest)]), "unnamed"), &Conversation{}
	return a
}

func (a *Agent) mayWrite() error {
	if a.trust == ReadOnly {
		return Invalid("this connection is read-only")
	}
	return nil
}

// Investigate is [Desk.Investigate], less what the agent is not trusted to record.
func (a *Agent) Investigate(ctx context.Context, inquiry Inquiry) ([]Answer, error) {
	inquiry.DryRun = inquiry.DryRun || a.trust == ReadOnly
	if a.trust == Reviewed && !inquiry.DryRun {
		a.withholdOutcomes(ctx, &inquiry)
	}
	answers, err := a.desk.Investigate(ctx, inquiry)
	if len(answers) > 0 {
		a.keepLast(answers[0])
	}
	if len(keysOf(answers)) == 0 {
		_ = a.desk.MakeCurrent() // the talk has moved on from the incident before; a conversation cannot fail
	}
	return answers, err
}

// withholdOutcomes takes from an inquiry all that would count: an alert's
// end, which says that it cleared by itself, notes, and changes to blame for
// an incident that is already a precedent.
func (a *Agent) withholdOutcomes(ctx context.Context, inquiry *Inquiry) {
	firing := slices.DeleteFunc(slices.Clone(inquiry.Alerts), func(alert incident.Alert) bool { return !fires(alert) })
	withheld := len(firing) < len(inquiry.Alerts) || len(inquiry.Notes) > 0
	if inquiry.Notes, inquiry.DryRun = nil, len(firing) == 0; !inquiry.DryRun {
		inquiry.Alerts = firing
	}
	if slices.ContainsFunc(firing, func(alert incident.Alert) bool { return len(alert.Changes) > 0 }) {
		// The caller meets and reports any fault of the bank.
		_ = a.desk.Store.View(ctx, func(r *memory.Reader) error {
			if a.joinsPrecedent(r, firing, inquiry.Service) {
				for i := range firing {
					firing[i].Changes, withheld = nil, true
				}
			}
			return nil
		})
	}
	if withheld {
		inquiry.Warnings = append(inquiry.Warnings, "an agent's resolved alerts, notes and changes to a known incident are not recorded")
	}
}

func (a *Agent) joinsPrecedent(r *memory.Reader, alerts []incident.Alert, service string) bool {
	alerts = slices.Clone(alerts)
	for i := range alerts {
		alerts[i].Service = cmp.Or(service, alerts[i].Service)
	}
	return slices.ContainsFunc(groupAlerts(r, alerts, a.desk.Now()), func(g group) bool {
		in, ok := a.desk.incidentOf(r, g)
		return ok && !in.Unattended
	})
}

// Verdict is [Desk.Verdict]. The report must name its action, and waits for review unless the agent is trusted.
func (a *Agent) Verdict(ctx context.Context, report Report) (Receipt, error) {
	if err := a.mayWrite(); err != nil {
		return Receipt{}, err
	}
	if named := strings.TrimSpace(report.Action) != ""; named == (report.Number != 0) {
		return Receipt{}, Invalid("say what was tried, with either its number from the advice or the action in words")
	}
	report.ForReview = a.trust != Trusted
	return a.desk.Verdict(ctx, report)
}

// Remember is [Desk.AddFact]. Only a person pins a fact.
func (a *Agent) Remember(ctx context.Context, s Statement) (incident.Fact, error) {
	if err := a.mayWrite(); err != nil {
		return incident.Fact{}, err
	}
	s.Pinned = false
	return a.desk.AddFact(ctx, s)
}

// Supersede is [Desk.SupersedeFact], for a fact that is neither a rule nor pinned.
func (a *Agent) Supersede(ctx context.Context, id, text string, force bool) (incident.Fact, error) {
	if err := a.mayChangeFact(ctx, id); err != nil {
		return incident.Fact{}, err
	}
	return a.desk.SupersedeFact(ctx, id, text, force)
}

// MarkFact is [Desk.MarkFact], for a fact that is neither a rule nor pinned.
func (a *Agent) MarkFact(ctx context.Context, id string, status incident.FactStatus) (incident.Fact, error) {
	if err := a.mayChangeFact(ctx, id); err != nil {
		return incident.Fact{}, err
	}
	return a.desk.MarkFact(ctx, id, status)
}

func (a *Agent) mayChangeFact(ctx context.Context, id string) error {
	if err := a.mayWrite(); err != nil {
		return err
	}
	return a.desk.Store.View(ctx, func(r *memory.Reader) error {
		switch fact, err := r.FindFact(id); {
		case err != nil:
			return err
		case fact.Type == incident.Rule:
			return Invalid("%s is a rule, which only a person can change; tell the user what is wrong with it", fact.ID)
		case fact.Pinned:
			return Invalid("%s is pinned, so only a person can change it; tell the user what is wrong with it", fact.ID)
		}
		return nil
	})
}

// Resolve is [Desk.Resolve], for a trusted agent.
func (a *Agent) Resolve(ctx context.Context, id string, ending Ending) (incident.Incident, error) {
	if err := a.maySettle("resolve"); err != nil {
		return incident.Incident{}, err
	}
	return a.desk.Resolve(ctx, Occasion{Incident: id}, ending)
}

// Reopen is [Desk.Reopen], for a trusted agent.
func (a *Agent) Reopen(ctx context.Context, id string) (incident.Incident, error) {
	if err := a.maySettle("reopen"); err != nil {
		return incident.Incident{}, err
	}
	return a.desk.Reopen(ctx, Occasion{Incident: id})
}

// maySettle guards an incident's status: even a bare resolution makes it a precedent, with a time to resolve.
func (a *Agent) maySettle(command string) error {
	if a.trust == Reviewed {
		return Invalid("an incident's status counts in later advice, and this server runs without --trust-verdicts; "+
			"report what was tried with verdict, or ask the user to run dejavu %s", command)
	}
	return a.mayWrite()
}

// A History is the past of either an incident or a fact.
type History struct {
	Incident *Timeline
	Fact     *FactHistory
}

// History returns the past of what an id names, or of the current incident when it is empty.
func (a *Agent) History(ctx context.Context, id string) (History, error) {
	timeline, err := a.desk.Show(ctx, id)
	if !errors.Is(err, memory.ErrNotFound) {
		return History{Incident: &timeline}, err
	}
	fact, err := a.desk.FactHistory(ctx, id)
	if errors.Is(err, memory.ErrNotFound) {
		err = Invalid("no incident or fact has the id %q; find its id with recall", id)
	}
	return History{Fact: &fact}, err
}
