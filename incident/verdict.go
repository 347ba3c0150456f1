package incident

import (
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// Outcome is how an action went, in the words that people use for it.
type Outcome string

// The outcomes. Mitigated counts as worked and Worse as failed.
const (
	Worked    Outcome = "worked"
	Mitigated Outcome = "mitigated"
	Failed    Outcome = "failed"
	Worse     Outcome = "worse"
)

// A Verdict is an action's outcome in one incident.
type Verdict struct {
	Action    string `json:"action"`
	Worked    bool   `json:"worked"`
	Mitigated bool   `json:"mitigated,omitempty"`
	Worse     bool   `json:"worse,omitempty"`
	Note      string `json:"note,omitempty"`
	// Command is what was run, one step a line. dejavu shows it and never runs it.
	Command string    `json:"command,omitempty"`
	At      time.Time `json:"at,omitzero"`
	By      string    `json:"by,omitempty"`
	// Suggested is the number under which advice had offered the action, or zero.
	Suggested int `json:"suggested,omitempty"`
}

// NewVerdict returns the verdict that records an outcome for an action.
func NewVerdict(action string, outcome Outcome) Verdict {
	return Verdict{
		Action: action, Worked: outcome == Worked || outcome == Mitigated,
		Mitigated: outcome == Mitigated, Worse: outcome == Worse,
	}
}

// Outcome returns how the action went.
func (v Verdict) Outcome() Outcome {
	switch {
	case v.Worked && v.Mitigated:
		return Mitigated
	case v.Worked:
		return Worked
	case v.Worse:
		return Worse
	}
	return Failed
}

// Decision is a person's answer to something inferred. It is empty while the answer is awaited.
type Decision string

// The decisions.
const (
	Accepted Decision = "accepted"
	Rejected Decision = "rejected"
)

// MaxQuote is the length of a proposal's quote at most, in characters.
const MaxQuote = 400

// A Proposal is a verdict that was inferred from prose or given by an agent.
// It is never counted: accepting it records a verdict.
type Proposal struct {
	Action string `json:"action"`
	Worked bool   `json:"worked"`
	// Quote is the sentence that it came from.
	Quote string `json:"quote"`
	// Mitigated, Worse and Command carry the rest of an agent's verdict.
	Mitigated bool   `json:"mitigated,omitempty"`
	Worse     bool   `json:"worse,omitempty"`
	Command   string `json:"command,omitempty"`
	// By names the agent or model that proposed it, and is empty for dejavu's own rules.
	By       string   `json:"by,omitempty"`
	Decision Decision `json:"decision,omitempty"`
}

// Verdict returns what accepting the proposal unchanged records.
func (p Proposal) Verdict() Verdict {
	return Verdict{Action: p.Action, Worked: p.Worked, Mitigated: p.Mitigated, Worse: p.Worse, Command: p.Command}
}

// Digest identifies the proposal within its incident, from one import to the next.
func (p Proposal) Digest() string {
	return Digest(p.Action + "\x00" + p.Quote + "\x00" + string(p.Verdict().Outcome()))
}

// An Offer is one numbered action, or one fact, that advice showed.
//
// A wording belongs to the incident that recorded it, so that forgetting that
// incident erases it everywhere. An offer therefore points at it with From and
// Digest, and holds the words only of a generic step.
type Offer struct {
	Number  int    `json:"number,omitempty"`
	Generic string `json:"generic,omitempty"`
	// From is the incident that holds the wording, or the fact.
	From   Key    `json:"from,omitzero"`
	Digest string `json:"digest,omitempty"`
	Lead   bool   `json:"lead,omitempty"`
	Fact   bool   `json:"fact,omitempty"`
	// By is who was shown it.
	By string `json:"-"`
}

// Digest returns a short fingerprint by which one record refers to a text in another.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}
