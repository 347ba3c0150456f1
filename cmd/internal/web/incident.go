package web

import (
	"net/http"
	"slices"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

type incidentPage struct {
	frame
	Incident incident.Incident
	Answer   oncall.Answer
	Seen     string
	// Path is the page's address, and Post the one below which its forms go.
	Path, Post string
	// Name is what the person has called themselves, and Author who is credited.
	Name, Author string
	// Last is what the person can undo, if anything.
	Last *oncall.LastWord
	// Fixes are the verdicts that say what worked.
	Fixes                                 []incident.Verdict
	DoFirst, Leads, Generic, Avoid, Tried []step
	Moments                               []view.Moment
}

// A step is an action with buttons beside it.
type step struct {
	analyzer.Suggestion
	Post string
	// Lead is set for an unconfirmed step, and Verdict for one that was tried in this incident.
	Lead    *analyzer.Lead
	Verdict *incident.Verdict
	// Warn marks an action to avoid.
	Warn bool
}

// Failed returns the number of incidents in which the action failed.
func (s step) Failed() int { return s.Tried - s.Worked }

// A citation is the first few of some incidents, and the number of the rest.
type citation struct {
	IDs  []string
	More int
}

// Cite shortens a list of incidents, which may itself be the first of a total.
func (step) Cite(ids []string, total int) citation {
	shown := ids[:min(len(ids), 6)]
	return citation{shown, max(0, total-len(shown))}
}

func (s *Server) incident(w http.ResponseWriter, r *http.Request) {
	desk := s.deskOf(r)
	timeline, err := desk.Show(r.Context(), r.PathValue("id"))
	var answer oncall.Answer
	if err == nil {
		answer, err = desk.Peek(r.Context(), timeline.Key.String())
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	in := timeline.Incident
	page := incidentPage{
		frame: s.frame(r, in.ID+" "+in.Title), Incident: in, Answer: answer, Seen: view.Seen(answer, desk.Now()),
		Path: pathOf(in), Post: incidentPath(in.Key.String()), Name: nameOf(r), Author: desk.Author, Moments: view.Moments(timeline),
	}
	if last, own := desk.LastWord(timeline); own {
		page.Last = &last
	}
	page.addSteps()
	s.render(w, http.StatusOK, "incident", page)
}

func (p *incidentPage) addSteps() {
	for _, verdict := range p.Incident.Outcomes() {
		p.Tried = append(p.Tried, step{Suggestion: analyzer.Suggestion{Number: verdict.Suggested, Action: verdict.Action, Note: verdict.Note}, Post: p.Post, Verdict: &verdict})
	}
	p.Fixes = slices.DeleteFunc(slices.Clone(p.Incident.Outcomes()), func(v incident.Verdict) bool { return v.Outcome() != incident.Worked })
	for _, s := range p.Answer.DoFirst {
		if s.Generic {
			p.Generic = append(p.Generic, step{Suggestion: s, Post: p.Post})
		} else {
			p.DoFirst = append(p.DoFirst, step{Suggestion: s, Post: p.Post})
		}
	}
	for _, lead := range p.Answer.Leads {
		p.Leads = append(p.Leads, step{Suggestion: analyzer.Suggestion{Number: lead.Number, Action: lead.Action, Note: lead.Quote}, Post: p.Post, Lead: &lead})
	}
	for _, s := range p.Answer.Avoid {
		p.Avoid = append(p.Avoid, step{Suggestion: s, Post: p.Post, Warn: true})
	}
}

// Unsettled reports whether the page leads with advice, and not with what happened.
func (p incidentPage) Unsettled() bool {
	return p.Incident.Status == incident.Open || p.Incident.WantsVerdict()
}
