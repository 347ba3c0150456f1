package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory"
)

func newEdit(a *app) *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:   "edit [ID]",
		Short: "Correct an incident's fields",
		Long:  "Correct the fields that the flags name. No later import overrules a correction.",
		Example: `  dejavu edit --service payments-api --severity SEV1
  dejavu edit INC-7K3Q --title "Pool exhausted" --label env=prod`,
		Args: needs(0, 1, "one id at most; put a new title in --title"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			desk, err := a.desk(ctx)
			if err != nil {
				return err
			}
			if t, err = t.orArgument(args); err != nil {
				return err
			}
			edit, err := a.editOf(cmd.Flags())
			if err != nil {
				return err
			}
			return a.amend(ctx, desk, t, "Edited", func(t oncall.Occasion) (incident.Incident, error) { return desk.Edit(ctx, t, edit) })
		},
	}
	flags := cmd.Flags()
	flags.String("title", "", "the title, as `TEXT`")
	flags.String("description", "", "the description, as `TEXT`")
	flags.String("service", "", "the `SERVICE`")
	flags.String("severity", "", "the `SEVERITY`")
	flags.String("cause", "", "the root cause, as `TEXT`")
	flags.String("opened-at", "", "the `TIME` when it began")
	flags.String("resolved-at", "", "the `TIME` when it ended")
	flags.StringSlice("files", nil, "the `PATHS` that were involved, with commas between")
	flags.StringArray("label", nil, "set a label as `NAME=VALUE`; an empty value removes it")
	addTargetFlags(cmd, &t.incident, nil)
	return cmd
}

// editOf returns the edit that the given flags ask for. A flag that is given empty clears its field.
func (a *app) editOf(flags *pflag.FlagSet) (memory.Edit, error) {
	text := func(name string) *string {
		if !flags.Changed(name) {
			return nil
		}
		return new(flags.Lookup(name).Value.String())
	}
	edit := memory.Edit{Title: text("title"), Description: text("description"), Service: text("service"), Severity: text("severity"), RootCause: text("cause")}
	for name, field := range map[string]**time.Time{"opened-at": &edit.OpenedAt, "resolved-at": &edit.ResolvedAt} {
		if given := text(name); given != nil {
			at, err := a.when("--"+name, *given)
			if err != nil {
				return edit, err
			}
			*field = &at
		}
	}
	if files, _ := flags.GetStringSlice("files"); flags.Changed("files") {
		edit.Files = &files
	}
	labels, _ := flags.GetStringArray("label")
	for _, label := range labels {
		name, value, ok := strings.Cut(label, "=")
		if !ok || name == "" {
			return edit, oncall.Invalid("--label %q is not NAME=VALUE", label)
		}
		if edit.Labels == nil {
			edit.Labels = map[string]string{}
		}
		edit.Labels[name] = value
	}
	return edit, nil
}
