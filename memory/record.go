package memory

import (
	"time"

	"dejavu/incident"
)

// Open starts an incident for an alert.
func (w *Writer) Open(key incident.Key, alert incident.Alert, episodes []incident.Episode) {
	w.record(opened, key, payload{Alert: &alert, Episodes: episodes})
}

// Join adds what a further look at an incident brought: alerts that began or ended, and changes.
func (w *Writer) Join(key incident.Key, episodes []incident.Episode, changes []incident.Change) {
	w.record(alerted, key, payload{Episodes: episodes, Changes: changes})
}

// Offer records what advice showed for the first time.
func (w *Writer) Offer(key incident.Key, offers []incident.Offer) {
	w.record(offered, key, payload{Offers: offers})
}

// Verdict records an action's outcome. Its time and author are the command's.
func (w *Writer) Verdict(key incident.Key, verdict incident.Verdict) {
	verdict.At, verdict.By = time.Time{}, ""
	w.record(judged, key, payload{Verdict: &verdict})
}

// Note adds a remark, with the proposals that were read from it.
func (w *Writer) Note(key incident.Key, text string, proposals []incident.Proposal) {
	w.record(noted, key, payload{Text: text, Proposals: proposals})
}

// Resolve closes an incident. The resolution, the cause and the culprits may all be empty.
func (w *Writer) Resolve(key incident.Key, how incident.Resolution, cause string, culprits []incident.Change) {
	w.record(resolved, key, payload{Resolution: how, Text: cause, Changes: culprits})
}

// Reopen opens a resolved incident again.
func (w *Writer) Reopen(key incident.Key) { w.record(reopened, key, payload{}) }

// An Edit corrects the fields of an incident that it sets.
type Edit struct {
	Title       *string    `json:"title,omitempty"`
	Description *string    `json:"description,omitempty"`
	Service     *string    `json:"service,omitempty"`
	Severity    *string    `json:"severity,omitempty"`
	RootCause   *string    `json:"root_cause,omitempty"`
	OpenedAt    *time.Time `json:"opened_at,omitempty"`
	ResolvedAt  *time.Time `json:"resolved_at,omitempty"`
	Files       *[]string  `json:"files,omitempty"`
	// Labels sets each label, or removes it when its value is empty.
	Labels map[string]string `json:"labels,omitempty"`
}

// Edit corrects an incident. No later import overrules it.
func (w *Writer) Edit(key incident.Key, edit Edit) { w.record(edited, key, payload{Edit: &edit}) }

// Link records how one incident relates to another.
func (w *Writer) Link(key, other incident.Key, relation incident.Relation) {
	w.record(linked, key, payload{Other: other, Relation: relation})
}

// Propose records verdicts that wait for a person's review.
func (w *Writer) Propose(key incident.Key, proposals ...incident.Proposal) {
	w.record(proposed, key, payload{Proposals: proposals})
}

// Review records the decision on a proposal. Accepting it does not record its verdict.
func (w *Writer) Review(key incident.Key, proposal incident.Proposal, decision incident.Decision) {
	w.record(reviewed, key, payload{Digests: []string{proposal.Digest()}, Decision: decision})
}

// actionsSubject is the subject of every rule about actions.
func actionsSubject() incident.Key { return incident.KeyOf("actions") }

// RuleOnAction overrules which action a wording is. An empty into makes it stand alone.
func (w *Writer) RuleOnAction(action, into string) {
	w.record(actionsRuled, actionsSubject(), payload{Rule: &incident.ActionRule{Action: action, Into: into}})
}
