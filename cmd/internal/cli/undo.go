package cli

import (
	"context"
	"fmt"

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
			if err := a.confirmUndo(ctx, desk); err != nil {
				return err
			}
			undoing, err := desk.Undo(ctx)
			if err != nil {
				return err
			}
			return a.print(undoing, func(p *view.Printer) { p.Undoing(undoing) })
		}),
	}
}

// confirmUndo asks a person first when the last command may not be the one
// that they have in mind: an import, or work on another terminal's incident.
func (a *app) confirmUndo(ctx context.Context, desk *oncall.Desk) error {
	if !a.interactive() {
		return nil
	}
	undoing, err := desk.WouldUndo(ctx)
	if err != nil {
		return err
	}
	var question string
	switch first := undoing.Events[0]; {
	case first.Type == "incident.imported":
		question = fmt.Sprintf("Your last command imported %s. Undo that?", view.Count(undoing.Count, "record"))
	case (first.Type == "incident.verdict" || first.Type == "incident.noted") && !desk.IsCurrent(first.Subject):
		question = fmt.Sprintf("Your last command was on %s, not this terminal's incident (%s). Undo that?", first.ID, first.Text)
	default:
		return nil
	}
	choices := []view.Choice{{Key: 'y', Label: "undo it"}, {Key: 'n', Label: "keep it"}}
	a.aside().Menu(question, choices)
	key, err := a.pick(ctx, choices)
	if err == nil && key != 'y' {
		return context.Canceled
	}
	return err
}
