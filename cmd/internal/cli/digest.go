package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

type digestOptions struct {
	since  string
	format reportFormat
}

func newDigest(a *app) *cobra.Command {
	var opts digestOptions
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Say what recurs, what goes together and what is getting worse",
		Long: `Read the whole history for a handover or a cron job: what happened lately, what
recurs and what it costs, fixes that fail, patterns, and control charts.

--since bounds only what counts as lately. A strong pattern, a fact that nobody
uses and actions that look alike become proposals for dejavu review; nothing else
changes. If a phase fails, the rest is printed and the exit code is 1.`,
		Example: `  dejavu digest
  dejavu digest --since 7d --format markdown
  dejavu --demo digest`,
		Args: needs(0, 0, "no arguments"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error { return a.digest(ctx, desk, opts) }),
	}
	cmd.Flags().StringVar(&opts.since, "since", "24h", "count what opened or ended from this `TIME` on as lately")
	addReportFormat(cmd, &opts.format)
	return cmd
}

func (a *app) digest(ctx context.Context, desk *oncall.Desk, opts digestOptions) error {
	since, err := a.when("--since", opts.since)
	if err != nil {
		return err
	}
	g, err := desk.Digest(ctx, since)
	for _, warning := range g.Warnings {
		a.warn(warning)
	}
	if err != nil {
		return err
	}
	err = a.print(g, func(p *view.Printer) {
		switch review := a.commandLine("review"); {
		case opts.format == markdownReport:
			p.DigestMarkdown(g, review)
		case !desk.Store.Exists():
			a.sayHowToFill(p)
		default:
			p.Digest(g, review)
		}
	})
	if failed := g.Failed(); err == nil && len(failed) > 0 {
		return fmt.Errorf("the digest is incomplete, as these phases failed: %s", strings.Join(failed, ", "))
	}
	return err
}

// A reportFormat is the value of --format for a command that prints a report.
type reportFormat string

const markdownReport reportFormat = "markdown"

func addReportFormat(cmd *cobra.Command, format *reportFormat) {
	*format = "text"
	cmd.Flags().Var(format, "format", "print as `FORMAT`: text or markdown")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "markdown"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	exclusive(cmd, "format", "json")
}

func (f *reportFormat) String() string { return string(*f) }
func (*reportFormat) Type() string     { return "format" }

func (f *reportFormat) Set(text string) error {
	switch strings.ToLower(text) {
	case "text", "terminal":
		*f = "text"
	case "markdown", "md":
		*f = markdownReport
	default:
		return errors.New("it is text or markdown; for JSON, use --json")
	}
	return nil
}
