//go:build unix

package pgtest

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// unprivileged returns how to run PostgreSQL, which refuses root, and gives the files to that user.
func unprivileged(t testing.TB, files ...string) *syscall.SysProcAttr {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	const nobody = 65534
	for _, file := range files {
		require.NoError(t, os.Chown(file, nobody, nobody))
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}
