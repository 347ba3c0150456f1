package history

import (
	"math"
	"strconv"
	"strings"
	"time"

	"dejavu/incident"
)

// This file reads the lists inside a native record.

func (e *entry) ignoreIn(list string, member value) {
	if !member.empty() {
		e.reader.ignore(list + "." + member.key)
	}
}

func (e *entry) readActions(v value) {
	if v = e.structured(v); v.kind < list {
		e.cells.action = v
		return
	}
	for _, item := range v.each() {
		e.Incident.Actions = append(e.Incident.Actions, e.verdict(item))
	}
}

func (e *entry) verdict(item value) incident.Verdict {
	verdict := incident.Verdict{Action: item.text}
	for _, member := range item.items {
		switch member.name {
		case "action", "name":
			verdict.Action = e.scalar(member)
		case "note", "notes":
			verdict.Note = e.scalar(member)
		case "command", "commands", "cmd":
			verdict.Command = e.scalar(member)
		case "at":
			verdict.At = e.timeOf(member)
		case "by":
			verdict.By = e.scalar(member)
		case "suggested":
			verdict.Suggested = int(e.number(member))
		case "worked", "success", "outcome", "result", "mitigated", "worse":
		default:
			e.ignoreIn("actions", member)
		}
	}
	verdict.Worked, verdict.Mitigated, verdict.Worse = e.outcome(verdict.Action, item)
	return verdict
}

// outcome reads how an action went. Silence is an error, lest it count against the action.
func (e *entry) outcome(action string, item value) (worked, mitigated, worse bool) {
	mitigated, worse = e.truth(item.get("mitigated")), e.truth(item.get("worse"))
	said := item.get("worked", "success", "outcome", "result")
	outcome, known := outcomeOf(said.text)
	switch {
	case strings.TrimSpace(action) == "":
		e.fail(`an action has no wording: write {"action": "…", "worked": true}`)
	case said.empty() && mitigated != worse:
		return mitigated, mitigated, worse
	case said.empty():
		e.fail(`the action %q has no outcome: add "worked": true or false`, excerpt(action))
	case !known:
		e.fail("the action %q has the outcome %q: write true or false", excerpt(action), excerpt(said.String()))
	}
	verdict := incident.NewVerdict(action, outcome)
	if other, ok := outcomeOf(item.str("outcome", "result")); ok && known {
		if second := incident.NewVerdict(action, other); second.Worked == verdict.Worked {
			verdict = second
		} else {
			e.fail("the action %q both worked and failed: keep one outcome", excerpt(action))
		}
	}
	return verdict.Worked, mitigated || verdict.Mitigated, worse || verdict.Worse
}

func (e *entry) number(v value) float64 {
	const most = 1e6
	number, err := strconv.ParseFloat(strings.TrimSpace(v.text), 64)
	if !v.empty() && (err != nil || math.IsNaN(number) || number < 0 || number > most) {
		e.fail("%s is %q: write a number, 0 or more", v.key, excerpt(v.String()))
		return 0
	}
	return number
}

func (e *entry) readChanges(v value) {
	for _, item := range e.structured(v).each() {
		change := incident.Change{Summary: item.text}
		for _, member := range item.items {
			switch member.name {
			case "summary", "title", "message":
				change.Summary = e.scalar(member)
			case "files":
				change.Files = e.paths(member)
			case "at":
				change.At = e.timeOf(member)
			case "ref", "commit", "sha":
				change.Ref = e.scalar(member)
			case "routine":
				change.Routine = e.paths(member)
			case "culprit":
				change.Culprit = e.truth(member)
			case "hoursbefore":
			default:
				e.ignoreIn("changes", member)
			}
		}
		if hours := item.get("hours_before"); !hours.empty() && change.At.IsZero() {
			change.At = e.beforeStart(time.Duration(e.number(hours) * float64(time.Hour)))
		}
		e.Incident.Changes = append(e.Incident.Changes, change)
	}
}

func (e *entry) beforeStart(lead time.Duration) time.Time {
	e.readTimes()
	if e.Incident.OpenedAt.IsZero() {
		e.reader.warn("line %d has hours_before but no opened_at, so its change has no time", e.line)
		return time.Time{}
	}
	return e.Incident.OpenedAt.Add(-lead)
}

func (e *entry) readNotes(v value) {
	if v = e.structured(v); v.kind < list && e.reader.sheet {
		e.readNotesCell(v.text)
		return
	}
	for _, item := range v.each() {
		note := incident.Note{Text: item.text}
		for _, member := range item.items {
			switch member.name {
			case "text", "note", "body", "content", "message":
				note.Text = e.scalar(member)
			case "at", "time", "date", "timestamp", "createdat":
				note.At = e.timeOf(member)
			case "by", "author", "user":
				note.By = e.scalar(member)
			default:
				e.ignoreIn("notes", member)
			}
		}
		if e.exact || strings.TrimSpace(note.Text) != "" {
			e.Incident.Notes = append(e.Incident.Notes, note)
		}
	}
}

func (e *entry) readProposed(v value) {
	for _, item := range e.structured(v).each() {
		proposal := incident.Proposal{Action: item.text}
		for _, member := range item.items {
			switch member.name {
			case "action":
				proposal.Action = e.scalar(member)
			case "quote":
				proposal.Quote = e.scalar(member)
			case "command":
				proposal.Command = e.scalar(member)
			case "by":
				proposal.By = e.scalar(member)
			case "decision":
				proposal.Decision = incident.Decision(fold(e.scalar(member)))
			case "worked", "success", "outcome", "result", "mitigated", "worse":
			default:
				e.ignoreIn("proposed", member)
			}
		}
		if d := proposal.Decision; d != "" && d != incident.Accepted && d != incident.Rejected {
			e.fail("decision is %q: write accepted or rejected, or leave it out", excerpt(string(d)))
		}
		if quote := []rune(proposal.Quote); len(quote) > incident.MaxQuote && !e.exact {
			proposal.Quote = string(quote[:incident.MaxQuote-1]) + "…"
		}
		proposal.Worked, proposal.Mitigated, proposal.Worse = e.outcome(proposal.Action, item)
		e.Incident.Proposed = append(e.Incident.Proposed, proposal)
	}
}

func (e *entry) readEpisodes(v value) {
	for _, item := range e.structured(v).each() {
		if !item.has("identity") {
			e.reader.ignore(v.key)
			continue
		}
		e.Incident.Episodes = append(e.Incident.Episodes, incident.Episode{
			Identity: item.get("identity").text, Start: e.timeOf(item.get("start")), End: e.timeOf(item.get("end")),
		})
	}
}

// readLinks reads links between incidents. Other files mean web addresses by the word.
func (e *entry) readLinks(v value) {
	for _, item := range e.structured(v).each() {
		if !item.has("to") {
			e.reader.ignore(v.key)
			continue
		}
		link := incident.Link{Relation: incident.Relation(item.str("relation")), At: e.timeOf(item.get("at")), By: item.get("by").text}
		if err := link.To.UnmarshalText([]byte(item.str("to"))); err != nil {
			e.fail("a link's target %q is not an incident's key", excerpt(item.str("to")))
		}
		e.Incident.Links = append(e.Incident.Links, link)
	}
}
