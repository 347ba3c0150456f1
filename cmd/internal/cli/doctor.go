package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/memory"
)

func newDoctor(a *app) *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "doctor [--repair]",
		Short: "Check the bank and the settings, and repair damage",
		Long: `Check the settings, the file's pages, the hash chains, the index against the log,
the backups and the permissions. Exits 4 if the bank is damaged, 2 if the
settings are wrong, and 0 if there are only warnings.

--repair rebuilds a damaged bank from all that its file and its backups still
hold, keeps the damaged file, and says what was lost.`,
		Example: "  dejavu doctor\n  dejavu doctor --repair",
		Args:    needs(0, 0, "no arguments"),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), repair) },
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "mend what is found")
	return cmd
}

func (a *app) doctor(ctx context.Context, repair bool) error {
	cfg, loadErr := a.settings()
	if cfg.Home == "" || a.demo && cfg.Bank != config.DemoBank { // there is no telling which bank is meant
		return loadErr
	}
	checkup, err := oncall.Doctor(ctx, cfg, loadErr, repair)
	if err != nil {
		return err
	}
	err = a.print(checkup, func(p *view.Printer) {
		p.Checkup(checkup)
		if slices.ContainsFunc(checkup.Problems, func(p memory.Problem) bool { return p.Repairable }) {
			p.Next(a.commandLine("doctor", "--repair"), "")
		}
	})
	switch {
	case err != nil:
		return err
	case checkup.Damaged:
		return exitCode(exitDamaged)
	case checkup.Misconfigured:
		return exitCode(exitBadInput)
	}
	return nil
}
