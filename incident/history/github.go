package history

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

func isGitHub(v value) bool {
	if v.get("number").kind != literal || !v.has("title") {
		return isGitHubComment(v)
	}
	// Only the fields that were asked for are there, so it takes one that GitHub lacks to rule it out.
	return !v.has("description", "signal", "service", "severity", "status", "notes", "root_cause", "date", "resolved_at", "resolution", "fix")
}

func isGitHubComment(v value) bool { return v.has("issue_url") && v.has("body") && !v.has("title") }

// readGitHub reads `gh issue list --json`, and the REST API's issues and comments.
func readGitHub(e *entry) {
	if isGitHubComment(e.value) {
		e.Supplement = true
		identifyIssue(e, path.Base(e.str("issue_url")))
		readGitHubComment(e, e.value)
		return
	}
	in := &e.Incident
	identifyIssue(e, e.str("number"))
	in.Title = e.str("title")
	in.Description = withoutTemplate(e.str("body"))
	in.URL = e.str("html_url", "url")
	e.readLabels(e.get("labels"))
	in.OpenedAt = e.time("created_at")
	in.ResolvedAt = e.time("closed_at")
	in.UpdatedAt = e.time("updated_at")
	e.status(e.str("state"))
	for _, comment := range e.get("comments").items {
		readGitHubComment(e, comment)
	}
	if !e.get("pull_request").empty() {
		e.Skipped = "a pull request"
	}
}

func readGitHubComment(e *entry, comment value) {
	if comment.str("is_minimized") != "true" {
		e.note(e.timeOf(comment.get("created_at")), comment.str("author.login", "user.login"), withoutTemplate(comment.str("body")))
	}
}

// identifyIssue tells issues of one number apart by their repository, which only an address names.
func identifyIssue(e *entry, number string) {
	repository, _, found := strings.Cut(e.str("html_url", "url", "issue_url"), "/issues/"+number)
	if !found {
		if !e.has("pull_request") {
			e.reader.warn("issues without a url are known by number alone; add url to the --json fields to keep repositories apart")
		}
		e.Incident.ID = prefixed("GH-", number)
		return
	}
	owner, name := path.Base(path.Dir(repository)), path.Base(repository)
	e.identify("GH-"+name+"-"+number, strings.ToLower(owner+"/"+name)+"#"+number)
}

var templateText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<!--.*?-->|(?m)^#+ [^\n]*\s+_No response_\s*$`)
})

// withoutTemplate drops an issue template's hidden hints and unanswered questions.
func withoutTemplate(body string) string { return templateText().ReplaceAllString(body, "") }
