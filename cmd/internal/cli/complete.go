package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident/alerts"
	"dejavu/incident/history"
	"dejavu/memory"
	"dejavu/seed"
)

func newCompletion(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a shell's completion script",
		Long: `Print the script with which a shell completes commands, flags, incident ids,
services, actions and banks.`,
		Example: `  source <(dejavu completion bash)
  dejavu completion zsh > "${fpath[1]}/_dejavu"
  dejavu completion fish > ~/.config/fish/completions/dejavu.fish`,
		Args:              needs(1, 1, "the name of a shell"),
		ValidArgsFunction: oneOf("bash", "zsh", "fish", "powershell"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(a.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(a.Stdout)
			case "fish":
				return root.GenFishCompletion(a.Stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(a.Stdout)
			}
			return oncall.Invalid("there is no script for %q; use bash, zsh, fish or powershell", args[0])
		},
	}
}

// attachCompletions says what completes the arguments and flags of a command and of all below it.
func (a *app) attachCompletions(cmd *cobra.Command) {
	if complete := a.argumentCompletion(cmd); complete != nil {
		cmd.ValidArgsFunction = complete
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if complete := a.flagCompletion(cmd, flag); complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // it fails only where the command has its own
		}
	})
	for _, child := range cmd.Commands() {
		a.attachCompletions(child)
	}
}

func (a *app) argumentCompletion(cmd *cobra.Command) cobra.CompletionFunc {
	switch strings.TrimPrefix(cmd.CommandPath(), "dejavu ") {
	case "show", "resolve", "reopen", "edit", "forget":
		return upTo(1, a.fromBank(ids))
	case "link":
		return upTo(2, a.fromBank(ids))
	case "verdict":
		return upTo(1, a.fromBank(steps))
	case "action merge":
		return upTo(2, a.fromBank(wordings))
	case "action split", "action list":
		return upTo(1, a.fromBank(wordings))
	case "help":
		return commands
	}
	takesFiles := strings.Contains(cmd.Use, "FILE...") || strings.Contains(cmd.Use, "PATH")
	if cmd.ValidArgsFunction == nil && !takesFiles {
		return cobra.NoFileCompletions
	}
	return nil
}

func (a *app) flagCompletion(cmd *cobra.Command, flag *pflag.Flag) cobra.CompletionFunc {
	switch flag.Name {
	case "incident":
		return a.fromBank(ids)
	case "service":
		return a.fromBank(services)
	case "bank":
		return a.banks
	case "scenario":
		return scenarios
	case "status":
		if cmd.Name() == "list" && cmd.Parent() == cmd.Root() {
			return oneOf("open", "resolved")
		}
	case "dates":
		return oneOf("dmy", "mdy")
	case "format":
		switch cmd.Name() {
		case "investigate", "replay":
			return oneOf(alerts.Formats()...)
		case "import":
			return oneOf(history.Formats()...)
		case "export":
			return oneOf("jsonl", "csv", "markdown")
		}
	}
	switch value, _ := pflag.UnquoteUsage(flag); {
	case value == "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case value == "" || value == "FILE" || strings.HasPrefix(value, "PATH"):
		return nil
	}
	return cobra.NoFileCompletions
}

// offer returns the candidates that start with what has been typed, in the given order.
// A candidate may have a description after a tab.
func offer(candidates []string, typed string) ([]string, cobra.ShellCompDirective) {
	typed = strings.ToLower(strings.ReplaceAll(strings.TrimLeft(typed, `"'`), `\ `, " "))
	unlike := func(candidate string) bool { return !strings.HasPrefix(strings.ToLower(candidate), typed) }
	return slices.DeleteFunc(slices.Clone(candidates), unlike), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func oneOf(words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offer(words, typed)
	}
}

// upTo completes the first n arguments only.
func upTo(n int, complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= n {
			return offer(nil, typed)
		}
		return complete(cmd, args, typed)
	}
}

func commands(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if parent, _, err := cmd.Root().Find(args); err == nil {
		for _, child := range parent.Commands() {
			if child.IsAvailableCommand() {
				names = append(names, cobra.CompletionWithDesc(child.Name(), child.Short))
			}
		}
	}
	return offer(names, typed)
}

func scenarios(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, scenario := range seed.Scenarios() {
		names = append(names, cobra.CompletionWithDesc(scenario.Name, scenario.Alert.Title))
	}
	return offer(names, typed)
}

func (a *app) banks(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	cfg, _ := a.settings() // a faulty file does not move the home
	names, _ := cfg.Banks()
	return offer(names, typed)
}

// A lookup reads candidates from a bank.
type lookup func(ctx context.Context, desk *oncall.Desk, cmd *cobra.Command, typed string) ([]string, error)

// fromBank completes from the chosen bank. One that is missing, busy or damaged offers nothing.
func (a *app) fromBank(look lookup) cobra.CompletionFunc {
	const patience = time.Second
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Context(), patience)
		defer cancel()
		cfg, err := a.settings()
		if err != nil || !memory.New(filepath.Join(cfg.BanksDir(), strings.ToLower(cfg.Bank)), memory.Options{}).Exists() {
			return offer(nil, typed) // opening the demo bank would fill it
		}
		var found []string
		if desk, err := oncall.Open(ctx, cfg, a.Now); err == nil {
			found, _ = look(ctx, desk, cmd, typed)
		}
		return offer(found, typed)
	}
}

func ids(ctx context.Context, desk *oncall.Desk, _ *cobra.Command, typed string) ([]string, error) {
	found, err := desk.IDs(ctx, typed)
	for i, id := range found {
		if len(id) >= len(typed) && strings.EqualFold(id[:len(typed)], typed) {
			found[i] = typed + id[len(typed):] // any case will do for dejavu, and bash drops a candidate in another
		}
	}
	return harmless(found), err
}

func services(ctx context.Context, desk *oncall.Desk, _ *cobra.Command, _ string) ([]string, error) {
	found, err := desk.Services(ctx)
	return harmless(found), err
}

func wordings(ctx context.Context, desk *oncall.Desk, _ *cobra.Command, _ string) ([]string, error) {
	found, err := desk.RecentWordings(ctx)
	return harmless(found), err
}

// steps offers the numbers of an incident's advice, and once a word is begun, the actions that start so.
func steps(ctx context.Context, desk *oncall.Desk, cmd *cobra.Command, typed string) ([]string, error) {
	id, _ := cmd.Flags().GetString("incident")
	answer, _ := desk.Peek(ctx, id) // with no current incident, the recorded actions still complete
	var numbers, actions []string
	for _, step := range answer.Steps() {
		numbers = append(numbers, cobra.CompletionWithDesc(strconv.Itoa(*step.Number), view.Clean(step.Action)))
		actions = append(actions, step.Action)
	}
	if len(numbers) > 0 && strings.Trim(typed, "0123456789") == "" {
		return numbers, nil
	}
	recent, err := desk.RecentWordings(ctx)
	return harmless(append(actions, recent...)), err
}

// harmless drops repeats, and the texts from outside that a shell would obey
// or expand: not every shell quotes what it inserts.
func harmless(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if text != "" && text == view.Clean(text) && !strings.ContainsAny(text, "$`\\;|&<>(){}[]*?!#~'\"") && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}
