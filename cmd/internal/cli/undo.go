package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

func newUndo(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "undo",
		Short:   "Take back your last command",
		Long:    "Retract your own last command in this bank, and say what it was. Repeat it to go\nfurther back. Only forget cannot be undone.",
		Example: "  dejavu undo",
		Args:    needs(0, 0, "no arguments"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
			undoing, err := desk.Undo(ctx)
			if err != nil {
				return err
			}
			return a.print(undoing, func(p *view.Printer) { p.Undoing(undoing) })
		}),
	}
}
