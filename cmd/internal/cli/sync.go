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

func newSync(a *app) *cobra.Command {
	var remote string
	cmd := &cobra.Command{
		Use:   "sync [--remote URL]",
		Short: "Share the bank with your team through PostgreSQL",
		Long: `Send the team's database what only this bank has, and fetch what it lacks. The
bank stays a full copy, so advice never waits for the server.

The remote is --remote, else $DEJAVU_REMOTE, else "remote:" in config.yaml. With
either of the last two, commands sync in the background by themselves. The PG*
variables and ~/.pgpass fill in what the address leaves out.`,
		Example: `  dejavu sync
  dejavu sync --remote postgres://oncall@db.example.com/dejavu
  dejavu sync --bank payments --remote "host=db.example.com dbname=dejavu"`,
		Args: needs(0, 0, "no arguments; give the address as --remote URL, in quotes if it has spaces"),
	}
	cmd.RunE = a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
		if cmd.Flags().Changed("remote") && remote == "" {
			return oncall.Invalid("--remote is empty")
		}
		return a.sync(ctx, desk, remote)
	})
	cmd.Flags().StringVar(&remote, "remote", "", "the database's `URL`, or its key=value pairs")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		fault, _, _ := strings.Cut(err.Error(), " in -") // what follows is the whole argument, password and all
		return errors.New(fault)
	})
	return cmd
}

func (a *app) sync(ctx context.Context, desk *oncall.Desk, remote string) error {
	progress := a.newProgress()
	synced, err := desk.Sync(ctx, remote, func(pushed, pulled int) {
		progress.show(fmt.Sprintf("pushed %s and pulled %d", view.Count(pushed, "event"), pulled))
	})
	progress.clear()
	for _, warning := range synced.Warnings {
		a.warn(warning)
	}
	if err != nil {
		if synced.Pushed+synced.Pulled > 0 && !a.json {
			a.aside().Synced(synced)
		}
		return err
	}
	return a.print(synced, func(p *view.Printer) {
		if p.Synced(synced); desk.Config.Remote == "" {
			p.Say(`To have this done for you, add "remote: URL" to %s.`, desk.Config.Path())
		}
	})
}
