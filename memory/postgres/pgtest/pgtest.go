// Package pgtest starts a private PostgreSQL server for a test.
//
// The server listens only on a socket in its own temporary folder. Clients reach
// it through a relay on loopback, which the test can cut or stall.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// The superuser of every [Server].
const (
	User     = "oncall"
	Password = "correct-horse-battery"
)

// A Server is a running PostgreSQL.
type Server struct{ dir string }

// Start starts a server that stops when the test ends. It takes about a second, so subtests
// should share one. Without PostgreSQL the test is skipped, or fails if $CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	bin := programs(t)
	dir, err := os.MkdirTemp("", "pg") //nolint:usetesting // a socket's path must be short, and open to another user
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	data, passwordFile := filepath.Join(dir, "data"), filepath.Join(dir, "password")
	require.NoError(t, os.WriteFile(passwordFile, []byte(Password), 0o600))
	owner := unprivileged(t, dir, passwordFile)
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, []string{"LC_ALL=C"}, owner
		return cmd
	}

	out, err := command("initdb", "-D", data, "-U", User, "--pwfile", passwordFile,
		"--auth", "scram-sha-256", "--encoding", "UTF8", "--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", out)
	server := command("postgres", "-D", data, "-k", dir, "-c", "listen_addresses=", "-c", "fsync=off")
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})

	s := &Server{dir}
	require.Eventually(t, func() bool { return Exec(s.socketURL(), "select") == nil },
		time.Minute, 20*time.Millisecond, "PostgreSQL did not start")
	return s
}

// programs returns the folder that holds initdb and postgres.
func programs(t testing.TB) string {
	t.Helper()
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1])
	}
	initdb, err := exec.LookPath("initdb")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("PostgreSQL is not installed")
	}
	require.NoError(t, err, "PostgreSQL is not installed")
	return filepath.Dir(initdb)
}

func (s *Server) socketURL() string {
	return fmt.Sprintf("postgres://%s:%s@/postgres?port=5432&host=%s", User, Password, url.QueryEscape(s.dir))
}

// A Database is an empty database behind a relay of its own.
type Database struct {
	// URL connects to it as the superuser.
	URL string
	*Relay
}

// Database creates a database.
func (s *Server) Database(t testing.TB) Database {
	t.Helper()
	name := rand.Text()
	require.NoError(t, Exec(s.socketURL(), `create database "`+name+`"`))
	relay := startRelay(t, filepath.Join(s.dir, ".s.PGSQL.5432"))
	return Database{fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", User, Password, relay.Addr, name), relay}
}

// Exec runs SQL on a connection of its own, and scans the one row of its result if given where to.
func Exec(url, sql string, into ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if len(into) > 0 {
		return conn.QueryRow(ctx, sql).Scan(into...)
	}
	_, err = conn.Exec(ctx, sql)
	return err
}
