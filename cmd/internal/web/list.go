package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"dejavu/incident"
	"dejavu/memory"
)

const (
	listStep = 50
	maxList  = 1000
)

type listPage struct {
	frame
	Query, Show string
	Tabs        []tab
	Incidents   []incident.Incident
	// More is the address of a longer list. Cut is set instead when the list is as long as it gets.
	More     string
	Cut      bool
	Warnings []string
	// Endpoint is where alerts are sent.
	Endpoint string
}

type tab struct {
	Label, Path string
	Current     bool
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	page := listPage{frame: s.frame(r, "Incidents"), Query: strings.TrimSpace(r.FormValue("q")), Warnings: s.desk.Staleness(), Endpoint: s.URL() + "/api/v1/alerts"}
	filter := memory.Filter{Text: page.Query}
	switch show := r.FormValue("show"); show {
	case "open":
		page.Show, filter.Status = show, incident.Open
	case "wants-verdict":
		page.Show, filter.WantsVerdict = show, true
	}
	limit, _ := strconv.Atoi(r.FormValue("limit")) // anything else is the default
	limit = min(max(limit, listStep), maxList)

	found, more, err := s.desk.List(r.Context(), filter, limit)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	page.Incidents, page.Cut = found, more && limit == maxList
	if more && !page.Cut {
		page.More = listPath(page.Query, page.Show, strconv.Itoa(2*limit)) + "#row-" + strconv.Itoa(limit)
	}
	for _, choice := range [][2]string{{"All", ""}, {"Open", "open"}, {"Wants a verdict", "wants-verdict"}} {
		page.Tabs = append(page.Tabs, tab{choice[0], listPath(page.Query, choice[1], ""), choice[1] == page.Show})
	}
	s.render(w, http.StatusOK, "list", page)
}

func listPath(query, show, limit string) string {
	values := url.Values{}
	for name, value := range map[string]string{"q": query, "show": show, "limit": limit} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return strings.TrimSuffix("/?"+values.Encode(), "?")
}
