// Command release writes what is generated from dejavu's code: the command
// reference, and the archives and packages of a release. The Makefile runs it
// from the top of the repository.
package main

import (
	"errors"
	"fmt"
	"os"

	"dejavu/cmd/internal/cli"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "reference":
		return os.WriteFile(args[1], []byte(reference(cli.Root())), 0o644)
	case len(args) >= 3 && args[0] == "dist":
		return dist(args[1], args[2], args[3:])
	}
	return errors.New("usage: release reference FILE | release dist DIR VERSION [BUILD FLAG...]")
}
