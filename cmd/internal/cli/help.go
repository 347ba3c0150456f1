package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
)

// newHelp replaces cobra's help command, which succeeds when there is no such command.
func newHelp(root *cobra.Command) *cobra.Command {
	help := &cobra.Command{
		Use:     "help [COMMAND...]",
		Short:   "Explain a command",
		Example: "  dejavu help verdict",
		RunE: func(_ *cobra.Command, args []string) error {
			cmd, rest, err := root.Find(args)
			if err != nil || len(rest) > 0 {
				return oncall.Invalid("there is no command %q; dejavu --help lists them", strings.Join(args, " "))
			}
			cmd.InitDefaultHelpFlag()
			return cmd.Help()
		},
	}
	root.SetHelpCommand(help)
	return help
}
