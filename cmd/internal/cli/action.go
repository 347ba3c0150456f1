package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

func newAction(a *app) *cobra.Command {
	show := func(action oncall.Action, err error) error {
		if err != nil {
			return err
		}
		return a.print(action, func(p *view.Printer) { p.Actions([]oncall.Action{action}) })
	}
	return parent("action", "See and overrule which wordings count as one action",
		&cobra.Command{
			Use:     "list [TEXT...]",
			Short:   "List the recorded actions, with their wordings",
			Example: "  dejavu action list restart",
			RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
				actions, err := desk.Actions(ctx, strings.Join(args, " "))
				if err != nil {
					return err
				} else if len(actions) == 0 {
					a.aside().Say("No recorded action matches.")
				}
				return printList(a, actions, func(p *view.Printer) { p.Actions(actions) })
			}),
		},
		&cobra.Command{
			Use:     "merge ACTION INTO",
			Short:   "Count two actions as one",
			Example: `  dejavu action merge "Kick the pods" "Restart service"`,
			Args:    needs(2, 2, "two actions, each in quotes"),
			RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
				return show(desk.MergeActions(ctx, args[0], args[1]))
			}),
		},
		&cobra.Command{
			Use:     "split WORDING",
			Short:   "Count a wording apart from those that it was taken for",
			Example: `  dejavu action split "Reboot the database"`,
			Args:    needs(1, 1, "one wording, in quotes"),
			RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
				return show(desk.SplitAction(ctx, args[0]))
			}),
		},
	)
}
