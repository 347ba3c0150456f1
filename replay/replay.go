package replay

import (
	"cmp"
	"slices"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
)

// A Frame is the answer that one window gives.
type Frame struct {
	// Window is how many incidents it held: the size asked for, or the whole history if that is less.
	Window int
	// Until is the last moment of which it knew. It is zero when it knew everything, or the incidents have no dates.
	Until  time.Time
	Advice analyzer.Advice
}

// Replay answers one question from a window of each size.
func (h *History) Replay(q analyzer.Question, sizes ...int) []Frame {
	frames := make([]Frame, len(sizes))
	for i, size := range sizes {
		w, until := h.Window(max(0, size))
		frames[i] = Frame{Window: w.Census().Incidents, Until: until, Advice: analyzer.Advise(w, q)}
	}
	return frames
}

// A FailingFix is the action that has failed most often for an alert, of those that hindsight says to avoid.
type FailingFix struct {
	analyzer.Suggestion
	actions *incident.Actions
}

// FindFailingFix asks a memory of the whole history. It reports false when nothing is to be avoided.
func FindFailingFix(whole analyzer.Memory, q analyzer.Question) (FailingFix, bool) {
	avoid := analyzer.Advise(whole, q).Avoid
	if len(avoid) == 0 {
		return FailingFix{}, false
	}
	worst := slices.MaxFunc(avoid, func(a, b analyzer.Suggestion) int { return cmp.Compare(len(a.FailedIn), len(b.FailedIn)) })
	return FailingFix{worst, incident.NewActions(whole.Corrections().Actions)}, true
}

// IsFirstIn reports whether some advice recommends the fix before anything else.
func (f FailingFix) IsFirstIn(advice analyzer.Advice) bool {
	first := firstStep(advice)
	return first != "" && f.actions.Same(first, f.Action)
}

// IsAvoidedIn reports whether some advice warns against the fix.
func (f FailingFix) IsAvoidedIn(advice analyzer.Advice) bool {
	return slices.ContainsFunc(advice.Avoid, func(s analyzer.Suggestion) bool { return f.actions.Same(s.Action, f.Action) })
}

// firstStep returns what a reader of the advice would try first, or "".
func firstStep(advice analyzer.Advice) string {
	for _, step := range advice.Steps() {
		if !step.Failed {
			return step.Action
		}
	}
	return ""
}

// CommonestAlert returns the latest alert of a bank's most frequent kind, as if it
// fired afresh: without its start and its changes. It reports false when the bank is empty.
func CommonestAlert(r *memory.Reader) (incident.Alert, bool) {
	kinds := analyzer.Kinds(r)
	if len(kinds) == 0 {
		return incident.Alert{}, false
	}
	chief := []incident.Signature{kinds[0].Signature}
	newest := slices.MinFunc(append(r.Precedents(chief, incident.Judged, 1), r.Precedents(chief, incident.Unjudged, 1)...), incident.NewestFirst)
	in, ok := r.Incident(newest.Key)
	alert := in.Alert()
	alert.StartedAt, alert.URL, alert.Changes, alert.Files = time.Time{}, "", nil, nil
	return alert, ok
}
