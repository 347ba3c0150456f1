package gitlog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A repository is a directory that git has recognised.
type repository struct {
	dir     string
	shallow bool
}

func open(ctx context.Context, dir string) (repository, error) {
	repo := repository{dir: cmp.Or(dir, ".")}
	shallow, err := repo.line(ctx, "rev-parse", "--is-shallow-repository")
	repo.shallow = shallow == "true"
	return repo, err
}

// String names the repository in a message.
func (r repository) String() string { return strconv.Quote(r.dir) }

// lookUp returns the hash of the commit that ref names, or "" if there is none.
// Only such hashes are passed on to other commands.
func (r repository) lookUp(ctx context.Context, ref string) (string, error) {
	if ref == "" || ref[0] == '-' || ref[0] == '^' || strings.ContainsRune(ref, 0) {
		return "", nil
	}
	hash, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if foundNothing(err) {
		return "", nil
	}
	return hash, err
}

// resolve is lookUp for a ref that must exist.
func (r repository) resolve(ctx context.Context, ref string) (string, error) {
	hash, err := r.lookUp(ctx, ref)
	if err == nil && hash == "" {
		return "", fmt.Errorf("unknown ref %q in %s: check its spelling, or fetch it", ref, r)
	}
	return hash, err
}

// line runs a command that prints one line.
func (r repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// git runs a command and returns what it printed.
func (r repository) git(ctx context.Context, args ...string) (string, error) {
	global := []string{"-C", r.dir, "--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false"}
	cmd := exec.CommandContext(ctx, "git", append(global, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.Env = &stdout, &stderr, environment()
	// A child of git may outlive it and hold the pipes open. Run gives up on
	// them after this delay; the caller does not wait even that long.
	cmd.WaitDelay = 5 * time.Second
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	select {
	case <-ctx.Done():
	case err := <-done:
		if err == nil {
			return stdout.String(), nil
		}
		if ctx.Err() == nil {
			return "", r.explain(err, stderr.String())
		}
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "", fmt.Errorf("git timed out in %s: %w", r, ctx.Err())
	}
	return "", fmt.Errorf("git was stopped in %s: %w", r, ctx.Err())
}

// environment keeps git from prompting, fetching or translating its messages,
// and drops the variables by which a hook would point it at another repository.
func environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY":
			return true
		}
		return false
	})
	return append(inherited, "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
}

// explain turns a failed run into one line.
func (r repository) explain(err error, stderr string) error {
	_, complaint, fatal := strings.Cut(stderr, "fatal: ")
	if !fatal {
		complaint = stderr
	}
	complaint, _, _ = strings.Cut(strings.TrimSpace(complaint), "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not installed, or not on the PATH")
	case strings.HasPrefix(complaint, "not a git repository"):
		return fmt.Errorf("%s is not in a git repository", r)
	case complaint == "":
		return fmt.Errorf("git failed in %s: %w", r, err)
	}
	return fmt.Errorf("git failed in %s: %s (%w)", r, complaint, err)
}

// foundNothing reports whether a search for a commit ran well and found none,
// which git tells by status 1.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
