package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

func newShow(a *app) *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:   "show [ID]",
		Short: "Show an incident's timeline, or a fact's",
		Long:  "Show an incident, or the current one: who did what, and when. Any unique prefix\nof an id will do, in any letter case.",
		Example: `  dejavu show
  dejavu show inc-7k3`,
		Args: needs(0, 1, "one id at most"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			t, err := t.orArgument(args)
			if err != nil {
				return err
			}
			if desk.NamesFact(ctx, t.incident) {
				return a.showFact(ctx, desk, t.incident)
			}
			return a.onIncident(ctx, desk, t.incident, func(id string) error {
				timeline, err := desk.Show(ctx, id)
				if err != nil {
					return err
				}
				return a.print(timeline, func(p *view.Printer) {
					sayIfDemo(p, desk)
					p.Timeline(timeline)
				})
			})
		}),
	}
	addTargetFlags(cmd, &t.incident, nil)
	return cmd
}
