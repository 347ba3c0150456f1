package gitlog

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var now = time.Date(2026, time.March, 20, 12, 0, 0, 0, time.UTC)

// A testRepo is a real repository in a temporary directory.
type testRepo struct {
	t   *testing.T
	dir string
	// age is how long before now the next commit is made.
	age time.Duration
}

func newRepo(t *testing.T) *testRepo {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		require.Empty(t, os.Getenv("CI"), "git is missing")
		t.Skip("git is missing")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &testRepo{t: t, dir: t.TempDir()}
	r.git("init", "--initial-branch=trunk")
	return r
}

func needsUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a Unix file system and shell")
	}
}

func (r *testRepo) git(args ...string) string {
	r.t.Helper()
	identity := []string{"-c", "user.name=oncall", "-c", "user.email=oncall@example.com"}
	cmd := exec.CommandContext(r.t.Context(), "git", append(identity, args...)...)
	cmd.Dir = r.dir
	cmd.Env = append(environment(), "GIT_COMMITTER_DATE="+now.Add(-r.age).Format(time.RFC3339))
	out, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

func (r *testRepo) write(content string, files ...string) {
	r.t.Helper()
	for _, file := range files {
		path := filepath.Join(r.dir, file)
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(r.t, os.WriteFile(path, []byte(file+content), 0o600))
	}
}

func (r *testRepo) commit(age time.Duration, summary string, files ...string) {
	r.t.Helper()
	r.age = age
	r.write(summary+age.String(), files...)
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--allow-empty-message", "--message="+summary)
}

func (r *testRepo) clone(options ...string) *testRepo {
	r.t.Helper()
	clone := &testRepo{t: r.t, dir: r.t.TempDir()}
	clone.git(append([]string{"clone", "--no-local", r.dir, "."}, options...)...)
	return clone
}
