package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

func newReopen(a *app) *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:   "reopen [ID]",
		Short: "Open a resolved incident again, and make it current",
		Example: `  dejavu reopen
  dejavu reopen INC-7K3Q`,
		Args: needs(0, 1, "one id at most"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			t, err := t.orArgument(args)
			if err != nil {
				return err
			}
			return a.amend(ctx, desk, t, "Reopened", func(t oncall.Occasion) (incident.Incident, error) { return desk.Reopen(ctx, t) })
		}),
	}
	addTargetFlags(cmd, &t.incident, &t.at)
	return cmd
}
