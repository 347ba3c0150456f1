package history

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"dejavu/incident"
)

// loose holds the cells of a team's own sheet that mean something only together.
type loose struct {
	day, start, end         value
	action, worked, outcome value
	command                 string
	fixes, failures         []value
	resolutions             []string
}

// readTimes joins a date column with columns that hold only the time of day.
func (e *entry) readTimes() {
	in, day, start, end := &e.Incident, e.cells.day, e.cells.start, e.cells.end
	e.cells.day, e.cells.start, e.cells.end = value{}, value{}, value{}
	switch {
	case !day.empty() && isClock(start.text):
		start.text = strings.TrimSuffix(day.text, " 00:00:00") + " " + start.text
	case start.empty():
		start = day
	case e.reader.sheet && !day.empty() && (start.name == "timestamp" || strings.Contains(start.name, "created")):
		// Forms and wikis stamp a row with when it was written down.
		start = day
	}
	if !start.empty() {
		in.OpenedAt = e.timeOf(start)
	}
	if end.empty() {
		return
	}
	if resolved, isAnswer := resolvedOrNot(end); isAnswer {
		if in.Status == "" {
			e.closed(resolved)
		}
		return
	}
	if !isClock(end.text) || in.OpenedAt.IsZero() {
		in.ResolvedAt = e.timeOf(end)
		return
	}
	clock := end.text
	for _, days := range []int{-1, 0, 1, 2} { // the first such time after the start, in any zone
		end.text = in.OpenedAt.AddDate(0, 0, days).Format(time.DateOnly) + " " + clock
		if in.ResolvedAt = e.timeOf(end); !in.ResolvedAt.Before(in.OpenedAt) {
			return
		}
	}
}

// resolvedOrNot reads an end that is "ongoing", or the yes or no in a column called "Resolved".
func resolvedOrNot(end value) (resolved, isAnswer bool) {
	if end.name == "resolved" || end.name == "closed" {
		if resolved, known := truthOf(end.text); known {
			return resolved, true
		}
	}
	if strings.ContainsAny(end.text[:min(1, len(end.text))], "0123456789") {
		return false, false
	}
	status, known := statusOf(end.text)
	return status == incident.Resolved, known
}

// readVerdicts turns the columns about what was done into verdicts where they
// give an outcome, and into notes where they do not.
func (e *entry) readVerdicts() {
	c := &e.cells
	if c.action.empty() && len(c.resolutions) > 0 {
		if _, known := outcomeOf(c.worked.text); known {
			c.action, c.resolutions = value{kind: text, text: c.resolutions[0]}, c.resolutions[1:]
		}
	}
	for _, cell := range c.failures {
		e.readActionsCell(cell, incident.Failed)
	}
	e.readTry()
	for _, cell := range c.fixes {
		e.readActionsCell(cell, incident.Worked)
	}
	if c.command != "" {
		if actions := e.Incident.Actions; len(actions) > 0 && (!c.action.empty() || len(c.fixes) > 0) {
			actions[len(actions)-1].Command = c.command
		} else {
			e.note(time.Time{}, "", "Command: "+c.command)
		}
	}
	for _, resolution := range c.resolutions {
		e.resolution(resolution)
	}
}

// readTry reads an action in one column and its outcome in another.
func (e *entry) readTry() {
	c := &e.cells
	if c.action.empty() && c.worked.empty() && c.outcome.empty() {
		return
	}
	said := c.worked
	if _, known := outcomeOf(c.outcome.text); known && said.empty() {
		said = c.outcome
	} else if !isPlaceholder(c.outcome.text) {
		c.resolutions = append(c.resolutions, c.outcome.text)
	}
	outcome, known := outcomeOf(said.text)
	switch action := c.action.text; {
	case isPlaceholder(action) && known:
		e.reader.warn("line %d has an outcome under %q but no action; if a column holds it, pass --map action=NAME", e.line, said.key)
	case isPlaceholder(action):
		e.readActionsCell(said, incident.Worked) // "Worked" as a column of fixes
	case isPointer(action):
		e.remark(c.action, action)
	case known:
		e.Incident.Actions = append(e.Incident.Actions, incident.NewVerdict(action, outcome))
	case !said.empty():
		e.fail("the action %q has the outcome %q: write yes or no", excerpt(action), excerpt(said.String()))
	case !e.reader.sheet || e.has("worked", "did_it_work", "did_it_help", "helped", "success", "successful"):
		e.fail("the action %q has no outcome: say whether it worked", excerpt(action))
	default:
		e.reader.warn("%q gives no outcome, so it is kept as a note; --map what_worked=NAME counts a column as fixes", c.action.key)
		e.note(time.Time{}, "", action)
	}
}

