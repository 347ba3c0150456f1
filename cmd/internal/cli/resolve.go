package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

func newResolve(a *app) *cobra.Command {
	var (
		t                      target
		ending                 oncall.Ending
		selfHealed, falseAlarm bool
	)
	cmd := &cobra.Command{
		Use:   "resolve [ID]",
		Short: "Close an incident without crediting any action",
		Long: `Close an incident without crediting any action. To credit one, use
"dejavu verdict --worked". On a resolved incident, this adds the cause.`,
		Example: `  dejavu resolve --self-healed
  dejavu resolve --cause "pool size was halved" --change 1a2b3c4`,
		Args: needs(0, 1, "one id at most; put the cause in --cause"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			t, err := t.orArgument(args)
			if err != nil {
				return err
			}
			if selfHealed {
				ending.Resolution = incident.SelfHealed
			} else if falseAlarm {
				ending.Resolution = incident.FalseAlarm
			}
			return a.amend(ctx, desk, t, "Resolved", func(t oncall.Occasion) (incident.Incident, error) {
				in, err := desk.Resolve(ctx, t, ending)
				for _, verdict := range in.Outcomes() {
					if verdict.Worked && ending.Resolution != "" {
						a.warn(fmt.Sprintf("%q still counts as having worked; if it did not, give it --failed", verdict.Action))
					}
				}
				return in, err
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&ending.Cause, "cause", "", "the root cause, as `TEXT`")
	flags.StringVar(&ending.Change, "change", "", "the git `REF` of the change that caused it")
	flags.StringArrayVar(&ending.Repos, "repo", nil, "the git `DIR` that has that change")
	flags.BoolVar(&selfHealed, "self-healed", false, "it cleared by itself")
	flags.BoolVar(&falseAlarm, "false-alarm", false, "nothing was wrong")
	addTargetFlags(cmd, &t.incident, &t.at)
	exclusive(cmd, "self-healed", "false-alarm")
	return cmd
}
