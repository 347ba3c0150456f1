package cli

import (
	"bufio"
	"context"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident/history"
)

func newExport(a *app) *cobra.Command {
	var format string
	var events bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print all incidents, or the whole event log",
		Long: `Print all incidents, oldest first, one JSON object a line. With --events, print
the whole log, which also has facts, merges and who did what. import reads both.`,
		Example: `  dejavu export > incidents.jsonl
  dejavu export --format csv > incidents.csv
  dejavu export --events | ssh other-host dejavu import -`,
		Args: needs(0, 0, "no arguments; redirect its output to a file"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, _ []string) error {
			if events {
				return a.exportEvents(ctx, desk)
			}
			return a.exportIncidents(ctx, desk, format)
		}),
	}
	cmd.Flags().StringVar(&format, "format", "jsonl", "the `FORMAT`: jsonl, csv or markdown")
	cmd.Flags().BoolVar(&events, "events", false, "print the event log")
	exclusive(cmd, "format", "events")
	return cmd
}

func (a *app) exportIncidents(ctx context.Context, desk *oncall.Desk, format string) error {
	if a.json && format != "jsonl" {
		return oncall.Invalid("--json and --format %s cannot go together", format)
	}
	writer, err := history.NewWriter(a.Stdout, format)
	if err != nil {
		return oncall.Invalid("%w", err)
	}
	for in, err := range desk.Incidents(ctx) {
		if err == nil {
			err = writer.Write(in)
		}
		if err != nil {
			return err
		}
	}
	return writer.Close()
}

func (a *app) exportEvents(ctx context.Context, desk *oncall.Desk) error {
	out := bufio.NewWriter(a.Stdout)
	for event, err := range desk.Events(ctx) {
		if err == nil {
			err = writeJSON(out, event)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}
