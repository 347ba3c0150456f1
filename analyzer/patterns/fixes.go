package patterns

import (
	"cmp"
	"slices"
	"time"

	"dejavu/analyzer/patterns/internal/exact"
)

// A Fix is an action that lets responders down on one kind. Its evidence is the failures.
type Fix struct {
	Action string `json:"action"`
	Kind   string `json:"kind"`
	// Failed and Tried count all tries or, for a stale fix, those from Since on.
	Failed int       `json:"failed"`
	Tried  int       `json:"tried"`
	Since  time.Time `json:"since,omitzero"`
	// WorkedBefore and TriedBefore are a stale fix's record until then.
	WorkedBefore int `json:"worked_before,omitempty"`
	TriedBefore  int `json:"tried_before,omitempty"`
	Evidence
}

const (
	// minFailures is how many failures it takes to say anything against a fix.
	minFailures = 3
	// A fix keeps failing when it fails at least this share of its tries.
	failingShare = 0.75
	// A fix was trusted when it had at least this many tries, and worked in this share of them.
	trustedTries, trustedShare = 4, 0.7
	// staleAlarm is the chance that any one turn of a record for the worse is luck.
	staleAlarm = 0.01
)

// A record is one action's tries on one kind, oldest first.
type record struct {
	kind *kind
	key  string
	uses []use
}

type use struct {
	in *trouble
	try
}

func (u use) failed() bool { return !u.Worked }

// records returns the record of each action on a kind, in order of first use.
func (k *kind) records() []*record {
	var records []*record
	byKey := map[string]*record{}
	for _, t := range k.troubles {
		for _, try := range t.tries {
			if byKey[try.key] == nil {
				byKey[try.key] = &record{kind: k, key: try.key}
				records = append(records, byKey[try.key])
			}
			byKey[try.key].uses = append(byKey[try.key].uses, use{t, try})
		}
	}
	return records
}

func (r *record) wording() string { return commonest(r.uses, func(u use) string { return u.Action }) }

// badFixes returns the fixes that have stopped working, and those that keep failing.
func (h *History) badFixes() (stale, failing []Fix) {
	var records []*record
	for _, k := range h.kinds {
		records = append(records, k.records()...)
	}
	long := len(where(records, func(r *record) bool { return len(r.uses) >= trustedTries+minFailures }))
	for _, r := range records {
		if turn := r.turn(long); turn > 0 {
			fix := r.fix(r.uses[turn:], h.zone)
			fix.WorkedBefore, fix.TriedBefore = turn-len(where(r.uses[:turn], use.failed)), turn
			stale = append(stale, fix)
		} else if keepsFailing(r.uses) {
			failing = append(failing, r.fix(r.uses, h.zone))
		}
	}
	mostFailures := func(a, b Fix) int { return cmp.Or(cmp.Compare(b.Failed, a.Failed), b.Since.Compare(a.Since)) }
	slices.SortStableFunc(stale, mostFailures)
	slices.SortStableFunc(failing, mostFailures)
	return first(stale, maxItems), first(failing, maxItems)
}

func keepsFailing(uses []use) bool {
	failures := len(where(uses, use.failed))
	return failures >= minFailures && share(failures, len(uses)) >= failingShare
}

// turn returns the try from which a trusted fix has kept failing, or zero if it has not.
// The turn must be too sharp to be luck in any of the records that were looked at,
// or else be an unbroken run of failures by a fix that had hardly ever failed.
func (r *record) turn(records int) int {
	const hardlyEver = 0.1
	allFailed := len(where(r.uses, use.failed))
	best, bestChance, failed := 0, 1.0, 0
	for at := len(r.uses) - 1; at >= trustedTries; at-- {
		if !r.uses[at].failed() {
			continue
		}
		failed++
		tried, failedBefore := len(r.uses)-at, share(allFailed-failed, at)
		if failed < minFailures || share(failed, tried) < failingShare || 1-failedBefore < trustedShare {
			continue
		}
		chance := exact.Fisher(failed, tried, allFailed-failed, at)
		sharp := chance*float64(records) <= staleAlarm || failed == tried && failedBefore <= hardlyEver
		if sharp && chance < bestChance {
			best, bestChance = at, chance
		}
	}
	return best
}

func (r *record) fix(uses []use, zone *time.Location) Fix {
	var failures []*trouble
	for _, u := range where(uses, use.failed) {
		failures = append(failures, u.in)
	}
	return Fix{
		Action: r.wording(), Kind: r.kind.name, Failed: len(failures), Tried: len(uses),
		Since: uses[0].in.OpenedAt.In(zone), Evidence: cite(failures),
	}
}