var (
	bullet   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([-*•–]|\d{1,2}[.)])\s+`) })
	noAction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(nothing|none|n/a|unknown|unclear|not sure|no idea|no (fix|action))\b`)
	})
	pointer = sync.OnceValue(func() *regexp.Regexp {
		const (
			place = `(the |our )?(linked |attached )?(above|below|previous|ticket|issue|jira|slack|thread|channel|notes?|comments?|timeline|` +
				`post-?mortem|rca|report|doc|wiki|runbook|link|attachment|attached|description)`
			address = `(https?://\S+|#\S+|(?-i:[A-Z]{2,10}-\d+|[A-Z]{2,10}\d{4,}))`
			lead    = `(check|read|look (at|in)|(same )?as( in| per)?|per|((more )?(details?|info) |documented |described |listed )?(in|on|at))`
		)
		return regexp.MustCompile(`(?i)^((please |pls )?(see|cf\.|refer to)([\s.:]|$)|` +
			`(ditto|same|(same )?as (before|last time)|(` + lead + ` )?(` + place + `(:? (` + address + `|` + place + `))?|` + address + `))$)`)
	})
)

// isPointer reports whether a cell only says where to look, as "see ticket" and a bare link do.
func isPointer(cell string) bool { return pointer().MatchString(strings.Trim(cell, " \t\n.()[]")) }

// remark keeps as a note what stands in a column of actions and is none.
func (e *entry) remark(column value, text string) {
	e.note(time.Time{}, "", column.key+": "+strings.TrimSpace(text))
}

// readActionsCell reads a list of actions that share an outcome, one to a line or between semicolons.
func (e *entry) readActionsCell(cell value, outcome incident.Outcome) {
	if e.exact {
		e.readEditedActions(cell, outcome)
		return
	}
	content := e.scalar(e.structured(cell))
	if noAction().MatchString(strings.TrimSpace(content)) && !isPlaceholder(content) {
		e.remark(cell, content)
		return
	}
	for _, action := range split(content, ";\n") {
		action = bullet().ReplaceAllString(action, "")
		_, isAnswer := truthOf(action)
		resolution, isResolution := resolutionOf(action)
		switch {
		case isPlaceholder(action):
		case isAnswer || !strings.ContainsFunc(action, unicode.IsLetter): // a flag or a count
			e.reader.ignore(cell.key)
		case isPointer(action) || noAction().MatchString(action):
			e.remark(cell, action)
		case isResolution && outcome == incident.Worked:
			e.Incident.Resolution = resolution
		default:
			e.Incident.Actions = append(e.Incident.Actions, incident.NewVerdict(action, outcome))
		}
	}
}

// readEditedActions adds what someone typed into an exported sheet's summary of the verdicts.
func (e *entry) readEditedActions(cell value, outcome incident.Outcome) {
	worked := outcome == incident.Worked
	recorded := map[string]bool{}
	for _, verdict := range e.Incident.Actions {
		if verdict.Worked == worked {
			recorded[summarise(verdict.Action)] = true
		}
	}
	for _, line := range split(cell.text, "\n") {
		switch action := summarise(line); {
		case action == "" || recorded[action]:
		case isPointer(action):
			e.remark(cell, action)
		default:
			e.Incident.Actions = append(e.Incident.Actions, incident.NewVerdict(action, outcome))
		}
	}
}

// readNotesCell reads one note, or from an exported sheet the list that [notesCell] wrote.
func (e *entry) readNotesCell(cell string) {
	if !e.exact {
		if !isPlaceholder(cell) {
			e.note(time.Time{}, "", cell)
		}
		return
	}
	for block := range strings.SplitSeq(strings.ReplaceAll(cell, "\n"+noteIndent, "\x00"), "\n") {
		note := incident.Note{Text: strings.ReplaceAll(block, "\x00", "\n")}
		if head, rest, ok := strings.Cut(note.Text, "] "); ok && strings.HasPrefix(head, "[") {
			stamp, by, _ := strings.Cut(head[1:], " ")
			if at, err := time.Parse(time.RFC3339, stamp); err == nil || stamp == undated {
				note = incident.Note{At: at.UTC(), By: by, Text: rest}
			}
		}
		e.note(note.At, note.By, note.Text)
	}
}
