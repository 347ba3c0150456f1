package cli

import (
	"context"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
)

func newMaintain(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "maintain",
		Short:   "Sync and back up the bank if that is due",
		Long:    "Other commands start this in the background. It prints nothing unless it fails.",
		Example: "  dejavu maintain --bank payments",
		Hidden:  true,
		Args:    needs(0, 0, "no arguments"),
		RunE:    a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error { return desk.Maintain(ctx) }),
	}
}

// maintainAfter starts the maintenance process if a command that has ended leaves work for it.
func (a *app) maintainAfter(cmd *cobra.Command, code int) {
	if a.Detach == nil || a.opened == nil || code > exitFailed {
		return
	}
	switch cmd.Name() {
	case "maintain", cobra.ShellCompRequestCmd:
		return
	}
	for _, flag := range []string{"dry-run", "no-memory", "read-only"} {
		if set, _ := cmd.Flags().GetBool(flag); set { // these promise to write nothing
			return
		}
	}
	if a.opened.MaintenanceDue() {
		_ = a.Detach("maintain", "--bank", a.opened.Bank()) // the work stays due, and the next command tries again
	}
}

// detach starts this program again, at low priority and free of this process's terminal and pipes.
func detach(args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, args...)
	if err := startDetached(cmd); err != nil {
		return err
	}
	return cmd.Process.Release()
}
