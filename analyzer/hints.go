package analyzer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// hints returns what else is worth a line.
func hints(q Question, past *history, r *record) []string {
	lines := slices.Concat(past.changeHints(q.Now), past.resolutionHints(), r.relapseHints(past))
	if n := len(past.cases); n > 0 && count(past.cases, func(c *pastCase) bool { return c.otherService }) == n {
		lines = append(lines, fmt.Sprintf("Never seen on %s: this record comes from %s.", past.today.service, list(past.services())))
	}
	if past.judgedCut {
		lines = append(lines, fmt.Sprintf("Counts cover the newest %d incidents with verdicts, and any in which an action did harm.", maxJudged))
	}
	return append([]string{}, lines...)
}

// changeHints names the recent changes to files that this kind of trouble has followed or involved.
func (h *history) changeHints(now time.Time) []string {
	const most = 2
	var lines []string
	for _, change := range h.today.changes {
		var files, blamed, preceded, involved []string
		for _, c := range slices.Backward(h.cases) {
			shared := slices.DeleteFunc(slices.Clone(change.Files), func(file string) bool {
				return !c.followedChangeTo(file) && !slices.Contains(c.Files, file)
			})
			switch {
			case slices.ContainsFunc(shared, c.blames):
				blamed, preceded = append(blamed, c.ID), append(preceded, c.ID)
			case slices.ContainsFunc(shared, c.followedChangeTo):
				preceded = append(preceded, c.ID)
			case len(shared) > 0:
				involved = append(involved, c.ID)
			}
			files = append(files, shared...)
		}
		if len(files) == 0 || len(lines) == most {
			continue
		}
		slices.Sort(files)
		line := fmt.Sprintf("%q touched %s", change.Summary, list(slices.Compact(files)))
		if !change.At.IsZero() {
			line += " " + Ago(now, change.At)
		}
		if len(preceded) == 0 {
			line += "; the same files were involved in " + latest(involved)
		} else if line += "; a change to the same files preceded " + latest(preceded); len(blamed) > 0 {
			line += ", and was named the cause of " + latest(blamed)
		}
		lines = append(lines, line+".")
	}
	return lines
}

func (c *pastCase) blames(file string) bool {
	return slices.ContainsFunc(c.Changes, func(change incident.Change) bool { return change.Culprit && slices.Contains(change.Files, file) })
}

// resolutionHints says how often the trouble ended without a fix, if that is often.
func (h *history) resolutionHints() []string {
	cases, times := h.cases, "%d times"
	if h.judgedCut || h.unjudgedCut { // only the newest are known without gaps
		cases, times = cases[:min(len(cases), maxUnjudged)], "the last %d times"
	}
	var lines []string
	for _, ending := range []struct {
		resolution incident.Resolution
		words      string
	}{
		{incident.SelfHealed, "It cleared by itself"},
		{incident.FalseAlarm, "It was a false alarm"},
		{incident.Cleared, "The alert ended with no fix recorded"},
	} {
		var ended []string
		for _, c := range slices.Backward(cases) {
			if c.Resolution == ending.resolution {
				ended = append(ended, c.ID)
			}
		}
		if len(ended) > 0 && 4*len(ended) >= len(cases) {
			lines = append(lines, fmt.Sprintf("%s %d of "+times+" (%s).", ending.words, len(ended), len(cases), latest(ended)))
		}
	}
	return lines
}

// relapseHints warns of a fix after which the alert was soon back on the same service.
func (r *record) relapseHints(past *history) []string {
	relapsed := map[*pastCase]bool{}
	next := map[string]*pastCase{}
	for _, c := range past.cases {
		if later := next[c.service]; later != nil && !c.ResolvedAt.IsZero() && later.Environment == c.Environment {
			gap := later.OpenedAt.Sub(c.ResolvedAt)
			relapsed[c] = gap >= 0 && gap <= time.Hour
		}
		next[c.service] = c
	}
	for _, t := range r.tallies[:min(len(r.tallies), maxDoFirst)] {
		var after []string
		for _, o := range slices.Backward(t.worked) {
			if relapsed[o.in] {
				after = append(after, o.in.ID)
			}
		}
		if len(after) > 0 && 4*len(after) >= len(t.worked) {
			action, _ := t.wording()
			return []string{fmt.Sprintf("%q worked, but the alert was back within the hour %d of %d times (%s).", action, len(after), len(t.worked), latest(after))}
		}
	}
	return nil
}

// summary puts the advice into a sentence or three.
func summary(a Advice) string {
	if !a.Known {
		return "No similar incidents in memory."
	}
	text := fmt.Sprintf("Seen %d similar incidents.", a.MatchCount)
	if a.MatchCount == 1 {
		text = "Seen 1 similar incident."
	}
	recorded := len(a.DoFirst) > 0 && !a.DoFirst[0].Generic
	if recorded {
		text += fmt.Sprintf(" %q worked %d/%d.", a.DoFirst[0].Action, a.DoFirst[0].Worked, a.DoFirst[0].Tried)
	}
	if len(a.Avoid) > 0 {
		text += fmt.Sprintf(" %q failed %d/%d.", a.Avoid[0].Action, a.Avoid[0].Tried-a.Avoid[0].Worked, a.Avoid[0].Tried)
	}
	if !recorded {
		text += " No confirmed fix is left to try."
	}
	return text
}

const maxListed = 4

// list names the first few items.
func list(items []string) string {
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed-1], ", "), len(items)-maxListed+1)
	}
	return strings.Join(items, ", ")
}

// latest names the last few ids of a list that is oldest first.
func latest(ids []string) string {
	if len(ids) > maxListed {
		return fmt.Sprintf("%s and %d earlier", strings.Join(ids[len(ids)-maxListed+1:], ", "), len(ids)-maxListed+1)
	}
	return strings.Join(ids, ", ")
}

// Ago says roughly how long before now something happened, as in "3h ago".
func Ago(now, then time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	case age < 60*day:
		return fmt.Sprintf("%d days ago", age/day)
	case age < 730*day:
		return fmt.Sprintf("%d months ago", age/(30*day))
	default:
		return fmt.Sprintf("%d years ago", age/(365*day))
	}
}
