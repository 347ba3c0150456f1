package brief

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"dejavu/analyzer"
	"dejavu/analyzer/patterns"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/incident/redact"
)

// cite returns the first of some ids, as many as a detail allows. The counts beside them stay whole.
func cite(ids []string, d detail) []string {
	most := 1
	if d == full {
		most = 5
	}
	return each(ids[:min(len(ids), most)], trimID)
}

// A Step is an action with its track record.
type Step struct {
	Number   int      `json:"number,omitempty" jsonschema:"what verdict takes"`
	Action   string   `json:"action"`
	Worked   int      `json:"worked"`
	Tried    int      `json:"tried"`
	Worse    int      `json:"worse,omitempty" jsonschema:"how often it did harm"`
	Eased    int      `json:"mitigated,omitempty" jsonschema:"how many of worked only eased the trouble"`
	Generic  bool     `json:"generic,omitempty" jsonschema:"from a playbook, with no track record"`
	WorkedIn []string `json:"worked_in,omitempty" jsonschema:"the newest few"`
	FailedIn []string `json:"failed_in,omitempty" jsonschema:"the newest few"`
	Why      string   `json:"why,omitempty"`
	Note     string   `json:"note,omitempty"`
	Command  string   `json:"command,omitempty" jsonschema:"what someone ran in another incident"`
	RanIn    string   `json:"ran_in,omitempty"`
}

func stepOf(s analyzer.Suggestion) Step {
	step := Step{
		Number: s.Number, Action: s.Action, Worked: s.Worked, Tried: s.Tried, Worse: len(s.WorseIn), Eased: s.Mitigated, Generic: s.Generic,
		WorkedIn: s.WorkedIn, FailedIn: s.FailedIn, Why: strings.Join(s.Why, "; "), Note: s.Note,
	}
	if c := s.Command; c != nil {
		step.Command, step.RanIn = redact.Printable(c.Text), join(c.Incident, c.Environment, date(c.At))
	}
	return step
}

// avoided reports whether this is a warning. Only those have no number.
func (s Step) avoided() bool { return s.Number == 0 }

// at never cuts a command short: half of one may do something else.
func (s Step) at(d detail) (Step, bool) {
	s.Action, s.WorkedIn, s.FailedIn = trim(s.Action, d), cite(s.WorkedIn, d), cite(s.FailedIn, d)
	if d == full {
		s.Why, s.Note, s.RanIn = trim(s.Why, d), trim(s.Note, d), trim(s.RanIn, d)
		return s, true
	}
	if s.Why, s.Note, s.Command, s.RanIn = "", "", "", ""; s.avoided() {
		s.WorkedIn = nil
	} else {
		s.FailedIn = nil
	}
	return s, d < idOnly
}

func (s Step) String() string {
	record := join(fmt.Sprintf("worked %d/%d", s.Worked, s.Tried), bare("", s.WorkedIn...), bare("failed in", s.FailedIn...))
	switch {
	case s.Generic:
		record = "generic"
	case s.avoided():
		record = join(fmt.Sprintf("failed %d/%d", s.Tried-s.Worked, s.Tried), bare("", s.FailedIn...), bare("worked in", s.WorkedIn...))
	}
	return join(when(!s.avoided(), strconv.Itoa(s.Number)), quote("", s.Action), record,
		when(s.Worse > 0, fmt.Sprintf("MADE IT WORSE in %d", s.Worse)), when(s.Eased > 0, fmt.Sprintf("only mitigated in %d", s.Eased)),
		quote("", s.Why), quote("note", s.Note), quote("command", s.Command), quote("ran in", s.RanIn))
}

// A Lead is an outcome that nobody has confirmed.
type Lead struct {
	Number   int    `json:"number"`
	Action   string `json:"action"`
	Worked   bool   `json:"said_to_work"`
	Incident string `json:"incident"`
	Quote    string `json:"quote,omitempty"`
}

func leadOf(l analyzer.Lead) Lead {
	return Lead{l.Number, l.Action, l.Worked, trimID(l.Incident), l.Quote}
}

func (l Lead) at(d detail) (Lead, bool) {
	l.Action, l.Quote = trim(l.Action, d), when(d == full, trim(l.Quote, d))
	return l, d < idOnly
}

func (l Lead) String() string {
	said := "unconfirmed, said to have failed in"
	if l.Worked {
		said = "unconfirmed, said to have worked in"
	}
	return join(strconv.Itoa(l.Number), quote("", l.Action), bare(said, l.Incident), quote("", l.Quote))
}

// A Remark is a sentence that may hold stored text.
type Remark string

func remarksOf(texts []string) []Remark {
	return each(texts, func(text string) Remark { return Remark(text) })
}

func (r Remark) at(d detail) (Remark, bool) { return Remark(trimSentence(string(r), d)), d < idOnly }

func (r Remark) String() string { return quote("", string(r)) }

