package history

import (
	"path"
	"strings"
)

func isGitLab(v value) bool { return v.has("iid") && v.has("title") || isGitLabNote(v) }

//nolint:misspell // GitLab spells it so
func isGitLabNote(v value) bool { return v.has("noteable_id", "noteable_iid") }

// readGitLab reads the API's issues and their notes. Both have the issue's
// id, which unlike its number is unique across projects.
//
//nolint:misspell // GitLab spells it so
func readGitLab(e *entry) {
	if isGitLabNote(e.value) {
		e.Supplement = true
		e.identify(prefixed("GL-", e.str("noteable_iid")), e.str("noteable_id"))
		if e.str("system") != "true" {
			e.note(e.time("created_at"), e.str("author.username"), withoutTemplate(e.str("body")))
		}
		return
	}
	in := &e.Incident
	in.URL = e.str("web_url")
	prefix := "GL-"
	if project, _, ok := strings.Cut(in.URL, "/-/"); ok {
		prefix += path.Base(project) + "-"
	}
	e.identify(prefixed(prefix, e.str("iid")), e.str("id", "web_url"))
	in.Title = e.str("title")
	in.Description = withoutTemplate(e.str("description"))
	if severity := strings.ToLower(e.str("severity")); severity != "unknown" {
		in.Severity = severity
	}
	e.readLabels(e.get("labels"))
	in.OpenedAt = e.time("created_at")
	in.ResolvedAt = e.time("closed_at")
	in.UpdatedAt = e.time("updated_at")
	e.status(e.str("state"))
}
