//go:build unix

package memory

import (
	"os"
	"strconv"
	"syscall"
)

// unlockFile drops bbolt's lock, which closing a file does not do while it is mapped.
func unlockFile(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }

// fileIdentity returns a text that differs between a file and a copy of it.
func fileIdentity(path string) string {
	if info, err := os.Stat(path); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			return strconv.FormatUint(stat.Ino, 10)
		}
	}
	return path
}
