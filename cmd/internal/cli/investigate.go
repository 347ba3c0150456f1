package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/incident/alerts"
	"dejavu/seed"
)

type investigateOptions struct {
	alertSource
	inquiry      oncall.Inquiry
	scenario, at string
	narrate      bool
	budget       budget
}

func newInvestigate(a *app) *cobra.Command {
	var opts investigateOptions
	cmd := &cobra.Command{
		Use:   "investigate [TEXT... | - | -f FILE]",
		Short: "Say what to do first about an alert, and what to avoid",
		Long: `Recall the incidents that are like an alert, and say what worked and what did not.

The alert may be words, a webhook payload, a paste from chat or raw logs; the
format is detected. It opens an incident, or rejoins the open one for the same
alert, and makes that the current incident for "dejavu verdict".`,
		Example: `  dejavu investigate "Checkout 500s: DB connection pool exhausted"
  amtool alert query -o json | dejavu investigate
  kubectl logs deploy/ledger | dejavu investigate --service ledger
  dejavu investigate --scenario credential_stuffing`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.demo = a.demo || opts.scenario != ""
			return a.investigate(cmd.Context(), opts, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.file, "file", "f", "", "read the alert from a `FILE`")
	flags.StringVar(&opts.format, "format", "", "read it in this `FORMAT` instead of detecting one")
	flags.StringVar(&opts.inquiry.Service, "service", "", "the `SERVICE` that it is about")
	flags.StringArrayVar(&opts.inquiry.Repos, "repo", nil, "look for recent changes in this git `DIR`")
	flags.StringVar(&opts.at, "at", "", "the `TIME` when it came, such as \"40m ago\"")
	flags.BoolVar(&opts.inquiry.DryRun, "dry-run", false, "answer, and write nothing")
	flags.BoolVar(&opts.inquiry.NoMemory, "no-memory", false, "give the generic answer, for comparison")
	flags.BoolVar(&opts.inquiry.Explain, "explain", false, "show the scores and weights")
	flags.BoolVar(&opts.narrate, "narrate", false, "add a briefing from the configured model")
	flags.StringVar(&opts.scenario, "scenario", "", "ask the demo bank about the alert with this `NAME`")
	flags.Var(&opts.budget, "budget", "answer for a language model, in about this many `TOKENS` at most")
	exclusive(cmd, "file", "scenario")
	exclusive(cmd, "budget", "explain")
	exclusive(cmd, "budget", "narrate")
	return cmd
}

func (a *app) investigate(ctx context.Context, opts investigateOptions, args []string) error {
	if a.json { // the encoder takes a sixth of an answer's time to study its type, and can do that meanwhile
		go func() { _ = writeJSON(io.Discard, oncall.Answer{}) }()
	}
	desk, err := a.desk(ctx)
	if err != nil {
		return err
	}
	inquiry := opts.inquiry
	if inquiry.At, err = a.when("--at", opts.at); err != nil {
		return err
	}
	var read alerts.Result
	if opts.scenario != "" {
		read.Alerts, err = a.scenarioAlerts(opts.scenario, args)
	} else {
		read, err = a.readAlerts(ctx, opts.alertSource, args)
	}
	if err != nil {
		return err
	}
	inquiry.Alerts, inquiry.Notes, inquiry.Warnings = read.Alerts, read.Notes, read.Warnings

	var answers []oncall.Answer
	if len(read.Alerts)+len(read.Notes) > 0 {
		answers, err = desk.Investigate(ctx, inquiry)
	}
	if len(answers) == 0 && err == nil {
		a.aside().Say("No alert to answer: %s.", strings.TrimSuffix(cmp.Or(read.Nothing, "it ends an alert that this bank has not seen"), "."))
		return nil
	}
	a.warnIfAstray(ctx, desk, inquiry, answers)
	if opts.budget > 0 {
		return cmp.Or(a.printBrief(desk, answers, opts.budget), err)
	}
	return cmp.Or(a.printWithModel(ctx, desk, answers, opts.narrate), err)
}

// warnIfAstray warns of an answer that may be taken for what it is not: one from
// a mistyped bank, or one whose numbers are not those of the current incident.
func (a *app) warnIfAstray(ctx context.Context, desk *oncall.Desk, inquiry oncall.Inquiry, answers []oncall.Answer) {
	if _, atTerminal := terminal(a.Stderr); !atTerminal || len(answers) == 0 {
		return
	}
	if focus := desk.Seat.Focus(); (inquiry.DryRun || inquiry.NoMemory) && len(focus.Keys) == 1 && desk.IsCurrent(focus.Keys[0]) {
		a.warn("this records nothing, so a verdict's number still means the advice for your current incident")
	}
	if answers[0].Remembered > 0 || answers[0].Amnesic {
		return
	}
	banks, _ := desk.Banks(ctx) // only a courtesy
	for _, bank := range banks {
		if !bank.Current && bank.Name != config.DemoBank && bank.Incidents > 0 {
			a.warn(fmt.Sprintf("the bank %q has no history; %q has %s", desk.Bank(), bank.Name, view.Count(bank.Incidents, "incident")))
			return
		}
	}
}

// scenarioAlerts returns a scenario's alert as if it fired now.
func (a *app) scenarioAlerts(name string, args []string) ([]incident.Alert, error) {
	scenario, err := seed.Find(name)
	if err != nil {
		return nil, oncall.Invalid("%w", err)
	} else if len(args) > 0 {
		return nil, oncall.Invalid("give either the alert or --scenario, not both")
	}
	alert := scenario.Alert
	for i := range alert.Changes {
		alert.Changes[i].At = a.Now().UTC().Add(alert.Changes[i].At.Sub(alert.StartedAt))
	}
	alert.StartedAt = a.Now().UTC().Truncate(time.Second)
	return []incident.Alert{alert}, nil
}

func (a *app) printAnswers(desk *oncall.Desk, answers []oncall.Answer) error {
	for _, answer := range answers {
		a.warnOnce(answer.Warnings...)
	}
	return printList(a, answers, func(p *view.Printer) {
		for i, answer := range answers {
			if i > 0 {
				p.Blank()
				p.Rule()
			}
			p.Answer(answer)
			if i == len(answers)-1 && answer.Remembered == 0 && !answer.Amnesic {
				p.Blank()
				a.sayHowToFill(p)
			}
			a.printNext(p, desk, answer)
		}
	})
}

func (a *app) sayHowToFill(p *view.Printer) {
	p.Say(`This bank has no history yet. Each verdict teaches it, "%s" loads past incidents, and "dejavu replay" shows a demo.`, a.commandLine("import", "FILE"))
}

// printNext prints the command that records the first step's outcome.
func (a *app) printNext(p *view.Printer, desk *oncall.Desk, answer oncall.Answer) {
	if answer.Incident == "" || answer.Status == incident.Resolved && slices.ContainsFunc(answer.Tried, func(v incident.Verdict) bool { return v.Worked }) {
		return
	}
	args, action := []string{"verdict"}, "what you did"
	if !desk.IsCurrent(answer.Key) {
		args = append(args, "--incident", answer.Incident)
	}
	for _, step := range answer.Steps() {
		if !step.Failed {
			action = strconv.Itoa(*step.Number)
			break
		}
	}
	p.Blank()
	p.Next(a.commandLine(append(args, "--worked", action)...), "--failed "+shellQuote(action))
}
