package web

import (
	"cmp"
	"crypto/hmac"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

const (
	sessionCookie = "dejavu_session"
	nameCookie    = "dejavu_name"
	sessionLife   = 30 * 24 * time.Hour
	nameLife      = 365 * 24 * time.Hour
	maxName       = 40
	// anonymous is credited with what a person who gave no name records.
	anonymous = "web"
)

// session returns a cookie's value that is good until a time. It is signed with the
// token, so it outlasts a restart, works on each server with that token, and ends when the token changes.
func (s *Server) session(until int64) string {
	expiry := strconv.FormatInt(until, 10)
	return expiry + "." + sign(s.settings.Token, []byte("dejavu session "+expiry))
}

func (s *Server) signedIn(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil || s.settings.Token == "" {
		return false
	}
	expiry, _, _ := strings.Cut(cookie.Value, ".")
	until, err := strconv.ParseInt(expiry, 10, 64)
	return err == nil && s.desk.Now().Unix() < until && hmac.Equal([]byte(cookie.Value), []byte(s.session(until)))
}

type loginPage struct {
	frame
	Next, Name, Message string
}

func (s *Server) askForToken(w http.ResponseWriter, r *http.Request, next, message string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="dejavu"`)
	s.render(w, http.StatusUnauthorized, "login", loginPage{frame{Title: "Sign in"}, next, nameOf(r), message})
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	if !s.isToken(r.PostFormValue("token")) {
		s.metrics.denied.Add(1)
		s.askForToken(w, r, r.PostFormValue("next"), "That is not the token.")
		return
	}
	s.setCookie(w, sessionCookie, s.session(s.desk.Now().Add(sessionLife).Unix()), sessionLife)
	s.setName(w, r)
}

func (s *Server) logout(w http.ResponseWriter, r *http.Request) {
	s.setCookie(w, sessionCookie, "", -time.Second)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// setName remembers the name in a form, and goes on to the page that the form names.
func (s *Server) setName(w http.ResponseWriter, r *http.Request) {
	s.setCookie(w, nameCookie, url.QueryEscape(tidyName(r.PostFormValue("name"))), nameLife)
	w.Header().Set("Location", ownPage(r.PostFormValue("next")))
	w.WriteHeader(http.StatusSeeOther)
}

// setCookie uses SameSite=Lax, as a link from Slack must arrive signed in.
func (s *Server) setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.settings.encrypted(),
	})
}

// ownPage returns an address that leads to a list or an incident on this site, and otherwise the front page's.
func ownPage(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "/"
	}
	id, isIncident := strings.CutPrefix(u.Path, "/incidents/")
	switch query := u.Query().Encode(); {
	case isIncident:
		return incidentPath(id)
	case query != "":
		return "/?" + query
	}
	return "/"
}

// nameOf returns the name that a person gave, or "".
func nameOf(r *http.Request) string {
	cookie, err := r.Cookie(nameCookie)
	if err != nil {
		return ""
	}
	name, _ := url.QueryUnescape(cookie.Value) // a garbled name is none
	return tidyName(name)
}

func tidyName(name string) string {
	letters := []rune(view.Clean(name))
	return strings.TrimSpace(string(letters[:min(len(letters), maxName)]))
}

// deskOf returns the desk of the person behind a request.
func (s *Server) deskOf(r *http.Request) *oncall.Desk { return s.desk.As(cmp.Or(nameOf(r), anonymous)) }
