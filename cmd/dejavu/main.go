// Command dejavu recalls what fixed an alert for your team, and what did not.
package main

import (
	"os"
	_ "time/tzdata" // a static binary cannot count on the system's zones

	"dejavu/cmd/internal/cli"
)

func main() { os.Exit(cli.Run(cli.Process())) }
