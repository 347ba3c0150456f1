package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// maxForm is the size of a form at most, in bytes.
const maxForm = 64 << 10

// guard sets the headers that confine a page, and refuses what another site makes a browser post.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	if s.settings.URL != "" {
		_ = origins.AddTrustedOrigin(s.URL()) // the settings allow only a scheme and a host
	}
	next = origins.Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// forSenders admits programs, which present the token in a header. With it, they may call the server by any name.
func (s *Server) forSenders(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.settings.Token == "" && !s.answersTo(r.Host):
			s.metrics.denied.Add(1)
			writeError(w, http.StatusForbidden, foreignHost)
		case s.settings.Token != "" && !s.presentsToken(r):
			s.metrics.denied.Add(1)
			w.Header().Set("WWW-Authenticate", `Basic realm="dejavu"`) // some senders wait to be asked
			writeError(w, http.StatusUnauthorized, "the token is missing or wrong; send it as a Bearer token or a Basic password")
		default:
			next(w, r)
		}
	}
}

const foreignHost = "this server does not answer to that host name; start it with --url to give it one"

// forAnyone admits browsers that have not signed in, and reads their forms.
func (s *Server) forAnyone(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.answersTo(r.Host) {
			s.metrics.denied.Add(1)
			http.Error(w, foreignHost, http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		var tooLarge *http.MaxBytesError
		switch err := r.ParseForm(); {
		case errors.As(err, &tooLarge):
			s.problem(w, r, http.StatusRequestEntityTooLarge, "the form is over the limit of 64 KiB; go back and shorten it")
		case err != nil:
			s.problem(w, r, http.StatusBadRequest, "the request cannot be read")
		default:
			ctx, cancel := context.WithTimeout(r.Context(), workTimeout)
			defer cancel()
			next(w, r.WithContext(ctx))
		}
	}
}

// forPeople asks those who have not signed in to do so.
func (s *Server) forPeople(next http.HandlerFunc) http.HandlerFunc {
	return s.forAnyone(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.settings.Token == "" || s.signedIn(r) || s.presentsToken(r):
			next(w, r)
		case r.Method == http.MethodPost:
			s.askForToken(w, r, incidentPath(r.PathValue("id")), "Nothing was recorded. Sign in, then try again.")
		default:
			s.askForToken(w, r, r.URL.RequestURI(), "")
		}
	})
}

// answersTo reports whether a Host header means this server. Any other name
// may be one that a hostile page has pointed here, which an address cannot be.
func (s *Server) answersTo(hostHeader string) bool {
	name := strings.TrimSuffix((&url.URL{Host: hostHeader}).Hostname(), ".")
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	listening, _, _ := net.SplitHostPort(s.settings.Listen)
	for _, own := range []string{"localhost", s.hostname, listening, s.settings.public.Hostname()} {
		if own != "" && strings.EqualFold(name, own) {
			return true
		}
	}
	return false
}

func (s *Server) presentsToken(r *http.Request) bool {
	if _, password, ok := r.BasicAuth(); ok {
		return s.isToken(password)
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && s.isToken(token)
}

// isToken compares hashes, so that the time taken tells nothing, not even the token's length.
func (s *Server) isToken(text string) bool {
	given, own := sha256.Sum256([]byte(strings.TrimSpace(text))), sha256.Sum256([]byte(s.settings.Token))
	return subtle.ConstantTimeCompare(given[:], own[:]) == 1
}
