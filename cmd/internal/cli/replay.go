package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/seed"
)

type replayOptions struct {
	alertSource
	scenario, svg  string
	live, backtest bool
}

func newReplay(a *app) *cobra.Command {
	var opts replayOptions
	var scenarios strings.Builder
	var names []string
	for _, scenario := range seed.Scenarios() {
		const column = 23
		about := strings.ReplaceAll(ansi.Wordwrap(scenario.About, 80-column, ""), "\n", "\n"+strings.Repeat(" ", column))
		fmt.Fprintf(&scenarios, "\n%-*s%s", column, "  "+scenario.Name, about)
		names = append(names, scenario.Name)
	}
	cmd := &cobra.Command{
		Use:   "replay [0,5,20] [TEXT... | - | -f FILE]",
		Short: "Show how the advice for one alert improves as memory grows",
		Long: `Ask about one alert with only the oldest N incidents in memory, for each N of a
list such as 0,5,20 or 0,10,all. Nothing later exists for an answer. It uses the
invented demo history, or your bank with --live, and records nothing.

With --backtest, ask about every incident in your bank knowing only what was
known then, and count how often the advice was right.

Scenarios, of which the first is the default:` + scenarios.String(),
		Example: `  dejavu replay 0,5,20
  dejavu replay 0,10,all --scenario credential_stuffing
  dejavu replay --live 0,20,all "disk almost full on orders-db"
  dejavu replay --backtest --svg curve.svg`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case opts.backtest && len(args) > 0:
				return oncall.Invalid("--backtest asks about every incident, so it takes no windows and no alert")
			case opts.backtest:
				return a.backtest(cmd.Context(), opts.svg)
			case opts.svg != "":
				return oncall.Invalid("--svg draws the learning curve, so it needs --backtest")
			}
			return a.replay(cmd.Context(), opts, args)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.live, "live", false, "replay your bank; with no alert, its most frequent kind")
	flags.StringVar(&opts.scenario, "scenario", "", "ask about the demo alert with this `NAME`")
	flags.StringVarP(&opts.file, "file", "f", "", "read the alert from a `FILE`")
	flags.StringVar(&opts.format, "format", "", "read it in this `FORMAT` instead of detecting one")
	flags.BoolVar(&opts.backtest, "backtest", false, "score the advice on your bank, or on the demo (--demo)")
	flags.StringVar(&opts.svg, "svg", "", "write the backtest's learning curve to a `FILE`")
	exclusive(cmd, "backtest", "file", "scenario")
	_ = cmd.RegisterFlagCompletionFunc("scenario", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

func (a *app) replay(ctx context.Context, opts replayOptions, args []string) error {
	windows := oncall.DefaultWindows
	if len(args) > 0 && isWindows(args[0]) {
		windows, args = args[0], args[1:]
	}
	sizes, err := oncall.ParseWindows(windows)
	if err != nil {
		return err
	}
	request := oncall.ReplayRequest{Windows: sizes, Scenario: opts.scenario}
	if len(args) > 0 && opts.scenario != "" {
		return oncall.Invalid("give either the alert or --scenario, not both")
	}
	if len(args) > 0 || opts.file != "" {
		read, err := a.readAlerts(ctx, opts.alertSource, args)
		if err != nil {
			return err
		}
		if len(read.Alerts) == 0 {
			a.aside().Say("No alert to replay: %s.", strings.TrimSuffix(cmp.Or(read.Nothing, "the input holds none"), "."))
			return nil
		}
		request.Alerts, request.Warnings = read.Alerts, read.Warnings
	}
	replays, err := a.replays(ctx, opts.live, request)
	switch {
	case err != nil:
		return err
	case len(replays) > 0:
		return a.printReplays(replays)
	case len(request.Alerts) > 0:
		a.aside().Say("No alert to replay: it ends an alert that this history has not seen.")
	default:
		a.sayHowToFill(a.aside())
	}
	return nil
}

// isWindows reports whether the first argument is meant as a list of windows, even a bad one, and not as an alert.
func isWindows(arg string) bool {
	isNumber := func(word string) bool {
		return strings.Trim(word, "0123456789+-. ") == "" && strings.ContainsAny(word, "0123456789")
	}
	words := strings.Split(arg, ",")
	isPhrase := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.TrimSpace(word), " ") && !isNumber(word) })
	return arg == "all" || slices.ContainsFunc(words, isNumber) && !isPhrase
}

func (a *app) replays(ctx context.Context, live bool, request oncall.ReplayRequest) ([]oncall.Replay, error) {
	if !live {
		if a.bank != "" {
			return nil, oncall.Invalid("replay uses the demo history unless you add --live, so --bank needs that too")
		}
		cfg, err := a.settings()
		if err != nil && len(request.Alerts) > 0 { // only an alert from outside needs the settings, to be redacted
			return nil, err
		}
		return oncall.ReplayDemo(cfg, a.Now(), request)
	}
	desk, err := a.desk(ctx)
	if err != nil {
		return nil, err
	}
	return desk.Replay(ctx, request)
}

func (a *app) printReplays(replays []oncall.Replay) error {
	var frames []oncall.Frame
	for _, replay := range replays {
		frames = append(frames, replay.Frames...)
	}
	for _, frame := range frames {
		a.warnOnce(frame.Warnings...)
	}
	return printList(a, frames, func(p *view.Printer) {
		for i, replay := range replays {
			if i > 0 {
				p.Blank()
				p.Rule()
			}
			p.Replay(replay)
		}
	})
}

func (a *app) backtest(ctx context.Context, svg string) error {
	result, err := a.runBacktest(ctx)
	if err != nil {
		return err
	}
	err = a.print(result, func(p *view.Printer) {
		if p.Backtest(result); result.Incidents == 0 {
			p.Say(`"%s" loads past incidents, and "dejavu replay --backtest --demo" shows a demo.`, a.commandLine("import", "FILE"))
		}
	})
	if err != nil || svg == "" {
		return err
	}
	if err := os.WriteFile(svg, view.CurveSVG(result), 0o600); err != nil {
		return fmt.Errorf("write the learning curve: %w", err)
	}
	a.aside().Say("Wrote the learning curve to %s.", svg)
	return nil
}

func (a *app) runBacktest(ctx context.Context) (oncall.Backtest, error) {
	if a.demo && a.bank == "" {
		return oncall.BacktestDemo(ctx)
	}
	desk, err := a.desk(ctx)
	if err != nil {
		return oncall.Backtest{}, err
	}
	progress := a.newProgress()
	defer progress.clear()
	return desk.Backtest(ctx, func(done, total int) {
		if progress.inPlace {
			progress.show(fmt.Sprintf("Asked about %d of %d incidents", done, total))
		}
	})
}
