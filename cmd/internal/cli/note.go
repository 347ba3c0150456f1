package cli

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// maxRecord is the design's limit for one record.
const maxRecord = 4 << 20

func newNote(a *app) *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:   "note TEXT... | -",
		Short: "Add a remark to the current incident",
		Example: `  dejavu note "pool is at 100% on all three pods"
  kubectl top pods | dejavu note -`,
		Args:              needs(1, -1, "the text of the note"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			text, err := a.noteText(ctx, args)
			if err != nil {
				return err
			}
			if len(args) > 1 && t.incident == "" {
				if is, err := desk.IsID(ctx, args[0]); err != nil {
					return err
				} else if is {
					return oncall.Invalid("for a note on %s, use --incident %s; for one that starts with that id, put it all in quotes", args[0], args[0])
				}
			}
			return a.amend(ctx, desk, t, "Noted on", func(t oncall.Occasion) (incident.Incident, error) { return desk.Note(ctx, t, text) })
		}),
	}
	addTargetFlags(cmd, &t.incident, &t.at)
	return cmd
}

// noteText returns the words of a note, or for "-" what a pipe holds.
func (a *app) noteText(ctx context.Context, args []string) (string, error) {
	if !slices.Equal(args, []string{"-"}) {
		return strings.Join(args, " "), nil
	}
	piped, err := io.ReadAll(io.LimitReader(a.input(ctx), maxRecord+1))
	switch {
	case err != nil:
		return "", err
	case len(piped) > maxRecord:
		return "", oncall.Invalid("the note is over the limit of 4 MiB for one record")
	case bytes.IndexByte(piped, 0) >= 0:
		return "", oncall.Invalid("the note is binary data, not text")
	}
	return string(piped), nil
}
