package history

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"dejavu/incident"
)

func isJira(v value) bool {
	return v.has("summary") && (v.has("issue_key") || v.has("issue_id") && v.has("created")) ||
		v.has("key") && v.get("fields").has("summary")
}

// readJira reads the CSV of Jira Cloud and Server, and the search API's issues.
func readJira(e *entry) {
	in, issue := &e.Incident, e.value
	in.ID = e.str("issue_key", "key", "issue_id")
	if fields := e.get("fields"); fields.kind == object {
		issue = fields
		if site, _, ok := strings.Cut(e.str("self"), "/rest/api/"); ok {
			in.URL = site + "/browse/" + in.ID
		}
	}
	in.Title = issue.str("summary")
	in.Description = jiraText(issue.get("description"))
	in.Severity = issue.str("severity", "priority.name", "priority")
	e.services(namesOf(flatten(issue.all("components", "affected_services"))))
	for _, label := range namesOf(flatten(issue.all("labels"))) {
		e.tag(label)
	}
	in.OpenedAt = e.timeOf(issue.get("created"))
	in.UpdatedAt = e.timeOf(issue.get("updated"))
	in.ResolvedAt = e.timeOf(issue.get("resolved", "resolution_date"))
	resolution := issue.str("resolution.name", "resolution")
	if status := issue.str("status_category", "status.status_category.key", "status.name", "status"); status != "" {
		e.status(status)
	} else {
		e.closed(!in.ResolvedAt.IsZero() || !issue.has("resolved", "resolution_date"))
	}
	if resolution != "" && fold(resolution) != "unresolved" && !in.ResolvedAt.IsZero() {
		in.Status = incident.Resolved
	}
	in.Resolution, _ = resolutionOf(resolution)
	for _, comment := range issue.all("comment") {
		readJiraComment(e, comment)
	}
	for _, fix := range issue.all("resolution_notes", "resolution_details", "workaround", "fix", "mitigation") {
		e.resolution(jiraText(fix))
	}
}

// readJiraComment reads the API's list of comments, or a cell of the form "date;author;text".
func readJiraComment(e *entry, comment value) {
	for _, item := range comment.get("comments").items {
		e.note(e.timeOf(item.get("created")), item.str("author.display_name"), jiraText(item.get("body")))
	}
	parts := strings.SplitN(comment.text, ";", 3)
	if _, dated := parseWritten(parts[0]); !dated || len(parts) < 3 {
		e.note(time.Time{}, "", plainWiki(comment.text))
		return
	}
	author := parts[1]
	if accountID().MatchString(author) {
		author = ""
	}
	e.note(e.timeOf(value{key: comment.key, kind: text, text: parts[0]}), author, plainWiki(parts[2]))
}

func flatten(values []value) []value {
	var flat []value
	for _, v := range values {
		flat = append(flat, v.each()...)
	}
	return flat
}

// jiraText returns the words of wiki markup or of an Atlassian document.
func jiraText(v value) string {
	if v.kind != object {
		return plainWiki(v.text)
	}
	var out strings.Builder
	var write func(node value)
	write = func(node value) {
		out.WriteString(node.get("attrs.text").text)
		for _, member := range node.items {
			if member.name == "text" {
				out.WriteString(member.text)
			}
		}
		for _, child := range node.get("content").items {
			write(child)
		}
		switch node.str("type") {
		case "paragraph", "heading", "codeBlock", "hardBreak":
			out.WriteByte('\n')
		}
	}
	write(v)
	return out.String()
}

var (
	accountID  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+:)?[0-9a-f-]{24,}$`) })
	wikiBlock  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n?\{(code|noformat|quote|panel)(:[^}\n]*)?\}\n?`) })
	wikiHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^h[1-6]\. +`) })
	wikiInline = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{([^\n]*?)\}\}|\[([^|\]\n]+)\|https?://[^\]\n]+\]|\[~accountid:[^\]\n]+\] ?|\{color(?::[^}\n]*)?\}`)
	})
)

func plainWiki(markup string) string {
	markup = wikiBlock().ReplaceAllString(markup, "\n")
	markup = wikiHeader().ReplaceAllString(markup, "## ")
	return wikiInline().ReplaceAllString(markup, "$1$2")
}
