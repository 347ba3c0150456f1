package analyzer

import (
	"time"

	"dejavu/incident"
)

// Advice is the answer to one alert. Its lists are never nil.
type Advice struct {
	Alert incident.Alert `json:"alert"`
	// Known reports whether this kind of trouble has been seen before.
	Known      bool `json:"known"`
	MatchCount int  `json:"match_count"`
	// Borderline is set when Known was a close call, either way.
	Borderline bool `json:"borderline"`
	// Matches holds the best ten, best first.
	Matches []Match `json:"matches"`
	// Related tops Matches up to five with near misses, which are never counted.
	Related []Match      `json:"related"`
	DoFirst []Suggestion `json:"do_first"`
	Avoid   []Suggestion `json:"avoid"`
	// Leads are unconfirmed proposals from the matches.
	Leads   []Lead   `json:"leads"`
	Hints   []string `json:"hints"`
	Summary string   `json:"summary"`

	// LastSeen is when the latest match opened.
	LastSeen time.Time `json:"last_seen,omitzero"`
	// Services names where the matches happened, commonest first.
	Services []string `json:"services"`
	// MinutesToResolve is the median over the matches that say, or zero.
	MinutesToResolve int `json:"minutes_to_resolve,omitempty"`
	// Explanation is set when [Question.Explain] asks for it.
	Explanation *Explanation `json:"explanation,omitempty"`
}

// A Match is a past incident that resembles the alert.
type Match struct {
	ID        string       `json:"id"`
	Key       incident.Key `json:"-"`
	Title     string       `json:"title"`
	Service   string       `json:"service,omitempty"`
	OpenedAt  time.Time    `json:"opened_at,omitzero"`
	RootCause string       `json:"root_cause,omitempty"`
	// Score runs from 0 to 1 and is comparable between alerts.
	Score float64  `json:"score"`
	Why   []string `json:"why"`
}

// A Suggestion is an action with its track record.
type Suggestion struct {
	// Number is what `dejavu verdict` takes. Actions to avoid have none.
	Number int `json:"number,omitempty"`
	// Action is a wording that someone recorded, or a step of the playbook.
	Action string `json:"action"`
	// From is an incident that holds that wording.
	From    incident.Key `json:"-"`
	Worked  int          `json:"worked"`
	Tried   int          `json:"tried"`
	Generic bool         `json:"generic"`
	// WorkedIn and FailedIn cite incidents, newest first.
	WorkedIn []string `json:"worked_in"`
	FailedIn []string `json:"failed_in"`
	// WorseIn cites those of FailedIn in which the action did harm.
	WorseIn []string `json:"worse_in,omitempty"`
	// Mitigated counts those of Worked that only eased the trouble.
	Mitigated int `json:"mitigated,omitempty"`
	// Why qualifies the counts in words: thin, conflicting, or ranked against them.
	Why []string `json:"why,omitempty"`
	// Note is the latest remark that someone made on this outcome.
	Note    string   `json:"note,omitempty"`
	Command *Command `json:"command,omitempty"`
}

// A Command is what someone ran when an action worked, and where and when.
type Command struct {
	Text        string    `json:"text"`
	Incident    string    `json:"incident"`
	Service     string    `json:"service,omitempty"`
	Environment string    `json:"environment,omitempty"`
	At          time.Time `json:"at,omitzero"`
}

// A Lead is a proposal that nobody has confirmed. It is quoted and never counted.
type Lead struct {
	Number   int          `json:"number,omitempty"`
	Action   string       `json:"action"`
	Worked   bool         `json:"worked"`
	Quote    string       `json:"quote"`
	Incident string       `json:"incident"`
	From     incident.Key `json:"-"`
}

// An Explanation shows the arithmetic behind advice.
type Explanation struct {
	// Threshold is the score from which a wording counts as the same kind.
	Threshold float64 `json:"threshold"`
	// Terms holds the alert's terms, weightiest first.
	Terms []Weight `json:"terms"`
	// Candidates holds the nearest wordings, best first.
	Candidates []Candidate `json:"candidates"`
	// Incidents holds the weight of the matches with verdicts that weigh most.
	Incidents []Weight `json:"incidents"`
	// Actions holds each action's weighted share of the fixes.
	Actions []Weight `json:"actions"`
}

// A Weight is how much something counted.
type Weight struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight"`
}

// A Candidate is a remembered wording that was compared with the alert.
type Candidate struct {
	Title     string  `json:"title"`
	Incidents int     `json:"incidents"`
	Score     float64 `json:"score"`
	Matched   bool    `json:"matched"`
	Reason    string  `json:"reason"`
}
