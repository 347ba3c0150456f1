package web

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/incident"
)

// paged returns a server at a bank with a history, and the id of an incident that has just opened.
func paged(t *testing.T) (*fixture, string) {
	t.Helper()
	f := start(t, config.Config{})
	remember(t, f.terminal)
	return f, f.deliver(alertmanager(backlog, "ledger-0", "firing")).Incident
}

func TestEveryActionHasButtonsAndEveryLinkLeadsSomewhere(t *testing.T) {
	f, id := paged(t)
	store(t, f.terminal, incident.Incident{
		ID: "org/repo#3", Source: "github", Title: backlog, Service: "ledger", Status: incident.Resolved, Labels: map[string]string{incident.NameLabel: backlog},
		Proposed: []incident.Proposal{{Action: "Raise the prefetch limit", Worked: true, Quote: "Raising it helped."}},
	})
	f.press(id, fix, incident.Failed) // leads show once the record is used up
	before := f.events()

	page := f.get(incidentPath(id)).body
	for _, action := range []string{fix, blunder, "Raise the prefetch limit"} {
		assert.Regexp(t, `name="action" value="`+action+`">\s*<div[^>]*>\s*<button[^>]*>Worked</button>\s*<button[^>]*>Failed<`, page)
	}
	assert.Contains(t, page, `href="/incidents/OLD-1"`)
	assert.Contains(t, page, `href="/incidents/org%2Frepo%233"`)
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]+)"`).FindAllStringSubmatch(page+f.get("/").body, -1) {
		assert.Equal(t, http.StatusOK, f.get(link[1]).status, link[1])
	}
	assert.Equal(t, before, f.events(), "looking writes nothing")
}

func TestAFormThatIsSentTwiceRecordsOnce(t *testing.T) {
	f, id := paged(t)
	for _, c := range []struct {
		path string
		form url.Values
	}{
		{"/verdict", url.Values{"action": {blunder}, "outcome": {"failed"}}},
		{"/note", url.Values{"text": {"Consumers are idle"}}},
		{"/verdict", url.Values{"action": {fix}, "outcome": {"worked"}, "command": {"one\r\ntwo"}, "note": {"password=hunter2hunter2"}}},
		{"/resolve", url.Values{"resolution": {"false-alarm"}}},
	} {
		var taps sync.WaitGroup
		for range 3 {
			taps.Go(func() { assert.Equal(t, incidentPath(id), f.submit(incidentPath(id)+c.path, c.form).path) })
		}
		taps.Wait()
	}
	var steps []string
	for _, step := range f.show(id).Steps {
		if step.By == anonymous && step.Type != "incident.offered" {
			steps = append(steps, strings.TrimPrefix(step.Type, "incident."))
		}
	}
	assert.Equal(t, []string{"verdict", "noted", "verdict", "resolved", "resolved"}, steps)
	worked := f.show(id).Actions[1]
	assert.Equal(t, "one\ntwo", worked.Command)
	assert.Equal(t, 1, worked.Suggested)
	assert.NotContains(t, worked.Note, "hunter2")
}

// undoForm returns the form behind a page's Undo button, or nil if it has none.
func undoForm(page reply) url.Values {
	if mark := regexp.MustCompile(`name="mark" value="(\w+)"`).FindStringSubmatch(page.body); mark != nil {
		return url.Values{"mark": {mark[1]}}
	}
	return nil
}

func TestUndoTakesBackOnlyWhatItShows(t *testing.T) {
	f, id := paged(t)
	undo := incidentPath(id) + "/undo"
	f.press(id, blunder, incident.Failed)
	page := f.press(id, fix, incident.Worked)
	assert.Contains(t, page.body, "<strong>Recorded</strong> Scale the consumers: worked")

	assert.Equal(t, http.StatusOK, f.submit(undo, undoForm(page)).status)
	assert.Equal(t, http.StatusBadRequest, f.submit(undo, undoForm(page)).status, "sent twice")
	assert.Equal(t, incident.Open, f.show(id).Status)
	assert.Len(t, f.show(id).Actions, 1)

	page = f.get(incidentPath(id))
	other := f.deliver("Mail bounces").Incident
	f.press(other, "Flush the queue", incident.Worked)
	assert.Contains(t, f.submit(undo, undoForm(page)).body, "has recorded something else since")
	assert.Len(t, f.show(other).Actions, 1)

	assert.Nil(t, undoForm(f.submit("/name", url.Values{"name": {"sre-2"}, "next": {incidentPath(id)}})), "someone else's verdict")
	assert.Equal(t, http.StatusBadRequest, f.submit(undo, undoForm(page)).status)
	assert.Len(t, f.show(id).Actions, 1)
}

func TestBadFormsChangeNothing(t *testing.T) {
	f, id := paged(t)
	before := f.events()
	for says, got := range map[string]reply{
		"Say what you did":    f.press(id, " ", incident.Worked),
		"The outcome must":    f.press(id, fix, "maybe"),
		"not found":           f.press("INC-NONE", fix, incident.Worked),
		"over the limit":      f.press(id, strings.Repeat("x", maxForm), incident.Worked),
		"The note is empty":   f.submit(incidentPath(id)+"/note", nil),
		"The resolution must": f.submit(incidentPath(id)+"/resolve", url.Values{"resolution": {"cleared"}}),
		"Method Not Allowed":  f.get(incidentPath(id) + "/verdict?action=x&outcome=worked"),
	} {
		assert.Equal(t, 4, got.status/100, says)
		assert.Contains(t, got.body, says)
	}
	assert.Equal(t, before, f.events())
}

func TestTextFromOutsideStaysText(t *testing.T) {
	f := start(t, config.Config{})
	const markup = `"><script>alert(1)</script>`
	store(t, f.terminal, incident.Incident{
		ID: markup, Title: markup, Description: markup, Service: markup, URL: "javascript:alert(1)", Status: incident.Open,
		Labels: map[string]string{markup: markup}, Actions: []incident.Verdict{{Action: markup, Note: markup, Command: markup}},
	})
	for _, path := range []string{"/", incidentPath(markup), "/?q=" + url.QueryEscape(markup+"z"), incidentPath(markup + "z")} {
		page := f.get(path).body
		assert.Contains(t, page, "&lt;script&gt;", path)
		assert.NotRegexp(t, "<script|javascript:", page, path)
	}
}

func TestTheList(t *testing.T) {
	f := start(t, config.Config{})
	assert.Contains(t, f.get("/").body, "No incidents yet")
	remember(t, f.terminal)
	for i := range listStep {
		store(t, f.terminal, incident.Incident{ID: "DUP", Source: fmt.Sprint("tool-", i), Title: "Mail bounces", Status: incident.Open})
	}
	for path, rows := range map[string]int{
		"/": listStep, "/?limit=100": listStep + 2, "/?limit=-1": listStep, "/?q=scaled+consumer": 2, "/?q=consumers&show=open": 0,
		"/?show=wants-verdict&limit=100": listStep,
	} {
		page := f.get(path)
		require.Equal(t, http.StatusOK, page.status, path)
		assert.Equal(t, rows, strings.Count(page.body, `<li id="row-`), path)
	}
	assert.Contains(t, f.get("/").body, `href="/?limit=100#row-50"`)
	assert.NotContains(t, f.get("/").body, `href="/incidents/DUP"`, "an id that several sources issued")
	assert.Contains(t, f.get("/incidents/DUP").body, "Ambiguous id")
}
