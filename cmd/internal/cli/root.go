package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
)

const welcome = `dejavu recalls what fixed an alert for your team, and what did not.

  dejavu investigate "ALERT TEXT"   what to do first, and what to avoid
  dejavu verdict --worked 1         record how it went (or --failed)
  dejavu replay 0,5,20              watch it learn, on a demo history

dejavu --help lists the other commands.
`

// Root returns the command tree, for generating the manual.
func Root() *cobra.Command { return newRoot(&app{Env: Process()}) }

func newRoot(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	var showVersion bool
	root := &cobra.Command{
		Use:   "dejavu",
		Short: "Recall what fixed an alert for your team, and what did not",
		Long: `dejavu recalls your team's similar past incidents and says what to do first and
what to avoid, with the counts and the incidents behind them. It never runs a fix.`,
		Example: `  dejavu investigate "Checkout 500s: DB connection pool exhausted"
  dejavu verdict --worked 1
  dejavu replay 0,5,20`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmp.Or(checkExclusiveFlags(cmd), checkEmptyFlags(cmd))
			a.running = err == nil
			return err
		},
		RunE: func(*cobra.Command, []string) error {
			if showVersion {
				return a.version()
			}
			_, err := fmt.Fprint(a.Stdout, welcome)
			return err
		},
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.Flags().BoolVarP(&showVersion, "version", "v", false, "print the version")
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	flags.StringVar(&a.bank, "bank", "", "use the bank with this `NAME`")
	flags.BoolVar(&a.demo, "demo", false, "use the demo bank, which holds invented incidents")

	addGroup(root, "When you are paged:",
		newInvestigate(a),
		newVerdict(a),
		newNote(a),
		newResolve(a),
		newUndo(a),
	)
	addGroup(root, "Look things up:",
		newList(a),
		newShow(a),
		newDigest(a),
		newCheck(a),
		newReplay(a),
	)
	addGroup(root, "Teach and correct:",
		newImport(a),
		newReview(a),
		newFact(a),
		newEdit(a),
		newReopen(a),
		newLink(a),
		newAction(a),
	)
	addGroup(root, "Share and keep:",
		newSync(a),
		newServe(a),
		newMCP(a),
		newMaintain(a),
		newExport(a),
		newBank(a),
		newDoctor(a),
		newForget(a),
	)
	addGroup(root, "Set up:", newCompletion(a), newVersion(a), newHelp(root))
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// withDesk adapts a run function that needs the bank.
func (a *app) withDesk(run func(ctx context.Context, desk *oncall.Desk, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		desk, err := a.desk(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), desk, args)
	}
}

// sayIfDemo marks a screen that shows invented incidents.
func sayIfDemo(p *view.Printer, desk *oncall.Desk) {
	if desk.Demo() {
		p.Say("(demo history)")
	}
}

// exclusiveFlags is the annotation under which a command lists flags that contradict each other.
const exclusiveFlags = "exclusive"

// exclusive declares that at most one of some flags may be given.
func exclusive(cmd *cobra.Command, names ...string) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[exclusiveFlags] += strings.Join(names, " ") + "\n"
}

func checkExclusiveFlags(cmd *cobra.Command) error {
	for group := range strings.Lines(cmd.Annotations[exclusiveFlags]) {
		var given []string
		for name := range strings.FieldsSeq(group) {
			if cmd.Flags().Changed(name) {
				given = append(given, "--"+name)
			}
		}
		if len(given) > 1 {
			return fmt.Errorf("%s cannot go together", strings.Join(given, " and "))
		}
	}
	return nil
}

// checkEmptyFlags refuses an empty value where leaving the flag out means
// something else, so that a script's unset variable cannot pick the wrong incident or bank.
func checkEmptyFlags(cmd *cobra.Command) error {
	for _, name := range []string{"incident", "bank", "at", "opened-at", "resolved-at"} {
		if flag := cmd.Flag(name); flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}

// needs returns a check that a command has from least to most arguments, which usage describes. A negative most is no limit.
func needs(least, most int, usage string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s", cmd.Name(), usage)
		}
		if slices.Contains(args, "") {
			return fmt.Errorf("an argument of %s is empty", cmd.Name())
		}
		return nil
	}
}

// parent returns a command that only holds others.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, child := range children {
		example, _, _ := strings.Cut(child.Example, "\n")
		cmd.Example = strings.TrimPrefix(cmd.Example+"\n"+example, "\n")
	}
	cmd.AddCommand(children...)
	return cmd
}
