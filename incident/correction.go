package incident

import "time"

// Relation is what a person said about two incidents.
type Relation string

// The relations.
const (
	SameKind      Relation = "same"
	DifferentKind Relation = "not"
	// Duplicate says that the linking incident is the other's episode, recorded twice.
	Duplicate Relation = "duplicate"
)

// A Link corrects what recall makes of two incidents. The latest for a pair holds.
type Link struct {
	To       Key       `json:"to"`
	Relation Relation  `json:"relation"`
	At       time.Time `json:"at,omitzero"`
	By       string    `json:"by,omitempty"`
}

// A KindLink is a [Link] between the profiles of its two incidents.
type KindLink struct {
	A, B Signature
	Same bool
}

// An ActionRule overrules [ActionKey]. Later rules apply on top of earlier ones.
type ActionRule struct {
	// Action is the wording that the rule moves.
	Action string `json:"action"`
	// Into is the action that it joins. When empty, the wording stands alone.
	Into string    `json:"into,omitempty"`
	At   time.Time `json:"at,omitzero"`
	By   string    `json:"by,omitempty"`
}

// Corrections is all that people have said to overrule recall, oldest first.
type Corrections struct {
	Links   []KindLink
	Actions []ActionRule
}
