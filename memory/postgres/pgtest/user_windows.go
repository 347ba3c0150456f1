package pgtest

import (
	"syscall"
	"testing"
)

func unprivileged(t testing.TB, _ ...string) *syscall.SysProcAttr {
	t.Helper()
	t.Skip("the test server needs Unix sockets and signals")
	return nil
}
