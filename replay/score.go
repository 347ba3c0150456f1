package replay

import (
	"slices"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
)

// A Ratio is a count with its denominator.
type Ratio struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

// Share returns the ratio from 0 to 1. It is 0 when there was nothing to count.
func (r Ratio) Share() float64 { return float64(r.Count) / float64(max(1, r.Of)) }

func (r *Ratio) count(yes bool) {
	if r.Of++; yes {
		r.Count++
	}
}

func (r *Ratio) add(other Ratio) { r.Count, r.Of = r.Count+other.Count, r.Of+other.Of }

// A Score says how one adviser's answers compare with what people then recorded.
type Score struct {
	// FirstFix is how often the first suggestion was a recorded fix, of the incidents that have one.
	FirstFix Ratio `json:"first_fix"`
	// FirstFixRecognised is FirstFix over only the incidents that dejavu recognised.
	FirstFixRecognised Ratio `json:"first_fix_recognised"`
	// FirstFailed is how often the first suggestion was tried and failed, of the incidents with any verdict.
	FirstFailed Ratio `json:"first_failed"`
	// Warned is how many failed attempts had been warned against, of all failed attempts.
	Warned Ratio `json:"warned"`
	// FixAvoided is how often a fix had been warned against, of the incidents that have one.
	FixAvoided Ratio `json:"fix_avoided"`
}

func (s *Score) add(other Score) {
	s.FirstFix.add(other.FirstFix)
	s.FirstFixRecognised.add(other.FirstFixRecognised)
	s.FirstFailed.add(other.FirstFailed)
	s.Warned.add(other.Warned)
	s.FixAvoided.add(other.FixAvoided)
}

// Scores sets dejavu beside two advisers that do not recall, over the same incidents.
type Scores struct {
	// Recognised is how often dejavu said that it had seen the alert, of all
	// incidents. A history does not say whether it was right to.
	Recognised Ratio `json:"recognised"`
	Dejavu     Score `json:"dejavu"`
	// Generic is the playbook alone.
	Generic Score `json:"generic"`
	// Commonest always suggests the action that had fixed most incidents so far.
	Commonest Score `json:"commonest_fix"`
}

// A trial is the scores of one incident.
type trial struct {
	at time.Time
	Scores
}

func sum(trials []trial) Scores {
	var total Scores
	for _, t := range trials {
		total.Recognised.add(t.Recognised)
		total.Dejavu.add(t.Dejavu)
		total.Generic.add(t.Generic)
		total.Commonest.add(t.Commonest)
	}
	return total
}

// hindsight is what was recorded in the end about one incident.
type hindsight struct {
	actions    *incident.Actions
	outcomes   []incident.Verdict
	recognised bool
}

// score marks a first suggestion, which may be "", and the actions that were warned against.
func (h hindsight) score(first string, avoid []analyzer.Suggestion) Score {
	var s Score
	var fixed, firstWorked, firstFailed, fixAvoided bool
	for _, outcome := range h.outcomes {
		isFirst := first != "" && h.actions.Same(first, outcome.Action)
		avoided := slices.ContainsFunc(avoid, func(s analyzer.Suggestion) bool { return h.actions.Same(s.Action, outcome.Action) })
		if outcome.Worked {
			fixed, firstWorked, fixAvoided = true, firstWorked || isFirst, fixAvoided || avoided
		} else {
			firstFailed = firstFailed || isFirst
			s.Warned.count(avoided)
		}
	}
	if len(h.outcomes) > 0 {
		s.FirstFailed.count(firstFailed)
	}
	if fixed {
		s.FirstFix.count(firstWorked)
		s.FixAvoided.count(fixAvoided)
	}
	if h.recognised {
		s.FirstFixRecognised = s.FirstFix
	}
	return s
}
