package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/mcp"
	"dejavu/cmd/internal/oncall"
)

func newMCP(a *app) *cobra.Command {
	var readOnly, trusted bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the bank to an AI agent, over MCP on standard input and output",
		Long: `Serve one bank to an agent over the Model Context Protocol. The agent's client
starts this command; put it in the client's settings.

An agent's verdicts bear its name and wait in "dejavu review".`,
		Example: `  dejavu mcp --bank payments
  dejavu mcp --read-only`,
		Args: needs(0, 0, "no arguments"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
			opts := mcp.Options{Trust: oncall.Reviewed, Version: buildVersion(), Warn: a.warn}
			if readOnly {
				opts.Trust = oncall.ReadOnly
			} else if trusted {
				opts.Trust = oncall.Trusted
			}
			if _, ok := terminal(a.Stdin); ok {
				a.aside().Say("Waiting for an MCP client to speak. A client starts this command itself; Ctrl-C ends it.")
			}
			return mcp.Serve(ctx, desk, a.Stdin, a.Stdout, opts)
		}),
	}
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "offer no tool that writes")
	cmd.Flags().BoolVar(&trusted, "trust-verdicts", false, "let the agent's verdicts count without review")
	exclusive(cmd, "read-only", "trust-verdicts")
	return cmd
}
