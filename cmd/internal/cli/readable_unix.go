//go:build unix

package cli

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// readableWithin reports whether a terminal has input before a time has passed.
func readableWithin(fd int, wait time.Duration) bool {
	for {
		var set unix.FdSet
		set.Set(fd)
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		if n, err := unix.Select(fd+1, &set, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

// hasInput reports whether a read would certainly return at once.
func hasInput(fd int) bool { return readableWithin(fd, 0) }
