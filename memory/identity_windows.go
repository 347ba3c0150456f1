package memory

import (
	"os"
	"strconv"
	"syscall"
)

// unlockFile has nothing to do: here a lock goes with the handle that took it.
func unlockFile(*os.File) {}

// fileIdentity returns a text that differs between a file and a copy of it.
func fileIdentity(path string) string {
	if info, err := os.Stat(path); err == nil {
		if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
			return strconv.FormatInt(data.CreationTime.Nanoseconds(), 10)
		}
	}
	return path
}
