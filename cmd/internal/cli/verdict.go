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
	report oncall.Report
	at     string
	// attached is an action that was given as the outcome's value, as in --worked=2.
	attached []string
}

// An outcomeFlag is a switch that also takes an action, where a plain one would read "=1" as "true".
type outcomeFlag struct {
	outcome incident.Outcome
	opts    *verdictOptions
}

func (outcomeFlag) Type() string     { return "bool" }
func (outcomeFlag) IsBoolFlag() bool { return true }
func (outcomeFlag) String() string   { return "false" }

func (f outcomeFlag) Set(value string) error {
	if value == "false" {
		return errors.New("name the outcome that did happen")
	}
	if f.opts.report.Outcome = f.outcome; value != "true" {
		f.opts.attached = []string{value}
	}
	return nil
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
			if err := checkQuoted(a.Args); err != nil {
				return err
			}
			return a.verdict(ctx, desk, opts, append(opts.attached, args...))
		}),
	}
	flags := cmd.Flags()
	outcome := func(outcome incident.Outcome, usage string) {
		flags.VarPF(outcomeFlag{outcome, &opts}, string(outcome), "", usage).NoOptDefVal = "true"
	}
	outcome(incident.Worked, "it fixed the trouble")
	outcome(incident.Failed, "it did not help")
	outcome(incident.Worse, "it made things worse")
	outcome(incident.Mitigated, "it eased the trouble; the incident stays open")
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
	if receipt.Meant > 0 {
		a.warn(fmt.Sprintf("%q counts as an action of its own; if you meant number %d, run %s", receipt.Action, receipt.Meant, a.commandLine("undo")))
	}
	return a.print(receipt, func(p *view.Printer) {
		sayIfDemo(p, desk)
		if p.Receipt(receipt); receipt.Next != nil {
			a.printNext(p, desk, *receipt.Next)
			if receipt.Outcome == incident.Mitigated {
				p.Say("If it holds: %s", a.commandLine("resolve", receipt.Incident))
			}
		}
	})
}

func (opts verdictOptions) parse(args []string) (oncall.Report, error) {
	report := opts.report
	if report.Outcome == "" {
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

// checkQuoted refuses a command line on which a flag's words seem to have lost
// their quotes, as in --note rolled back, for the rest would be taken for the action.
func checkQuoted(line []string) error {
	for i := 0; i+2 < len(line) && line[i] != "--"; i++ {
		flag, value, next := line[i], line[i+1], line[i+2]
		_, notNumber := strconv.Atoi(next)
		bareWord := notNumber != nil && !strings.HasPrefix(next, "-") && !strings.Contains(value+next, " ")
		if bareWord && (flag == "--note" || flag == "--cmd") || flag == "--at" && next == "ago" {
			return oncall.Invalid("is %q part of %s, or the action? put the flag's words in quotes, and the action before it", next, flag)
		}
	}
	return nil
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
	case strings.HasPrefix(report.Action, "-") || report.Action != "" && !strings.Contains(report.Action, " "):
		args = append(args, "--", report.Action)
	case report.Action != "":
		args = append(args, report.Action)
	}
	return a.commandLine(args...)
}
