// Package prose reads what people wrote about an incident, without a model.
//
// [Postmortem] turns a Markdown postmortem into an incident, and [Propose]
// finds in an incident's notes what was tried and how it went.
package prose

import (
	"errors"

	"dejavu/incident"
)

// ErrNotPostmortem marks a document that tells of no incident, such as a README, an index or an unfilled template.
var ErrNotPostmortem = errors.New("not a postmortem")

// Postmortem reads a Markdown postmortem. The text is UTF-8 with LF line ends, and name is its path.
func Postmortem(name string, markdown []byte) (incident.Incident, error) {
	return incident.Incident{}, ErrNotPostmortem
}

// Propose returns the actions that the incident's notes and description report, best first.
func Propose(in incident.Incident) []incident.Proposal { return nil }
