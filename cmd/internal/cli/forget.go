package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

func newForget(a *app) *cobra.Command {
	var erasure oncall.Erasure
	cmd := &cobra.Command{
		Use:   "forget ID [--note N | --verdict N] [--yes]",
		Short: "Erase an incident, a fact, a note or a verdict for good",
		Long: `Erase the text of an incident or a fact, or of one note or verdict, from the log,
the index, the file's free pages and the backups. It cannot be undone, and no
import brings it back. Damaged files that a repair kept are deleted.

N is the number that dejavu show gives. A terminal asks before erasing; a script
must give --yes and the whole id.`,
		Example: "  dejavu forget INC-7K3QD2M9\n  dejavu forget INC-7K3QD2M9 --note 2 --yes",
		Args:    needs(1, 1, "the id of one incident or fact"),
	}
	cmd.RunE = a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
		if cmd.Flags().Changed("note") && erasure.Note < 1 || cmd.Flags().Changed("verdict") && erasure.Verdict < 1 {
			return oncall.Invalid("notes and verdicts are numbered from 1")
		}
		erasure.ID = args[0]
		return a.forget(ctx, desk, erasure)
	})
	cmd.Flags().IntVar(&erasure.Note, "note", 0, "erase only note `N`")
	cmd.Flags().IntVar(&erasure.Verdict, "verdict", 0, "erase only verdict `N`")
	cmd.Flags().BoolVarP(&erasure.Unconfirmed, "yes", "y", false, "do not ask")
	exclusive(cmd, "note", "verdict")
	return cmd
}

func (a *app) forget(ctx context.Context, desk *oncall.Desk, erasure oncall.Erasure) error {
	target, err := desk.Aim(ctx, erasure)
	if err != nil {
		return err
	}
	if !erasure.Unconfirmed {
		if !a.interactive() {
			return oncall.Invalid("forgetting %s cannot be undone; add --yes to go ahead", target)
		}
		a.aside().Say("%s: %s", target, target.Text)
		answer, err := a.ask(ctx, "Erase it for good? [y/N] ")
		if err != nil {
			return err
		}
		if !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
			a.aside().Say("Nothing was erased.")
			return exitCode(exitFailed)
		}
	}
	if err := desk.Forget(ctx, target); err != nil {
		return err
	}
	return a.print(target, func(p *view.Printer) {
		sayIfDemo(p, desk)
		p.Say("Erased %s from the log, the index and the backups.", target)
	})
}
