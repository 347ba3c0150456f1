package web

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"

	"dejavu/cmd/internal/config"
)

// DefaultListen is the address that is used when the settings name none.
const DefaultListen = "127.0.0.1:7311"

// settings are [config.Serve] once checked, with its files read and its defaults filled in.
type settings struct {
	config.Serve
	// public is the parsed URL, which is empty if none is set.
	public url.URL
	tls    *tls.Config
}

func newSettings(cfg config.Serve) (settings, error) {
	s := settings{Serve: cfg}
	s.Listen = cmp.Or(s.Listen, DefaultListen)
	s.GrafanaSignatureHeader = cmp.Or(s.GrafanaSignatureHeader, "X-Grafana-Alerting-Signature")
	return s, cmp.Or(s.readToken(), s.checkListen(), s.parseURL(), s.checkSlackURL(), s.loadCertificate())
}

func (s *settings) readToken() error {
	if s.TokenFile == "" {
		s.Token = strings.TrimSpace(s.Token)
		return nil
	}
	data, err := os.ReadFile(s.TokenFile)
	if err != nil {
		return fmt.Errorf("read the token: %w", err)
	}
	if s.Token = strings.TrimSpace(string(data)); s.Token == "" || strings.ContainsAny(s.Token, "\r\n") {
		return fmt.Errorf("%s must hold the token, on one line", s.TokenFile)
	}
	return nil
}

func (s *settings) checkListen() error {
	host, port, _ := net.SplitHostPort(s.Listen)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("cannot listen on %q; give a host and a port, such as %s", s.Listen, DefaultListen)
	}
	if !isLoopback(host) && s.Token == "" {
		return fmt.Errorf("other machines could reach %s, so it needs a token; set DEJAVU_TOKEN or pass --token-file, or listen on 127.0.0.1:%s", s.Listen, port)
	}
	return nil
}

func (s *settings) parseURL() error {
	if s.URL == "" {
		return nil
	}
	u, err := url.Parse(strings.TrimSuffix(s.URL, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return errors.New("the site's URL must be only a scheme and a host, such as https://dejavu.example.com")
	}
	s.public = *u
	return nil
}

func (s *settings) checkSlackURL() error {
	u, err := url.Parse(s.SlackURL)
	if s.SlackURL == "" || err == nil && (u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && isLoopback(u.Hostname())) {
		return nil
	}
	return errors.New("the Slack URL must start with https://; copy it from the app's Incoming Webhooks page")
}

func (s *settings) loadCertificate() error {
	switch {
	case s.TLSCert == "" && s.TLSKey == "":
		return nil
	case s.TLSCert == "" || s.TLSKey == "":
		return errors.New("TLS needs both --tls-cert and --tls-key")
	}
	pair, err := tls.LoadX509KeyPair(s.TLSCert, s.TLSKey)
	if err != nil {
		return fmt.Errorf("read the certificate %s and its key: %w", s.TLSCert, err)
	}
	s.tls = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	return nil
}

// cautions returns what is allowed but probably not meant.
func (s *settings) cautions() []string {
	const shortToken = 16
	var cautions []string
	caution := func(applies bool, text string) {
		if applies {
			cautions = append(cautions, text)
		}
	}
	host, _, _ := net.SplitHostPort(s.Listen)
	caution(s.Token != "" && len(s.Token) < shortToken, "the token is short enough to guess; make one with openssl rand -hex 32")
	caution(!isLoopback(host) && !s.encrypted(), "without TLS the token crosses the network in the clear")
	caution(s.Token == "" && s.URL != "" && !isLoopback(s.public.Hostname()), "there is no token, so whoever reaches the site's URL can read and write the bank")
	caution(s.SlackURL != "" && s.URL == "", "links in Slack name the address that the server listens on; pass --url if people reach it by another")
	return cautions
}

// encrypted reports whether browsers reach the site through TLS, its own or a proxy's.
func (s *settings) encrypted() bool { return s.tls != nil || s.public.Scheme == "https" }

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
