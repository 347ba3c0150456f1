package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

func newFact(a *app) *cobra.Command {
	mark := func(status incident.FactStatus) factChange {
		return func(ctx context.Context, desk *oncall.Desk, id string) (incident.Fact, error) {
			return desk.MarkFact(ctx, id, status)
		}
	}
	pin := func(pinned bool) factChange {
		return func(ctx context.Context, desk *oncall.Desk, id string) (incident.Fact, error) {
			return desk.PinFact(ctx, id, pinned)
		}
	}
	return parent("fact", "Keep short statements, decisions and follow-ups",
		newFactAdd(a),
		newFactList(a),
		newFactSupersede(a),
		newFactHistory(a),
		newFactChange(a, "done", "Mark a fact as done, so that advice no longer shows it", "Done with", mark(incident.Done)),
		newFactChange(a, "restore", "Make a done or archived fact live again", "Restored", mark(incident.Live)),
		newFactChange(a, "pin", "Keep a fact's confidence from falling", "Pinned", pin(true)),
		newFactChange(a, "unpin", "Let a fact's confidence fall again", "Unpinned", pin(false)),
	)
}

func newFactAdd(a *app) *cobra.Command {
	var s oncall.Statement
	cmd := &cobra.Command{
		Use:   "add TEXT...",
		Short: "Keep a fact",
		Long: `Keep a short statement. Advice shows it for alerts on its service, or that share
telling words with it. One that nearly repeats a live fact is refused.`,
		Example: `  dejavu fact add "The pool size lives in the Helm values" --service payments-api
  dejavu fact add --type follow-up "Alert on the age of replication slots"`,
		Args:              needs(1, -1, "the text of the fact"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			s.Text = strings.Join(args, " ")
			fact, err := desk.AddFact(ctx, s)
			return a.echoFact(desk, "Added", fact, err)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&s.Service, "service", "", "the `SERVICE` that it is about")
	flags.StringVar((*string)(&s.Type), "type", string(incident.PlainFact), "its `TYPE`: fact, decision or follow-up")
	flags.BoolVar(&s.Pinned, "pin", false, "keep its confidence from falling")
	flags.BoolVar(&s.Force, "force", false, "keep it even if another says nearly the same")
	return cmd
}

func newFactList(a *app) *cobra.Command {
	var filter oncall.FactFilter
	cmd := &cobra.Command{
		Use:               "list [TEXT...]",
		Short:             "List or search facts and rules, the most trusted first",
		Example:           "  dejavu fact list\n  dejavu fact list --type follow-up --service payments-api",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			filter.Text = strings.Join(args, " ")
			facts, err := desk.Facts(ctx, filter)
			if err != nil {
				return err
			}
			sayIfDemo(a.aside(), desk)
			if len(facts) == 0 {
				a.aside().Say("No fact matches. %s TEXT keeps one.", a.commandLine("fact", "add"))
			}
			return printList(a, facts, func(p *view.Printer) { p.Facts(facts) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.Service, "service", "", "only those of this `SERVICE`")
	flags.StringVar((*string)(&filter.Type), "type", "", "only those of this `TYPE`: fact, decision, follow-up or rule")
	flags.BoolVar(&filter.All, "all", false, "also those that are done or archived")
	return cmd
}

func newFactSupersede(a *app) *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:               "supersede ID TEXT...",
		Short:             "Replace a fact's wording, keeping the old one in its history",
		Example:           `  dejavu fact supersede FACT-7K3 "The pool size lives in db/pool.py"`,
		Args:              needs(2, -1, "the id of a fact, then its new text"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			fact, err := desk.SupersedeFact(ctx, args[0], strings.Join(args[1:], " "), force)
			return a.echoFact(desk, "Superseded", fact, err)
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "keep it even if another says nearly the same")
	return cmd
}

func newFactHistory(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "history ID",
		Short:             "Show a fact's wordings, and each step of its confidence",
		Example:           "  dejavu fact history FACT-7K3",
		Args:              needs(1, 1, "the id of one fact"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			return a.showFact(ctx, desk, args[0])
		}),
	}
}

func (a *app) showFact(ctx context.Context, desk *oncall.Desk, id string) error {
	history, err := desk.FactHistory(ctx, id)
	if err != nil {
		return err
	}
	return a.print(history, func(p *view.Printer) {
		sayIfDemo(p, desk)
		p.FactHistory(history)
	})
}

// A factChange does one thing to the fact with an id.
type factChange func(ctx context.Context, desk *oncall.Desk, id string) (incident.Fact, error)

func newFactChange(a *app, name, short, echo string, change factChange) *cobra.Command {
	return &cobra.Command{
		Use:               name + " ID",
		Short:             short,
		Example:           "  dejavu fact " + name + " FACT-7K3",
		Args:              needs(1, 1, "the id of one fact"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDesk(func(ctx context.Context, desk *oncall.Desk, args []string) error {
			fact, err := change(ctx, desk, args[0])
			return a.echoFact(desk, echo, fact, err)
		}),
	}
}

// echoFact says what was done to a fact, or returns the error that kept it from being done.
func (a *app) echoFact(desk *oncall.Desk, what string, fact incident.Fact, err error) error {
	if err != nil {
		return err
	}
	return a.print(fact, func(p *view.Printer) {
		sayIfDemo(p, desk)
		p.FactChanged(what, fact)
	})
}
