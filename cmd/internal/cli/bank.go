package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

func newBank(a *app) *cobra.Command {
	return parent("bank", "List the banks, which are separate memories", &cobra.Command{
		Use:     "list",
		Short:   "List the banks",
		Long:    "List the banks. --bank NAME or $DEJAVU_BANK picks one; writing to it creates it.",
		Example: "  dejavu bank list",
		Args:    needs(0, 0, "no arguments"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
			banks, err := desk.Banks(ctx)
			if err != nil {
				return err
			}
			return printList(a, banks, func(p *view.Printer) { p.Banks(banks) })
		}),
	})
}
