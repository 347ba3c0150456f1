package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

type importOptions struct {
	request oncall.Import
	columns []string
	zone    string
}

func newImport(a *app) *cobra.Command {
	var opts importOptions
	cmd := &cobra.Command{
		Use:   "import FILE... | DIR | -",
		Short: "Load past incidents from exports, sheets or postmortems",
		Long: `Load past incidents: dejavu's own JSON or YAML, a tracker's export, a CSV sheet,
Markdown postmortems, or an event log. The format is detected.

All the input is checked before anything is stored. Importing it again changes
nothing, and a newer export updates incidents without undoing anyone's verdicts.`,
		Example: `  dejavu import pagerduty-incidents.json
  dejavu import docs/postmortems/
  dejavu import sheet.csv --map title=Problem --dates dmy --dry-run`,
		Args: needs(1, -1, "the files or folders to read, or - for a pipe"),
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			return a.importHistory(ctx, desk, opts, args)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.request.DryRun, "dry-run", false, "store nothing; with --json, print the incidents")
	flags.BoolVar(&opts.request.SkipBad, "skip-bad", false, "leave out bad records instead of stopping")
	flags.StringVar(&opts.request.Format, "format", "", "read in this `FORMAT` instead of detecting one")
	flags.StringArrayVar(&opts.columns, "map", nil, "take a field from a column, as `FIELD=COLUMN`")
	flags.StringVar(&opts.request.DateOrder, "dates", "", "the `ORDER` of dates such as 03/02/2026: dmy or mdy")
	flags.StringVar(&opts.zone, "zone", "", "the `ZONE` of times that name none (default UTC)")
	flags.Var(extractWith{&opts.request.AskModel}, "extract", "`HOW` to find fixes in prose: rules or model")
	flags.StringVar(&opts.request.Incident, "incident", "", "the `ID` of the incident that a notes file belongs to")
	return cmd
}

func (a *app) importHistory(ctx context.Context, desk *oncall.Desk, opts importOptions, paths []string) error {
	request, err := opts.parse()
	if err != nil {
		return err
	}
	for _, path := range paths {
		source, release, err := a.source(ctx, path)
		if err != nil {
			return err
		}
		defer release()
		request.Sources = append(request.Sources, source)
	}
	progress := a.newProgress()
	request.Warn = func(text string) {
		progress.clear()
		a.warn(desk.Redactor.Text(text))
	}
	request.Progress = func(done, total int) {
		if done == 0 {
			progress.show(fmt.Sprintf("checked %d records", total))
		} else {
			progress.show(fmt.Sprintf("imported %d of %d records", done, total))
		}
	}
	request.Asking = func(n int) { progress.show(fmt.Sprintf("the model is reading text %d", n)) }
	previewing := request.DryRun && a.json
	if previewing {
		request.Preview = func(in incident.Incident) error { return writeJSON(a.Stdout, in) }
	}
	tally, err := desk.Import(ctx, request)
	progress.clear()
	switch {
	case err != nil:
		return err
	case previewing:
		a.aside().Imported(tally)
		return nil
	}
	return a.print(tally, func(p *view.Printer) {
		sayIfDemo(p, desk)
		if p.Imported(tally); tally.Proposals > 0 && !tally.DryRun {
			p.Next(a.commandLine("review"), "")
		}
	})
}

func (opts importOptions) parse() (request oncall.Import, err error) {
	request = opts.request
	if request.Zone, err = time.LoadLocation(opts.zone); err != nil {
		return request, oncall.Invalid("--zone %q is not a name such as Europe/Oslo", opts.zone)
	}
	request.Map = map[string]string{}
	for _, pair := range opts.columns {
		field, column, ok := strings.Cut(pair, "=")
		if !ok {
			return request, oncall.Invalid("--map %q is not FIELD=COLUMN", pair)
		}
		request.Map[field] = column
	}
	return request, nil
}

// source returns something that can be read twice: the path itself, or a private copy of a pipe.
func (a *app) source(ctx context.Context, path string) (source oncall.Source, release func(), err error) {
	pipe, name := a.input(ctx), "standard input"
	if path != "-" {
		if !isStream(path) {
			return oncall.Source{Path: path}, func() {}, nil
		}
		file, err := os.Open(path)
		if err != nil {
			return source, nil, oncall.Invalid("%w", err)
		}
		defer func() { _ = file.Close() }()
		pipe, name = interruptible{ctx, file}, path
	}
	spool, err := os.CreateTemp("", "dejavu-import-")
	if err != nil {
		return source, nil, fmt.Errorf("keep a copy of %s: %w", name, err)
	}
	release = func() { _ = os.Remove(spool.Name()) }
	_, err = io.Copy(spool, pipe)
	if err = cmp.Or(err, spool.Close()); err != nil {
		release()
		return source, nil, fmt.Errorf("keep a copy of %s: %w", name, err)
	}
	return oncall.Source{Path: spool.Name(), Name: name}, release, nil
}

// isStream reports whether a path can be read only once. What is wrong with a bad one is for its reader to say.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
