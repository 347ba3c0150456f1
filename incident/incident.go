// Package incident holds the words that the rest of dejavu speaks: alerts,
// incidents, verdicts and facts, and how their texts are compared.
//
// Start with [Incident], whose JSON form is the one that `dejavu import` reads
// and `dejavu export` writes. [ActionKey] says when two wordings are one
// action, and [Profile] is what recall knows about a wording of an alert.
// Sub-packages read alerts, histories, prose and git, and redact secrets.
package incident

import (
	"slices"
	"time"
)

// Status says whether an incident is still being handled.
type Status string

// The statuses of an incident.
const (
	Open     Status = "open"
	Resolved Status = "resolved"
)

// Resolution says how an incident ended when no action is credited.
type Resolution string

// The ways in which an incident ends without a fix.
const (
	SelfHealed Resolution = "self-healed"
	FalseAlarm Resolution = "false-alarm"
	// Cleared means that all its alerts resolved. Nobody has said why.
	Cleared Resolution = "cleared"
)

// An Incident is one episode of trouble and what was done about it.
type Incident struct {
	// ID is what people see and type: the source's own id, or a short form of Key.
	ID string `json:"id,omitempty"`
	// Key identifies the incident in every bank. See [Incident.ImportKey].
	Key Key `json:"key,omitzero"`
	// Source names the tool that issued ID, such as "pagerduty". It is empty for native records.
	Source string `json:"source,omitempty"`

	OpenedAt   time.Time `json:"opened_at,omitzero"`
	ResolvedAt time.Time `json:"resolved_at,omitzero"`
	// UpdatedAt is when the source last changed the record; the newer of two imports wins.
	UpdatedAt  time.Time  `json:"updated_at,omitzero"`
	Status     Status     `json:"status,omitempty"`
	Resolution Resolution `json:"resolution,omitempty"`

	Title       string            `json:"title"`
	Description string            `json:"description,omitempty"`
	Service     string            `json:"service,omitempty"`
	Severity    string            `json:"severity,omitempty"`
	URL         string            `json:"url,omitempty"`
	Runbook     string            `json:"runbook,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	// Files are the paths that were involved, as opposed to changed beforehand.
	Files     []string `json:"files,omitempty"`
	RootCause string   `json:"root_cause,omitempty"`

	Changes []Change `json:"changes,omitempty"`
	// Actions holds every try, in order. An action counts once, by its last verdict.
	Actions  []Verdict  `json:"actions,omitempty"`
	Notes    []Note     `json:"notes,omitempty"`
	Proposed []Proposal `json:"proposed,omitempty"`
	Episodes []Episode  `json:"episodes,omitempty"`
	Links    []Link     `json:"links,omitempty"`

	// Unattended marks a look-up that nobody followed up, which is no precedent.
	Unattended bool `json:"unattended,omitempty"`
	// Offers is what investigations of this incident showed. Only the event log exports it.
	Offers []Offer `json:"-"`
}

// A Change is a commit or deploy that came before an alert.
type Change struct {
	Summary string    `json:"summary"`
	Files   []string  `json:"files,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Ref     string    `json:"ref,omitempty"`
	// Routine lists those of Files that change so often that a change to them tells nothing.
	Routine []string `json:"routine,omitempty"`
	// Culprit is set when a person named this change as the cause.
	Culprit bool `json:"culprit,omitempty"`
}

// A Note is a remark on an incident's timeline.
type Note struct {
	At   time.Time `json:"at,omitzero"`
	By   string    `json:"by,omitempty"`
	Text string    `json:"text"`
}

// Alert returns the incident without its outcome.
func (in Incident) Alert() Alert {
	return Alert{
		Title: in.Title, Description: in.Description, Service: in.Service, Severity: in.Severity,
		Labels: in.Labels, Status: Firing, StartedAt: in.OpenedAt,
		URL: in.URL, Runbook: in.Runbook, Files: in.Files, Changes: in.Changes,
	}
}

// Duration returns the time to resolve, or zero when it is not known.
func (in Incident) Duration() time.Duration {
	if in.OpenedAt.IsZero() || in.ResolvedAt.IsZero() {
		return 0
	}
	return max(0, in.ResolvedAt.Sub(in.OpenedAt))
}

// Outcomes returns the verdicts that count: each action's last, in the order of first tries.
func (in Incident) Outcomes() []Verdict { return NewActions(nil).Outcomes(in.Actions) }

// WantsVerdict reports whether nobody has yet said what ended the incident.
func (in Incident) WantsVerdict() bool {
	if in.Resolution == SelfHealed || in.Resolution == FalseAlarm {
		return false
	}
	return !slices.ContainsFunc(in.Actions, func(v Verdict) bool { return v.Worked })
}
