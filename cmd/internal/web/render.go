package web

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/memory"
)

//go:embed site
var site embed.FS

// A frame is what surrounds every page.
type frame struct {
	Title, Bank    string
	Demo, SignedIn bool
}

func (s *Server) frame(r *http.Request, title string) frame {
	return frame{Title: title, Bank: s.desk.Bank(), Demo: s.desk.Demo(), SignedIn: s.signedIn(r)}
}

func (s *Server) parsePages() (*template.Template, error) {
	zone := s.desk.Config.Zone(time.UTC)
	return template.New("").Funcs(template.FuncMap{
		"ago":      func(t time.Time) string { return analyzer.Ago(s.desk.Now(), t) },
		"date":     func(t time.Time) string { return t.In(zone).Format("2 Jan 2006, 15:04 MST") },
		"duration": view.Duration,
		"minutes":  func(n int) string { return view.Duration(time.Duration(n) * time.Minute) },
		"sentence": sentence,
		"path":     incidentPath,
		"pathOf":   pathOf,
		"isLink": func(text string) bool {
			return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
		},
	}).ParseFS(site, "site/*.html")
}

func (s *Server) render(w http.ResponseWriter, status int, name string, page any) {
	var html bytes.Buffer
	if err := s.pages.ExecuteTemplate(&html, name, page); err != nil {
		s.log.Error("could not draw a page", "page", name, "error", err)
		http.Error(w, "the page could not be drawn", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser has gone
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=300")
	http.ServeFileFS(w, r, site, "site/static/"+r.PathValue("file"))
}

type problemPage struct {
	frame
	Message, Back string
}

func (s *Server) problem(w http.ResponseWriter, r *http.Request, status int, message string) {
	page := problemPage{frame: frame{Title: http.StatusText(status)}, Message: s.desk.Redactor.Text(message)}
	if id := r.PathValue("id"); r.Method == http.MethodPost && id != "" && status != http.StatusNotFound {
		page.Title, page.Back = "Nothing was changed", incidentPath(id)
	}
	s.render(w, status, "problem", page)
}

// fail shows why a use case failed.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, memory.ErrNotFound):
		s.problem(w, r, http.StatusNotFound, err.Error())
	case oncall.IsInputError(err):
		s.problem(w, r, http.StatusBadRequest, err.Error())
	default:
		s.log.Error("could not use the bank", "error", s.desk.Redactor.Text(err.Error()))
		s.problem(w, r, http.StatusServiceUnavailable, "the bank cannot be used just now; try again, and see the server's log if this lasts")
	}
}

// incidentPath returns the address of an incident's page, or of the list when the id is empty.
func incidentPath(id string) string {
	if id == "" {
		return "/"
	}
	return "/incidents/" + url.PathEscape(id)
}

// pathOf goes by the key where another source may have issued the same id.
func pathOf(in incident.Incident) string {
	if in.Source != "" {
		return incidentPath(in.Key.String())
	}
	return incidentPath(cmp.Or(in.ID, in.Key.String()))
}

// sentence gives a message its capital letter.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
