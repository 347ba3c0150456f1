package cli

import (
	"time"

	"golang.org/x/sys/windows"
)

// readableWithin reports whether a terminal has input before a time has passed.
// The release of a key counts as input here, so a paste may need Ctrl-D to end it.
func readableWithin(fd int, wait time.Duration) bool {
	event, err := windows.WaitForSingleObject(windows.Handle(fd), uint32(wait.Milliseconds()))
	return err == nil && event == windows.WAIT_OBJECT_0
}

// hasInput reports whether a read would certainly return at once, which cannot be told here.
func hasInput(int) bool { return false }
