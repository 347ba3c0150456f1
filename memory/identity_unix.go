//go:build unix

package memory

import (
	"os"
	"strconv"
	"syscall"
)

// fileIdentity returns a text that differs between a file and a copy of it.
func fileIdentity(path string) string {
	if info, err := os.Stat(path); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			return strconv.FormatUint(stat.Ino, 10)
		}
	}
	return path
}
