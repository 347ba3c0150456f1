package cli

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/cmd/internal/web"
)

func newServe(a *app) *cobra.Command {
	var given config.Serve
	cmd := &cobra.Command{
		Use:   "serve [--listen ADDR]",
		Short: "Receive webhooks, post advice to Slack, and serve a site for verdicts",
		Long: `Receive alerts at POST /api/v1/alerts, in any format that investigate reads, and
serve a page for each incident with Worked and Failed buttons. Other commands
keep working on the same bank, and with a remote set it keeps that in step.

Secrets come from the environment or from serve: in config.yaml.
  DEJAVU_TOKEN              what senders and people must present; needed
                            to listen on any address but loopback
  DEJAVU_SLACK_URL          an incoming webhook for each new incident's advice
  DEJAVU_PAGERDUTY_SECRET   check PagerDuty's signatures
  DEJAVU_GRAFANA_SECRET     check Grafana's signatures`,
		Example: `  dejavu serve --demo
  dejavu serve --listen :7311 --token-file token --url https://dejavu.example.com`,
		Args:              needs(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
			return a.serve(ctx, desk, given)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&given.Listen, "listen", "", "listen on this `ADDR` (default "+web.DefaultListen+")")
	flags.StringVar(&given.URL, "url", "", "the `URL` at which people reach the site, for links")
	flags.StringVar(&given.TokenFile, "token-file", "", "read the token from this `FILE`")
	flags.StringVar(&given.TLSCert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&given.TLSKey, "tls-key", "", "the PEM `FILE` with the certificate's key")
	return cmd
}

func (a *app) serve(ctx context.Context, desk *oncall.Desk, given config.Serve) error {
	cfg := desk.Config.Serve
	cfg.Listen, cfg.URL, cfg.TokenFile = cmp.Or(given.Listen, cfg.Listen), cmp.Or(given.URL, cfg.URL), cmp.Or(given.TokenFile, cfg.TokenFile)
	cfg.TLSCert, cfg.TLSKey = cmp.Or(given.TLSCert, cfg.TLSCert), cmp.Or(given.TLSKey, cfg.TLSKey)
	var log slog.Handler = slog.NewTextHandler(a.Stderr, nil)
	if a.json {
		log = slog.NewJSONHandler(a.Stderr, nil)
	}
	server, err := web.Listen(desk, cfg, slog.New(log))
	if err != nil {
		return err
	}
	serving := struct {
		Bank   string `json:"bank"`
		Listen string `json:"listen"`
		URL    string `json:"url"`
	}{desk.Bank(), server.Addr(), server.URL()}
	_ = a.print(serving, func(p *view.Printer) { // a server has its use with nobody reading
		p.Say("Serving the %s bank at %s", serving.Bank, serving.URL)
		p.Say("Send alerts to %s/api/v1/alerts", serving.URL)
	})
	return server.Serve(ctx)
}