// An Incident is the gist of one.
type Incident struct {
	ID      string          `json:"id"`
	Title   string          `json:"title,omitempty"`
	Service string          `json:"service,omitempty"`
	Status  incident.Status `json:"status,omitempty"`
	Opened  string          `json:"opened,omitempty"`
	FixedBy string          `json:"fixed_by,omitempty"`
	Cause   string          `json:"root_cause,omitempty"`
}

func incidentOf(in incident.Incident) Incident {
	gist := Incident{ID: in.ID, Title: in.Title, Service: in.Service, Status: in.Status, Opened: date(in.OpenedAt), Cause: in.RootCause}
	for _, verdict := range in.Outcomes() {
		if verdict.Outcome() == incident.Worked {
			gist.FixedBy = verdict.Action
		}
	}
	return gist
}

func matchOf(m analyzer.Match) Incident {
	return Incident{ID: m.ID, Title: m.Title, Service: m.Service, Opened: date(m.OpenedAt), Cause: m.RootCause}
}

func (in Incident) at(d detail) (Incident, bool) {
	in.ID, in.Title, in.Service = trimID(in.ID), trim(in.Title, d), trim(in.Service, d)
	in.FixedBy, in.Cause = trim(in.FixedBy, d), trim(in.Cause, d)
	switch d {
	case full:
		return in, true
	case oneLine, stub:
		return Incident{ID: in.ID, Title: in.Title, FixedBy: in.FixedBy}, true
	}
	return Incident{ID: in.ID}, d == idOnly
}

func (in Incident) String() string {
	return join(bare("", in.ID), quote("", in.Title), bare("on", in.Service), in.Opened, bare("", string(in.Status)),
		quote("fixed by", in.FixedBy), quote("cause", in.Cause))
}

// A Fact is the gist of one.
type Fact struct {
	ID         string              `json:"id"`
	Text       string              `json:"text,omitempty"`
	Type       incident.FactType   `json:"type,omitempty"`
	Status     incident.FactStatus `json:"status,omitempty"`
	Service    string              `json:"service,omitempty"`
	By         string              `json:"by,omitempty"`
	Confidence float64             `json:"confidence,omitempty"`
}

func factOf(f incident.Fact) Fact {
	return Fact{f.ID, f.Text, f.Type, f.Status, f.Service, f.By, math.Round(f.Confidence*100) / 100}
}

// at keeps an agent's name beside its words, since no person has vouched for them.
func (f Fact) at(d detail) (Fact, bool) {
	f.Text, f.Service, f.By = trimSentence(f.Text, d), trim(f.Service, d), trim(f.By, d)
	switch d {
	case full:
		return f, true
	case oneLine, stub:
		return Fact{ID: f.ID, Text: f.Text, By: when(strings.HasPrefix(f.By, oncall.AgentPrefix), f.By)}, true
	}
	return Fact{ID: f.ID}, d == idOnly
}

func (f Fact) String() string {
	return join(f.ID, quote("", f.Text), bare("", string(f.Status), string(f.Type)), bare("on", f.Service), bare("by", f.By),
		when(f.Confidence > 0, fmt.Sprint("confidence ", f.Confidence)))
}

// An Event is one thing that happened to an incident or a fact.
type Event struct {
	What string `json:"what"`
	Text string `json:"text,omitempty"`
	By   string `json:"by,omitempty"`
	At   string `json:"at,omitempty"`
}

func (e Event) at(d detail) (Event, bool) {
	e.What, e.Text, e.By, e.At = trim(e.What, d), trim(e.Text, d), trim(e.By, d), when(d == full, e.At)
	return e, d < idOnly
}

func (e Event) String() string {
	return join(e.At, bare("", e.What), quote("", e.Text), bare("by", e.By))
}

// A Risk is a file with a past.
type Risk struct {
	File          string   `json:"file"`
	Count         int      `json:"count" jsonschema:"incidents tied to the file"`
	ChangedBefore int      `json:"changed_before" jsonschema:"how many of those followed a change to it"`
	Incidents     []string `json:"incidents,omitempty" jsonschema:"the newest few"`
	Latest        string   `json:"latest,omitempty"`
	Cause         string   `json:"root_cause,omitempty"`
}

func riskOf(r patterns.Risk) Risk {
	risk := Risk{File: r.File, Count: r.Count, ChangedBefore: r.ChangedBefore}
	if risk.Incidents = each(r.Incidents, func(in patterns.TiedIncident) string { return in.ID }); len(r.Incidents) > 0 {
		risk.Latest, risk.Cause = r.Incidents[0].Title, r.Incidents[0].RootCause
	}
	return risk
}

func (r Risk) at(d detail) (Risk, bool) {
	r.File, r.Incidents = trimID(r.File), cite(r.Incidents, d)
	r.Latest, r.Cause = when(d <= oneLine, trim(r.Latest, d)), when(d == full, trim(r.Cause, d))
	if d >= idOnly {
		r.Incidents = nil
	}
	return r, d <= idOnly
}

func (r Risk) String() string {
	return join(quote("", r.File), fmt.Sprintf("in %d, changed before %d", r.Count, r.ChangedBefore),
		bare("", r.Incidents...), quote("latest", r.Latest), quote("cause", r.Cause))
}
