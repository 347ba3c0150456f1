package memory

import (
	"crypto/rand"
	"encoding/json"
	"strings"
	"time"

	"dejavu/incident"
)

// The types of event. Their names and payloads are kept for ever: a changed
// meaning takes a new type, and a type that this release does not know is kept and skipped.
const (
	opened   = "incident.opened"
	imported = "incident.imported"
	alerted  = "incident.alerted"
	offered  = "incident.offered"
	judged   = "incident.verdict"
	noted    = "incident.noted"
	resolved = "incident.resolved"
	reopened = "incident.reopened"
	edited   = "incident.edited"
	linked   = "incident.linked"
	proposed = "incident.proposed"
	reviewed = "incident.reviewed"

	factAdded      = "fact.added"
	factSuperseded = "fact.superseded"
	factMarked     = "fact.marked"
	factPinned     = "fact.pinned"
	factUsed       = "fact.used"

	findingProposed = "finding.proposed"
	findingReviewed = "finding.reviewed"

	actionsRuled = "actions.ruled"

	retracted = "log.retracted"
	erased    = "log.erased"
	forgotten = "log.forgotten"
)

// saltSize is the number of random bytes before a payload's JSON. They keep the
// hash of an erased payload from confirming a guess at its text.
const saltSize = 16

// A payload is what an event says. Each type uses a few of the fields.
type payload struct {
	// At is when the thing happened, which may be long before it was written down.
	At time.Time `json:"at"`
	// Command is the number of the first event of the command that wrote this one.
	Command uint64 `json:"command"`

	Alert      *incident.Alert      `json:"alert,omitempty"`
	Record     *incident.Incident   `json:"record,omitempty"`
	Episodes   []incident.Episode   `json:"episodes,omitempty"`
	Changes    []incident.Change    `json:"changes,omitempty"`
	Offers     []incident.Offer     `json:"offers,omitempty"`
	Verdict    *incident.Verdict    `json:"verdict,omitempty"`
	Text       string               `json:"text,omitempty"`
	Proposals  []incident.Proposal  `json:"proposals,omitempty"`
	Resolution incident.Resolution  `json:"resolution,omitempty"`
	Edit       *Edit                `json:"edit,omitempty"`
	Other      incident.Key         `json:"other,omitzero"`
	Relation   incident.Relation    `json:"relation,omitempty"`
	Decision   incident.Decision    `json:"decision,omitempty"`
	Fact       *NewFact             `json:"fact,omitempty"`
	Status     incident.FactStatus  `json:"status,omitempty"`
	Yes        bool                 `json:"yes,omitempty"`
	Finding    *incident.Finding    `json:"finding,omitempty"`
	Rule       *incident.ActionRule `json:"rule,omitempty"`
	Events     []Hash               `json:"events,omitempty"`
	Digests    []string             `json:"digests,omitempty"`
}

func (p payload) encode() ([]byte, error) {
	body, err := json.Marshal(p)
	salted := make([]byte, saltSize, saltSize+len(body))
	_, _ = rand.Read(salted) // documented never to fail
	return append(salted, body...), err
}

// An entry is an event in this bank's log, with its payload read.
type entry struct {
	Event
	position Position
	hash     Hash
	// says is nil when the payload is erased or is not one that this release can read.
	says *payload
}

func newEntry(event Event, position Position) *entry {
	e := &entry{Event: event, position: position, hash: event.Hash()}
	var says payload
	if len(event.Payload) > saltSize && json.Unmarshal(event.Payload[saltSize:], &says) == nil && says.suits(event.Type) {
		e.says = &says
	}
	return e
}

// suits reports whether the payload has what an event of the type cannot do without.
func (p payload) suits(eventType string) bool {
	switch eventType {
	case opened:
		return p.Alert != nil
	case imported:
		return p.Record != nil
	case judged:
		return p.Verdict != nil
	case edited:
		return p.Edit != nil
	case reviewed:
		return len(p.Digests) == 1
	case factAdded:
		return p.Fact != nil
	case findingProposed:
		return p.Finding != nil
	case actionsRuled:
		return p.Rule != nil
	}
	return true
}

// isBookkeeping reports whether an event is about other events. It holds no text and cannot be undone.
func (e Event) isBookkeeping() bool { return strings.HasPrefix(e.Type, "log.") }

// inEffect returns those of the entries that can be read and were not retracted.
func inEffect(entries []*entry) []*entry {
	var undone map[Hash]bool
	for _, e := range entries {
		if e.Type == retracted && e.says != nil {
			if undone == nil {
				undone = map[Hash]bool{}
			}
			for _, hash := range e.says.Events {
				undone[hash] = true
			}
		}
	}
	effective := make([]*entry, 0, len(entries))
	for _, e := range entries {
		if e.says != nil && !undone[e.hash] {
			effective = append(effective, e)
		}
	}
	return effective
}
