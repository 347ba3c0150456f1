package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

type reviewOptions struct {
	list                 bool
	accept, reject, flip []string
	as                   string
}

func newReview(a *app) *cobra.Command {
	var opts reviewOptions
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Accept or reject what dejavu has inferred",
		Long: `Decide on proposals: fixes read from prose, agents' verdicts, and the digest's
rules, merges and archives. None counts until it is accepted, and a rejected one
does not return. A terminal takes one key for each, recurring kinds first.`,
		Example: `  dejavu review
  dejavu review --list
  dejavu review --accept P-7K3Q --as "Restart riak" --reject P-D2M9`,
		Args: needs(0, 0, "no arguments; name proposals with --accept, --flip or --reject"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
			if len(opts.accept)+len(opts.reject)+len(opts.flip) > 0 || opts.as != "" {
				return a.reviewNamed(ctx, desk, opts)
			}
			return a.reviewAll(ctx, desk, opts.list)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.list, "list", false, "only list what waits")
	flags.StringSliceVar(&opts.accept, "accept", nil, "accept the proposal with this `ID`")
	flags.StringSliceVar(&opts.flip, "flip", nil, "accept the one with this `ID`, with the opposite outcome")
	flags.StringSliceVar(&opts.reject, "reject", nil, "reject the one with this `ID`")
	flags.StringVar(&opts.as, "as", "", "reword the accepted one as `TEXT`")
	for _, name := range []string{"accept", "flip", "reject"} {
		exclusive(cmd, "list", name)
	}
	return cmd
}

func (a *app) reviewNamed(ctx context.Context, desk *oncall.Desk, opts reviewOptions) error {
	accepted := len(opts.accept) + len(opts.flip)
	if opts.as != "" && accepted != 1 {
		return oncall.Invalid("--as rewords one proposal, so it needs exactly one --accept or --flip")
	}
	pending, err := desk.FindPending(ctx, slices.Concat(opts.accept, opts.flip, opts.reject))
	if err != nil {
		return err
	}
	var rulings []oncall.Ruling
	for i, item := range pending {
		ruling := oncall.Ruling{Pending: item, Decision: incident.Rejected}
		if i < accepted {
			ruling.Decision, ruling.Flipped, ruling.Reworded = incident.Accepted, i >= len(opts.accept), desk.Redactor.Text(opts.as)
		}
		rulings = append(rulings, ruling)
	}
	if err := desk.Review(ctx, rulings...); err != nil {
		return err
	}
	return printList(a, rulings, func(p *view.Printer) {
		for _, ruling := range rulings {
			p.Ruling(ruling)
		}
	})
}

func (a *app) reviewAll(ctx context.Context, desk *oncall.Desk, onlyList bool) error {
	pending, err := desk.Pending(ctx)
	switch {
	case err != nil:
		return err
	case len(pending) == 0:
		a.aside().Say("Nothing waits for review.")
		return nil
	case onlyList || !a.interactive():
		return printList(a, pending, func(p *view.Printer) {
			for _, item := range pending {
				p.Pending(item)
			}
		})
	}
	for i, item := range pending {
		a.aside().Say("%d of %d", i+1, len(pending))
		ruling, quit, err := a.askRuling(ctx, item)
		if err != nil || quit {
			return err
		}
		if ruling.Reworded = desk.Redactor.Text(ruling.Reworded); ruling.Decision != "" {
			if err := desk.Review(ctx, ruling); err != nil {
				return err
			}
			a.out().Ruling(ruling)
		}
		a.aside().Blank()
	}
	return nil
}

// askRuling asks about one proposal. A ruling without a decision skips it.
func (a *app) askRuling(ctx context.Context, item oncall.Pending) (ruling oncall.Ruling, quit bool, err error) {
	choices := []view.Choice{{Key: 'a', Label: "accept"}}
	if item.Proposal != nil || item.Type == string(incident.RuleFinding) {
		choices = append(choices, view.Choice{Key: 'e', Label: "edit"})
	}
	if item.Proposal != nil {
		choices = append(choices, view.Choice{Key: 'f', Label: "flip"})
	}
	choices = append(choices, view.Choice{Key: 'r', Label: "reject"}, view.Choice{Key: 's', Label: "skip"}, view.Choice{Key: keyQuit, Label: "quit"})
	a.aside().Pending(item)
	a.aside().Keys(choices)

	ruling.Pending = item
	key, err := a.pick(ctx, choices)
	switch key {
	case 'a', 'f':
		ruling.Decision, ruling.Flipped = incident.Accepted, key == 'f'
	case 'e':
		if ruling.Reworded, err = a.ask(ctx, "Accept it as: "); ruling.Reworded != "" {
			ruling.Decision = incident.Accepted
		}
	case 'r':
		ruling.Decision = incident.Rejected
	}
	return ruling, key == keyQuit, err
}
