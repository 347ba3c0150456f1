// Package web is the door of `dejavu serve`: it receives webhooks, posts advice
// to Slack, and serves the site on which people say what worked.
package web

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"sync"
	"time"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
)

const (
	// workTimeout bounds the wait for the bank, which gives up by itself a little sooner.
	workTimeout = 15 * time.Second
	// readTimeout bounds the reading of a whole request.
	readTimeout = 20 * time.Second
	// drainTimeout is how long requests may take to finish once the server is told to stop.
	drainTimeout = 20 * time.Second
)

// A Server serves one bank.
type Server struct {
	desk     *oncall.Desk
	settings settings
	log      *slog.Logger
	listener net.Listener
	hostname string
	pages    *template.Template
	metrics  metrics
	intake   *intake
	// held has an entry for each webhook in memory.
	held chan struct{}
	// slack is nil when nothing is posted.
	slack *announcer
	// written wakes the maintenance.
	written bell
}

// Listen checks the settings and takes the address. Nothing is answered until [Server.Serve].
func Listen(desk *oncall.Desk, cfg config.Serve, log *slog.Logger) (*Server, error) {
	checked, err := newSettings(cfg)
	if err != nil {
		return nil, oncall.Invalid("%w", err)
	}
	s := &Server{desk: desk.AsServer(), settings: checked, log: log, written: newBell(), held: make(chan struct{}, maxHeld)}
	if s.pages, err = s.parsePages(); err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", checked.Listen); err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s.hostname, _ = os.Hostname() // without one, only the site's URL names this machine
	s.intake = newIntake(s.store)
	if checked.SlackURL != "" {
		s.slack = newAnnouncer(s)
	}
	for _, caution := range checked.cautions() {
		log.Warn(caution)
	}
	if desk.Config.Remote != "" && !desk.Config.Maintenance {
		log.Warn("maintenance is off, so the bank is not kept in step with the remote")
	}
	return s, nil
}

// Addr returns the address that the server listens on.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// URL returns where people reach the site.
func (s *Server) URL() string {
	if s.settings.URL != "" {
		return s.settings.public.String()
	}
	site := url.URL{Scheme: "http", Host: s.Addr()}
	if s.settings.tls != nil {
		site.Scheme = "https"
	}
	if addr, ok := s.listener.Addr().(*net.TCPAddr); ok && addr.IP.IsUnspecified() {
		site.Host = net.JoinHostPort(s.hostname, strconv.Itoa(addr.Port))
	}
	return site.String()
}

// Serve answers until the context ends. It then finishes the requests that it has begun, and pushes what they wrote.
func (s *Server) Serve(ctx context.Context) error {
	lasting := context.WithoutCancel(ctx)
	working, stopWork := context.WithCancel(lasting)
	var workers sync.WaitGroup
	workers.Go(func() { s.intake.run(working) })
	workers.Go(func() { s.maintain(working) })
	if s.slack != nil {
		workers.Go(func() { s.slack.run(working) })
	}
	defer func() {
		stopWork()
		workers.Wait()
		s.syncBriefly(lasting)
	}()

	server := &http.Server{
		Handler: s.routes(), TLSConfig: s.settings.tls, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: readTimeout, WriteTimeout: readTimeout + workTimeout + 5*time.Second,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() {
		if server.TLSConfig != nil {
			failed <- server.ServeTLS(s.listener, "", "")
		} else {
			failed <- server.Serve(s.listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(lasting, drainTimeout)
	defer cancel()
	if server.Shutdown(draining) != nil {
		return errors.Join(fmt.Errorf("some requests were cut off after %s", drainTimeout), server.Close())
	}
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", s.health)
	mux.Handle("GET /metrics", s.forSenders(s.showMetrics))
	mux.Handle("POST /api/v1/alerts", s.forSenders(s.receive))

	mux.Handle("GET /static/{file}", s.forAnyone(serveAsset))
	mux.Handle("POST /login", s.forAnyone(s.login))
	mux.Handle("POST /logout", s.forAnyone(s.logout))
	mux.Handle("POST /name", s.forPeople(s.setName))
	mux.Handle("GET /{$}", s.forPeople(s.list))
	mux.Handle("GET /incidents", s.forPeople(s.list))
	mux.Handle("GET /incidents/{id}", s.forPeople(s.incident))
	mux.Handle("POST /incidents/{id}/verdict", s.forPeople(s.amending(s.verdict)))
	mux.Handle("POST /incidents/{id}/resolve", s.forPeople(s.amending(resolve)))
	mux.Handle("POST /incidents/{id}/note", s.forPeople(s.amending(note)))
	mux.Handle("POST /incidents/{id}/undo", s.forPeople(s.amending(undo)))
	return s.guard(mux)
}

// A bell wakes one waiter. Ringing never blocks, and rings that nobody has heard yet count as one.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// wait returns at a ring or after a while, and reports false if the context has ended. A nil bell never rings.
func (b bell) wait(ctx context.Context, longest time.Duration) bool {
	select {
	case <-b:
	case <-time.After(longest):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func sleep(ctx context.Context, length time.Duration) bool { return bell(nil).wait(ctx, length) }
