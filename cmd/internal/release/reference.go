package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// reference returns the help of every command as one Markdown page.
func reference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Commands\n\n<!-- Generated from the commands' help by `make docs`. Do not edit. -->\n\n| For | Commands |\n|---|---|\n")
	for _, group := range root.Groups() {
		var links []string
		for _, cmd := range listed(root) {
			if cmd.GroupID == group.ID {
				links = append(links, fmt.Sprintf("[%s](#%[1]s)", cmd.Name()))
			}
		}
		fmt.Fprintf(&page, "| %s | %s |\n", strings.TrimSuffix(group.Title, ":"), strings.Join(links, ", "))
	}
	page.WriteString("\nEvery command takes these flags. [Scripting](scripting.md) has the exit codes, the JSON and the settings.\n")
	writeFlags(&page, root.PersistentFlags())
	for _, cmd := range listed(root) {
		writeCommand(&page, cmd, "##")
	}
	return page.String()
}

func listed(parent *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(parent.Commands()), func(cmd *cobra.Command) bool { return cmd.Hidden })
}

func writeCommand(page *strings.Builder, cmd *cobra.Command, heading string) {
	_, name, _ := strings.Cut(cmd.CommandPath(), " ")
	fmt.Fprintf(page, "\n%s %s\n\n", heading, name)
	if !cmd.HasSubCommands() {
		fmt.Fprintf(page, "`%s %s`\n\n", cmd.Parent().CommandPath(), cmd.Use)
	}
	page.WriteString(literal(cmp.Or(cmd.Long, cmd.Short+".")) + "\n")
	writeFlags(page, cmd.NonInheritedFlags())
	if !cmd.HasSubCommands() {
		fmt.Fprintf(page, "\n```sh\n%s\n```\n", strings.ReplaceAll(strings.TrimSpace(cmd.Example), "\n  ", "\n"))
	}
	for _, child := range listed(cmd) {
		writeCommand(page, child, heading+"#")
	}
}

func writeFlags(page *strings.Builder, flags *pflag.FlagSet) {
	if !flags.HasAvailableFlags() {
		return
	}
	page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, meaning := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			meaning += " (default " + flag.DefValue + ")"
		}
		inCell := strings.NewReplacer("|", `\|`)
		fmt.Fprintf(page, "| `%s` | %s |\n", inCell.Replace(name), inCell.Replace(literal(meaning)))
	})
}

// literal keeps help text from being read as Markdown, and its indented lines as they are laid out.
func literal(text string) string {
	escape := strings.NewReplacer("*", `\*`, "<", `\<`)
	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range paragraphs {
		if paragraphs[i] = escape.Replace(paragraph); strings.Contains("\n"+paragraph, "\n  ") {
			paragraphs[i] = "```text\n" + paragraph + "\n```"
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
