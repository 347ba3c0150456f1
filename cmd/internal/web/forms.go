package web

import (
	"net/http"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// An amendment records what a form says about an incident.
type amendment func(r *http.Request, desk *oncall.Desk, id string) error

// amending runs an amendment, and sends the browser back to the incident so that reloading posts nothing.
func (s *Server) amending(amend amendment) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		desk := s.deskOf(r)
		timeline, err := desk.Show(r.Context(), r.PathValue("id"))
		if err == nil {
			err = amend(r, desk, timeline.Key.String())
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		s.written.ring()
		http.Redirect(w, r, pathOf(timeline.Incident), http.StatusSeeOther)
	}
}

// verdict takes an action's words, never its number: a page writes nothing, so it may show numbers that no record holds.
func (s *Server) verdict(r *http.Request, desk *oncall.Desk, id string) error {
	report := oncall.Report{Incident: id, Action: r.PostFormValue("action"), Outcome: incident.Outcome(r.PostFormValue("outcome")), Note: field(r, "note")}
	if incident.NewVerdict("", report.Outcome).Outcome() != report.Outcome {
		return oncall.Invalid("the outcome must be worked, mitigated, failed or worse")
	}
	if command := field(r, "command"); command != "" {
		report.Commands = []string{command}
	}
	recorded, err := desk.VerdictOnce(r.Context(), report)
	if recorded {
		s.metrics.verdicts.add(string(report.Outcome))
	}
	return err
}

func resolve(r *http.Request, desk *oncall.Desk, id string) error {
	how := incident.Resolution(r.PostFormValue("resolution"))
	if how != incident.SelfHealed && how != incident.FalseAlarm {
		return oncall.Invalid("the resolution must be self-healed or false-alarm")
	}
	return desk.ResolveOnce(r.Context(), id, how)
}

func note(r *http.Request, desk *oncall.Desk, id string) error {
	return desk.NoteOnce(r.Context(), id, field(r, "text"))
}

func undo(r *http.Request, desk *oncall.Desk, id string) error {
	return desk.Retract(r.Context(), id, r.PostFormValue("mark"))
}

// field returns what was typed in a field, whose lines a browser ends with CRLF.
func field(r *http.Request, name string) string {
	return strings.TrimSpace(strings.ReplaceAll(r.PostFormValue(name), "\r\n", "\n"))
}
