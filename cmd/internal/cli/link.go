package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

func newLink(a *app) *cobra.Command {
	var not, duplicate bool
	cmd := &cobra.Command{
		Use:   "link [A] B",
		Short: "Say that two incidents are, or are not, the same trouble",
		Long: `Say that incidents A and B are the same kind, however they were worded. Later
alerts with either wording recall both. With one id, A is the current incident.`,
		Example: `  dejavu link INC-0004 INC-0031
  dejavu link --not INC-0011
  dejavu link --duplicate INC-0004 PD-1182`,
		Args: needs(1, 2, "the ids of two incidents, or of one beside the current incident"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			relation, said := incident.SameKind, "%s and %s are now one kind."
			if not {
				relation, said = incident.DifferentKind, "%s and %s will not be matched with each other."
			} else if duplicate {
				relation, said = incident.Duplicate, "%s and %s now count as one episode."
			}
			if len(args) == 1 {
				args = []string{"", args[0]}
			}
			return a.onIncident(ctx, desk, args[0], func(id string) error {
				linking, err := desk.Link(ctx, id, args[1], relation)
				if err != nil {
					return err
				}
				return a.print(linking, func(p *view.Printer) { p.Say(said, linking.Incident, linking.Other) })
			})
		}),
	}
	cmd.Flags().BoolVar(&not, "not", false, "they are different kinds: never match them")
	cmd.Flags().BoolVar(&duplicate, "duplicate", false, "they are one episode: count it once")
	exclusive(cmd, "not", "duplicate")
	return cmd
}
