package config

import (
	"cmp"
	"path/filepath"
)

// Serve is the settings of `dejavu serve`. They are checked when it starts, and its secrets are never printed.
type Serve struct {
	// Listen is a host and a port.
	Listen string `yaml:"listen"`
	// URL is where people reach the site, when that is not the address that it listens on.
	URL string `yaml:"url"`
	// Token is what senders and people must present. TokenFile holds it instead.
	Token     string `yaml:"token"`
	TokenFile string `yaml:"token_file"`
	TLSCert   string `yaml:"tls_cert"`
	TLSKey    string `yaml:"tls_key"`
	// SlackURL is an incoming webhook, to which each new incident's advice is posted.
	SlackURL string `yaml:"slack_url"`
	// PagerDutySecret and GrafanaSecret make signatures from those senders compulsory.
	PagerDutySecret string `yaml:"pagerduty_secret"`
	GrafanaSecret   string `yaml:"grafana_secret"`
	// GrafanaSignatureHeader and GrafanaTimestampHeader repeat the settings of Grafana's contact point.
	GrafanaSignatureHeader string `yaml:"grafana_signature_header"`
	GrafanaTimestampHeader string `yaml:"grafana_timestamp_header"`
}

// complete lets the environment beat the file, whose paths start from the home.
func (s *Serve) complete(home string, getenv func(string) string) {
	for _, path := range []*string{&s.TokenFile, &s.TLSCert, &s.TLSKey} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(home, *path)
		}
	}
	if token := getenv("DEJAVU_TOKEN"); token != "" {
		s.Token, s.TokenFile = token, ""
	}
	s.SlackURL = cmp.Or(getenv("DEJAVU_SLACK_URL"), s.SlackURL)
	s.PagerDutySecret = cmp.Or(getenv("DEJAVU_PAGERDUTY_SECRET"), s.PagerDutySecret)
	s.GrafanaSecret = cmp.Or(getenv("DEJAVU_GRAFANA_SECRET"), s.GrafanaSecret)
}
