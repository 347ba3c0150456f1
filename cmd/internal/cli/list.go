package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/memory"
)

type listOptions struct {
	filter               memory.Filter
	status, since, until string
	limit                int
}

func newList(a *app) *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:   "list [TEXT...]",
		Short: "List or search incidents, newest first",
		Example: `  dejavu list --status open
  dejavu list pool exhausted --service payments-api --since 30d`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			opts.filter.Text = strings.Join(args, " ")
			return a.list(ctx, desk, opts)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.filter.Service, "service", "", "only those of this `SERVICE`")
	flags.StringVar(&opts.status, "status", "", "only those with this `STATUS`: open or resolved")
	flags.BoolVar(&opts.filter.WantsVerdict, "wants-verdict", false, "only those whose fix nobody has recorded")
	flags.StringVar(&opts.since, "since", "", "only those opened at or after this `TIME`")
	flags.StringVar(&opts.until, "until", "", "only those opened up to this `TIME`")
	flags.IntVarP(&opts.limit, "limit", "n", 50, "list at most `N`; 0 lists all")
	return cmd
}

func (a *app) list(ctx context.Context, desk *oncall.Desk, opts listOptions) (err error) {
	filter := opts.filter
	if filter.Status = incident.Status(strings.ToLower(opts.status)); filter.Status != "" && filter.Status != incident.Open && filter.Status != incident.Resolved {
		return oncall.Invalid("--status %q is neither open nor resolved", opts.status)
	}
	if filter.Since, err = a.anyTime("--since", opts.since); err != nil {
		return err
	}
	if filter.Until, err = a.until("--until", opts.until); err != nil {
		return err
	}
	if opts.limit < 0 {
		return oncall.Invalid("--limit cannot be negative")
	} else if opts.limit == 0 {
		opts.limit = 1 << 30
	}
	found, more, err := desk.List(ctx, filter, opts.limit)
	if err != nil {
		return err
	}
	err = printList(a, found, func(p *view.Printer) { p.List(found) })
	sayIfDemo(a.aside(), desk)
	switch {
	case more:
		a.aside().Say("These are the newest %d; --limit 0 lists all.", len(found))
	case len(found) == 0 && filter == memory.Filter{}:
		a.sayHowToFill(a.aside())
	case len(found) == 0:
		a.aside().Say("No incident matches.")
	}
	return err
}
