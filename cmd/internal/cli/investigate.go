package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/incident/alerts"
	"dejavu/seed"
)

// alertSource is the flags that say where alerts come from.
type alertSource struct{ file, format string }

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
	if opts.budget > 0 {
		return cmp.Or(a.printBrief(desk, answers, opts.budget), err)
	}
	return cmp.Or(a.printWithModel(ctx, desk, answers, opts.narrate), err)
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

// readAlerts reads the alerts in the arguments, a file, a pipe or a paste.
func (a *app) readAlerts(ctx context.Context, source alertSource, args []string) (alerts.Result, error) {
	var input io.Reader
	name := ""
	_, atTerminal := terminal(a.Stdin)
	switch {
	case source.file != "" && len(args) > 0:
		return alerts.Result{}, oncall.Invalid("give the alert either in words or with -f, not both")
	case source.file != "" && source.file != "-":
		file, err := os.Open(source.file)
		if err != nil {
			return alerts.Result{}, oncall.Invalid("%w", err)
		}
		defer func() { _ = file.Close() }()
		input, name = file, source.file+": "
	case len(args) == 1 && looksLikeFile(args[0]):
		return alerts.Result{}, oncall.Invalid("%s looks like a file; to read it, use -f %s", args[0], shellQuote(args[0]))
	case len(args) > 0 && !slices.Equal(args, []string{"-"}):
		input = strings.NewReader(strings.Join(args, " "))
	case a.interactive():
		pasted, err := a.askPaste(ctx)
		if err != nil {
			return alerts.Result{}, err
		}
		input = bytes.NewReader(pasted)
	case atTerminal && len(args) == 0 && source.file == "":
		return alerts.Result{}, oncall.Invalid("no alert was given; put it in words, in a pipe or in -f FILE")
	default:
		input = a.input(ctx)
	}
	read, err := alerts.Read(input, alerts.Options{Format: source.format, Now: a.Now()})
	if err != nil {
		return read, cmp.Or(ctx.Err(), oncall.Invalid("%s%w", name, err))
	}
	return read, nil
}

// looksLikeFile reports whether a lone argument is a file's name, even a
// mistyped one, which taken as words would open an incident about that name.
func looksLikeFile(arg string) bool {
	if strings.Contains(arg, " ") || !strings.Contains(arg, ".") {
		return false
	}
	if slices.Contains([]string{".json", ".txt"}, filepath.Ext(arg)) && !strings.Contains(arg, "://") {
		return true
	}
	info, err := os.Stat(arg)
	return err == nil && info.Mode().IsRegular()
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
