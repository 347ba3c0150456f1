//go:build unix

package oncall

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// terminalID returns what all commands in one terminal or tmux pane share, piped or not: their session.
func terminalID() string {
	session, _ := unix.Getsid(0) // it cannot fail for the caller itself
	return strconv.Itoa(session)
}
