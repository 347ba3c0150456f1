package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/memory"
)

type verdictOptions struct {
	report                           oncall.Report
	worked, failed, worse, mitigated bool
	at                               string
}

func newVerdict(a *app) *cobra.Command {
	var opts verdictOptions
	cmd := &cobra.Command{
		Use:   "verdict --worked|--failed|--worse|--mitigated [N | ACTION]",
		Short: "Record how an action went",
		Long: `Record an action's outcome in the current incident.

N is a number from the advice; ACTION is your own words. With neither, a terminal
asks, and a script means the first untried suggestion. --worked resolves the
incident. The others print what to try next.`,
		Example: `  dejavu verdict --worked 1
  dejavu verdict --failed 2 --note "back within a minute"
  dejavu verdict --worked "Roll back pool config" --cmd "helm rollback api"
  dejavu verdict --worked 1 --incident INC-7K3Q --at "6h ago"`,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			return a.verdict(ctx, desk, opts, args)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.worked, "worked", false, "it fixed the trouble")
	flags.BoolVar(&opts.failed, "failed", false, "it did not help")
	flags.BoolVar(&opts.worse, "worse", false, "it made things worse")
	flags.BoolVar(&opts.mitigated, "mitigated", false, "it eased the trouble; the incident stays open")
	flags.StringVar(&opts.report.Note, "note", "", "a `TEXT` to keep with it")
	flags.StringArrayVar(&opts.report.Commands, "cmd", nil, "the `COMMAND` that was run; repeat it for each step")
	flags.StringSliceVar(&opts.report.Used, "used", nil, "the `ID` of a fact or rule that helped")
	flags.StringSliceVar(&opts.report.Unused, "unused", nil, "the `ID` of a fact or rule that did not")
	addTargetFlags(cmd, &opts.report.Incident, &opts.at)
	exclusive(cmd, "worked", "failed", "worse", "mitigated")
	return cmd
}

func (a *app) verdict(ctx context.Context, desk *oncall.Desk, opts verdictOptions, args []string) error {
	report, err := opts.parse(args)
	if err != nil {
		return err
	}
	if report.At, err = a.when("--at", opts.at); err != nil {
		return err
	}
	var receipt oncall.Receipt
	err = a.onIncident(ctx, desk, report.Incident, func(id string) (err error) {
		if report.Incident = id; len(args) == 0 && a.interactive() {
			if err := a.pickAction(ctx, desk, &report); err != nil {
				return err
			}
		}
		receipt, err = desk.Verdict(ctx, report)
		return err
	})
	if errors.Is(err, memory.ErrBusy) {
		return fmt.Errorf("%w; nothing was recorded, so retry with: %s", err, a.retryLine(desk, report))
	} else if err != nil {
		return err
	}
	a.warnIfEarly(report.At, receipt.Incident, receipt.OpenedAt)
	return a.print(receipt, func(p *view.Printer) {
		sayIfDemo(p, desk)
		if p.Receipt(receipt); receipt.Next != nil {
			a.printNext(p, desk, *receipt.Next)
		}
	})
}

func (opts verdictOptions) parse(args []string) (oncall.Report, error) {
	report := opts.report
	switch {
	case opts.worked:
		report.Outcome = incident.Worked
	case opts.failed:
		report.Outcome = incident.Failed
	case opts.worse:
		report.Outcome = incident.Worse
	case opts.mitigated:
		report.Outcome = incident.Mitigated
	default:
		return report, oncall.Invalid("say how it went, with --worked, --failed, --worse or --mitigated")
	}
	text := strings.TrimSpace(strings.Join(args, " "))
	switch number, err := strconv.Atoi(text); {
	case err == nil && number > 0:
		report.Number = number
	case len(args) > 0 && strings.Trim(text, "0123456789 ,.#-") == "":
		return report, oncall.Invalid("%q is not one action; give one number from the advice, or say in words what you did", text)
	case len(args) > 1 && strings.Trim(args[0], "0123456789") == "":
		return report, oncall.Invalid("give either a number or an action in quotes; a remark goes in --note, and an id in --incident")
	default:
		report.Action = text
	}
	return report, nil
}

// retryLine spells the command that records a report later, on the same incident and with the same time.
func (a *app) retryLine(desk *oncall.Desk, report oncall.Report) string {
	args := []string{"verdict", "--" + string(report.Outcome)}
	if focus := desk.Seat.Focus(); report.Incident == "" && len(focus.Keys) == 1 && desk.IsCurrent(focus.Keys[0]) {
		report.Incident = focus.Keys[0].String()
	}
	if report.At.IsZero() {
		report.At = a.Now().UTC()
	}
	add := func(flag string, values ...string) {
		for _, value := range slices.DeleteFunc(values, func(value string) bool { return value == "" }) {
			args = append(args, flag, value)
		}
	}
	add("--incident", report.Incident)
	add("--at", report.At.Format(time.RFC3339))
	add("--note", report.Note)
	add("--cmd", report.Commands...)
	add("--used", report.Used...)
	add("--unused", report.Unused...)
	switch {
	case report.Number > 0:
		args = append(args, strconv.Itoa(report.Number))
	case strings.HasPrefix(report.Action, "-"):
		args = append(args, "--", report.Action)
	case report.Action != "":
		args = append(args, report.Action)
	}
	return a.commandLine(args...)
}
