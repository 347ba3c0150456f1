package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

type checkOptions struct {
	changeset   oncall.Changeset
	format      reportFormat
	failOnMatch bool
}

func newCheck(a *app) *cobra.Command {
	var opts checkOptions
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Say which changed files have a past in incidents",
		Long: `Before a merge, say which files were involved in incidents or changed just before
them, and what fixed those. A folder stands for all that is in it. With no FILE,
git says what this branch has changed, uncommitted work included.

It writes nothing, and a match exits 0 unless --fail-on-match is given.`,
		Example: `  dejavu --demo check db/pool.py
  dejavu check --base origin/main
  dejavu check --base origin/main --history incidents.jsonl --format markdown`,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			opts.changeset.Files = args
			return a.check(ctx, desk, opts)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.changeset.Base, "base", "", "check what has changed since the branch left this git `REF`")
	flags.StringVar(&opts.changeset.History, "history", "", "read incidents from this export `FILE`, not from the bank")
	flags.BoolVar(&opts.failOnMatch, "fail-on-match", false, "exit 1 if any file has a past")
	addReportFormat(cmd, &opts.format)
	return cmd
}

func (a *app) check(ctx context.Context, desk *oncall.Desk, opts checkOptions) error {
	checked, err := desk.Check(ctx, opts.changeset)
	if err != nil {
		return err
	}
	if checked.Incidents == 0 {
		a.warn("there are no incidents to check against; import some, or name an export with --history")
	}
	err = a.print(checked, func(p *view.Printer) {
		if opts.format == markdownReport {
			p.CheckedMarkdown(checked)
		} else {
			p.Checked(checked)
		}
	})
	if err == nil && opts.failOnMatch && len(checked.Risks) > 0 {
		return exitCode(exitFailed)
	}
	return err
}
