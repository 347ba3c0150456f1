package oncall

import (
	"os"
	"strconv"
)

// terminalID returns what all commands in one terminal share: their shell.
func terminalID() string { return strconv.Itoa(os.Getppid()) }
