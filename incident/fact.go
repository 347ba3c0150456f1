package incident

import "time"

// FactType says what sort of statement a fact is.
type FactType string

// The types of fact. A rule is a pattern in the history that a person accepted.
const (
	PlainFact    FactType = "fact"
	DecisionFact FactType = "decision"
	FollowUp     FactType = "follow-up"
	Rule         FactType = "rule"
)

// FactStatus says whether a fact still holds. Only a live one shows in advice.
type FactStatus string

// The statuses of a fact.
const (
	Live     FactStatus = "live"
	Done     FactStatus = "done"
	Archived FactStatus = "archived"
)

// The bounds of a fact's confidence, which starts at 1.
const (
	MinConfidence = 0.1
	MaxConfidence = 2.0
)

// A Fact is a short statement worth keeping that belongs to no one incident.
type Fact struct {
	ID      string     `json:"id"`
	Key     Key        `json:"key"`
	Type    FactType   `json:"type"`
	Status  FactStatus `json:"status"`
	Text    string     `json:"text"`
	Service string     `json:"service,omitempty"`
	Pinned  bool       `json:"pinned"`
	At      time.Time  `json:"at"`
	By      string     `json:"by"`
	// When holds the tags that an alert must all have for a rule to apply.
	When     []Tag `json:"when,omitempty"`
	Evidence []Key `json:"evidence,omitempty"`

	Confidence float64 `json:"confidence"`
	// Steps is how Confidence came about, oldest first.
	Steps []ConfidenceStep `json:"steps,omitempty"`
	// Superseded holds the earlier wordings, oldest first.
	Superseded []Note `json:"superseded,omitempty"`
}

// A ConfidenceStep is one person's word on whether a fact helped in one incident.
type ConfidenceStep struct {
	At       time.Time `json:"at"`
	By       string    `json:"by"`
	Incident Key       `json:"incident"`
	Used     bool      `json:"used"`
	// Confidence is the value after the step.
	Confidence float64 `json:"confidence"`
}

// Adjusted returns the confidence after the fact was used or passed over once more.
func (f Fact) Adjusted(used bool) float64 {
	switch {
	case used:
		return min(MaxConfidence, f.Confidence*1.10)
	case f.Pinned:
		return f.Confidence
	}
	return max(MinConfidence, f.Confidence*0.95)
}

// A Tag is one trait of an incident, such as its service or its weekday.
type Tag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// FindingType says what accepting a finding does.
type FindingType string

// The types of finding.
const (
	// RuleFinding makes a [Rule] of Text, When and Evidence.
	RuleFinding FindingType = "rule"
	// ArchiveFinding archives Fact.
	ArchiveFinding FindingType = "archive"
	// MergeFinding makes Action and Into one action.
	MergeFinding FindingType = "merge"
)

// A Finding is a proposal that comes from the whole history, not from one incident.
type Finding struct {
	// Key derives from what was found, not from its counts, so that it is proposed only once.
	Key  Key         `json:"key"`
	Type FindingType `json:"type"`
	Text string      `json:"text"`
	// Evidence holds the incidents behind it, and is never empty.
	Evidence []Key    `json:"evidence"`
	When     []Tag    `json:"when,omitempty"`
	Fact     Key      `json:"fact,omitzero"`
	Action   string   `json:"action,omitempty"`
	Into     string   `json:"into,omitempty"`
	Decision Decision `json:"decision,omitempty"`
}
