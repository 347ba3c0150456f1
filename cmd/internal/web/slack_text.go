package web

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

const (
	// maxSlackText keeps a message within the smallest of Slack's limits on a text. It counts bytes, after escaping.
	maxSlackText = 3000
	maxPhrase    = 200
	// maxListed is how many entries of each list a message has. The page has the rest.
	maxListed = 3
)

// slackText returns advice in Slack's markup. What comes last is left out first, but for the link to the page.
func slackText(a oncall.Answer, site string, now time.Time) string {
	title := "*" + phrase(a.Alert.Title) + "*"
	if service := a.Alert.Service; !strings.Contains(strings.ToLower(a.Alert.Title), strings.ToLower(service)) {
		title += " (" + phrase(service) + ")"
	}
	if a.Status == incident.Resolved {
		title += ", now resolved"
	}
	if a.Demo {
		title += " [demo history]"
	}
	parts := []string{title, phrase(view.Seen(a, now))}
	for _, warning := range a.Warnings {
		parts = append(parts, ":warning: "+phrase(warning))
	}
	parts = append(parts, slackSteps(a)...)
	for _, hint := range few(a.Hints) {
		parts = append(parts, phrase(hint))
	}
	for _, fact := range few(a.Facts) {
		parts = append(parts, string(fact.Type)+": "+phrase(fact.Text))
	}

	link := fmt.Sprintf("<%s|Open %s to see the evidence and say what worked>", escapeSlack(site+incidentPath(a.Incident)), phrase(a.Incident))
	var text strings.Builder
	for _, part := range parts {
		if text.Len()+len(part)+1+len(link) > maxSlackText {
			break
		}
		text.WriteString(part + "\n")
	}
	return text.String() + link
}

// slackSteps returns the lists of actions. Each entry is one part, so that no action shows without its warning.
func slackSteps(a oncall.Answer) []string {
	var recorded, generic, avoid, leads, parts []string
	for _, s := range few(a.DoFirst) {
		if s.Generic {
			generic = append(generic, fmt.Sprintf("%d. %s", s.Number, phrase(s.Action)))
			continue
		}
		recorded = append(recorded, fmt.Sprintf("%d. %s: worked %d/%d%s%s", s.Number, phrase(s.Action), s.Worked, s.Tried, evidence(s, s.WorkedIn), command(s.Command)))
	}
	for _, s := range few(a.Avoid) {
		avoid = append(avoid, fmt.Sprintf("• %s: failed %d/%d%s", phrase(s.Action), s.Tried-s.Worked, s.Tried, evidence(s, s.FailedIn)))
	}
	for _, lead := range few(a.Leads) {
		leads = append(leads, fmt.Sprintf("%d. %s: said to have %s in %s", lead.Number, phrase(lead.Action), incident.Proposal{Worked: lead.Worked}.Verdict().Outcome(), phrase(lead.Incident)))
	}
	list := func(heading string, entries []string) {
		if len(entries) > 0 {
			parts = append(append(parts, heading+"\n"+entries[0]), entries[1:]...)
		}
	}
	list("*Do first*", recorded)
	list("*Avoid*", avoid)
	list("*Leads* (from notes, unconfirmed)", leads)
	list("*Generic steps* (no track record)", generic)
	return parts
}

func evidence(s analyzer.Suggestion, cited []string) string {
	parts := []string{" (" + phrase(strings.Join(few(cited), ", ")) + ")"}
	for _, why := range s.Why {
		parts = append(parts, phrase(why))
	}
	return strings.Join(parts, "; ")
}

// command shows a command whole or not at all, since a part of one may do something else.
func command(c *analyzer.Command) string {
	if c == nil || len(c.Text) > maxPhrase || strings.ContainsAny(c.Text, "`\n") {
		return ""
	}
	return fmt.Sprintf("\n      `%s` (run in %s)", escapeSlack(c.Text), phrase(strings.TrimSuffix(c.Incident+", "+c.Environment, ", ")))
}

func few[T any](list []T) []T { return list[:min(len(list), maxListed)] }

// phrase makes text from outside one short line that can neither mention, link nor format.
// Slack cannot escape its formatting marks, so they give way to look-alikes.
func phrase(text string) string {
	text = strings.NewReplacer("*", "∗", "~", "∼", "`", "'", " _", " ＿").Replace(" " + view.Clean(text))[1:]
	var escaped strings.Builder
	for _, r := range text {
		next := escapeSlack(string(r))
		if escaped.Len()+len(next)+utf8.RuneLen('…') > maxPhrase {
			return escaped.String() + "…"
		}
		escaped.WriteString(next)
	}
	return escaped.String()
}

func escapeSlack(text string) string {
	text = strings.ReplaceAll(text, "&", "&amp;")
	return strings.ReplaceAll(strings.ReplaceAll(text, "<", "&lt;"), ">", "&gt;")
}
