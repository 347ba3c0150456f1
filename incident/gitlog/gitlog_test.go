package gitlog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

// recent returns the recent changes without their hashes.
func recent(t *testing.T, dir string) []incident.Change {
	t.Helper()
	changes, err := Recent(t.Context(), dir, now)
	require.NoError(t, err)
	for i := range changes {
		assert.Regexp(t, "^[0-9a-f]{7,12}$", changes[i].Ref)
		changes[i].Ref = ""
	}
	return changes
}

func TestRecentReadsTwoDaysOfTheBranch(t *testing.T) {
	r := newRepo(t)
	assert.Empty(t, recent(t, r.dir), "an empty repository")
	r.commit(49*time.Hour, "Too old", "README")
	assert.Empty(t, recent(t, r.dir))
	r.git("switch", "--create", "feature")
	r.commit(48*time.Hour+time.Minute, "Written earlier", "api/new.py")
	r.git("switch", "trunk")
	r.commit(47*time.Hour, "Tidy db config\n\nAt length.", "db/pool.py", "deploy.yaml")
	r.commit(5*time.Hour, "")
	r.age = 3 * time.Hour
	r.git("merge", "--no-ff", "--message=Merge feature", "feature")
	r.commit(-time.Hour, "After the alert", "later")

	want := []incident.Change{
		{Summary: "Merge feature", At: now.Add(-3 * time.Hour), Files: []string{"api/new.py"}},
		{At: now.Add(-5 * time.Hour)},
		{Summary: "Tidy db config", At: now.Add(-47 * time.Hour), Files: []string{"db/pool.py", "deploy.yaml"}},
	}
	assert.Equal(t, want, recent(t, r.dir))

	for _, setting := range []string{"diff.relative=true", "color.ui=always", "log.diffMerges=cc", "i18n.logOutputEncoding=UTF-16", "format.pretty=raw"} {
		name, value, _ := strings.Cut(setting, "=")
		r.git("config", name, value)
	}
	t.Setenv("GIT_DIR", t.TempDir())
	assert.Equal(t, want, recent(t, filepath.Join(r.dir, "db")), "whatever the configuration and the directory")
}

func TestOddFileNamesSurvive(t *testing.T) {
	needsUnix(t)
	r := newRepo(t)
	names := []string{"\nfirst", " spaced ", "--all", "a\"b\tc", "数据.txt"}
	r.write("", names...)
	changed, err := Changed(t.Context(), r.dir, "")
	require.NoError(t, err)
	assert.Equal(t, names, changed)
	r.commit(time.Hour, "Odd")
	assert.Equal(t, names, recent(t, r.dir)[0].Files)
}

func TestShallowCloneDoesNotBlameEveryFile(t *testing.T) {
	r := newRepo(t)
	r.commit(9*day, "Start", "db/pool.py")
	r.commit(2*time.Hour, "Cut off", "a")
	r.commit(time.Hour, "Whole", "b")
	changes := recent(t, r.clone("--depth=2").dir)
	require.Len(t, changes, 2)
	assert.Equal(t, []string{"b"}, changes[0].Files)
	assert.Empty(t, changes[1].Files)
}

func TestRecentMarksRoutineFilesAndIsBounded(t *testing.T) {
	r := newRepo(t)
	for age := 8 * day; age > 2*day; age -= day {
		r.commit(age, "Bump", "a.stamp")
	}
	for range maxChanges {
		r.commit(3*time.Hour, "Nothing")
	}
	var many []string
	for i := range maxFiles + 1 {
		many = append(many, fmt.Sprintf("gen/%02d", i))
	}
	r.commit(2*time.Hour, "Regenerate", append(many, "a.stamp")...)
	r.commit(time.Hour, "Upgrade", "a.stamp", "go.sum")

	changes := recent(t, r.dir)
	require.Len(t, changes, maxChanges)
	assert.Equal(t, []string{"a.stamp", "go.sum"}, changes[0].Files)
	assert.Equal(t, []string{"a.stamp"}, changes[0].Routine)
	assert.Equal(t, many[:maxFiles], changes[1].Files)
	assert.Empty(t, changes[1].Routine)
}

func TestRoutineFiles(t *testing.T) {
	tests := []struct {
		name                        string
		activeDays, touched, perDay int
		want                        bool
	}{
		{"daily", 30, 30, 1, true},
		{"one day in three", 30, 10, 1, true},
		{"less often", 30, 9, 1, false},
		{"a burst of commits", 30, 2, 20, false},
		{"a young repository", 4, 4, 1, false},
		{"a sample that four days fill", 4, 4, maxSample / 4, true},
	}
	for _, test := range tests {
		var sample []incident.Change
		for i := range test.activeDays {
			change := incident.Change{At: now.AddDate(0, 0, -i)}
			if i < test.touched {
				change.Files = []string{"file"}
			}
			sample = append(sample, slices.Repeat([]incident.Change{change}, test.perDay)...)
		}
		assert.Equal(t, test.want, routineFiles(sample)["file"], test.name)
	}
}

func TestCommit(t *testing.T) {
	r := newRepo(t)
	r.commit(9*day, "Start", "db/pool.py")
	r.git("tag", "--annotate", "--message=Release", "v1")
	want := incident.Change{Summary: "Start", At: now.Add(-9 * day), Files: []string{"db/pool.py"}, Ref: r.git("rev-parse", "--short", "HEAD")}
	r.commit(time.Hour, "Next", "other")
	for _, ref := range []string{"v1", "HEAD~1", want.Ref} {
		got, err := Commit(t.Context(), r.dir, ref)
		require.NoError(t, err)
		assert.Equal(t, want, got, ref)
	}
	for _, ref := range []string{"", "nope", "other", "--all", "--output=written", "^HEAD", "v1..HEAD", "HEAD:other", "a\nb", "a\x00", strings.Repeat("0", 40)} {
		_, err := Commit(t.Context(), r.dir, ref)
		require.ErrorContains(t, err, fmt.Sprintf("unknown ref %q", ref))
	}
	assert.Empty(t, r.git("status", "--porcelain"))
}

func TestChanged(t *testing.T) {
	upstream := newRepo(t)
	upstream.commit(9*day, "Start", "db/old.py", "edited", "kept", ".gitignore")
	r := upstream.clone()
	upstream.commit(day, "Someone else's", "theirs")
	r.git("fetch")
	r.git("mv", "db/old.py", "db/new.py")
	r.commit(time.Hour, "Rename")
	r.write("", "staged")
	r.git("add", "staged")
	r.write("\nignored", ".gitignore", "edited", "ignored", "fresh/untracked")

	changed := func(base string) []string {
		files, err := Changed(t.Context(), filepath.Join(r.dir, "db"), base)
		require.NoError(t, err)
		return files
	}
	uncommitted := []string{".gitignore", "edited", "fresh/untracked", "staged"}
	all := slices.Insert(slices.Clone(uncommitted), 1, "db/new.py", "db/old.py")
	assert.Equal(t, all, changed("origin/trunk"))
	assert.Equal(t, all, changed(""))
	assert.Equal(t, uncommitted, changed("HEAD"))
	r.git("remote", "rename", "origin", "team")
	assert.Equal(t, all, changed(""))
	r.git("remote", "remove", "team")
	assert.Equal(t, uncommitted, changed(""))

	_, err := Changed(t.Context(), r.dir, "--cached")
	require.ErrorContains(t, err, `unknown ref "--cached"`)
	r.git("checkout", "--orphan", "apart")
	r.commit(0, "Unrelated")
	_, err = Changed(t.Context(), r.dir, "trunk")
	require.ErrorContains(t, err, `HEAD and "trunk" share no history`)
}

func TestRelative(t *testing.T) {
	needsUnix(t)
	r := newRepo(t)
	r.write("", "db/pool.py")
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(r.dir, link))
	assert.Equal(t,
		[]string{"db/pool.py", "README", "db/pool.py", "gone/file", "../../outside", "/elsewhere/x"},
		Relative(t.Context(), filepath.Join(link, "db"), []string{
			"./pool.py", "../README", filepath.Join(r.dir, "db/pool.py"), filepath.Join(link, "gone/file"), "../../outside", "/elsewhere//x",
		}))
}

func TestFailuresAreOneLine(t *testing.T) {
	r := newRepo(t)
	plain := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(plain))
	_, err := Recent(t.Context(), plain, now)
	require.EqualError(t, err, fmt.Sprintf("%q is not in a git repository", plain))

	_, err = Changed(t.Context(), filepath.Join(plain, "missing"), "")
	require.ErrorContains(t, err, "cannot change to")
	assert.NotContains(t, err.Error(), "\n")

	t.Setenv("PATH", plain)
	_, err = Commit(t.Context(), r.dir, "HEAD")
	require.EqualError(t, err, "git is not installed, or not on the PATH")
}

func TestTimeOutDoesNotWaitForChildren(t *testing.T) {
	needsUnix(t)
	// This git leaves a child that holds its output open until the test's directory goes.
	bin := t.TempDir()
	script := "#!/bin/sh\n(while [ -e \"$0\" ]; do sleep 1; done) &\nwait\n"
	require.NoError(t, os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := Recent(ctx, ".", now)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.ErrorContains(t, err, "git timed out")
}

func FuzzParseLog(f *testing.F) {
	f.Add("\x00abc1234\x00def5678\x001700000000\x00Tidy\x00\na\x00b\x00\x00def5678\x00\x001600000000\x00\x00")
	f.Add("\x00abc1234\x00")
	f.Add("warning")
	f.Fuzz(func(t *testing.T, out string) {
		changes, err := parseLog(out, false)
		if err != nil {
			require.ErrorIs(t, err, errUnreadableLog)
			return
		}
		var printed strings.Builder
		for _, change := range changes {
			fmt.Fprintf(&printed, "\x00%s\x00\x00%d\x00%s\x00", change.Ref, change.At.Unix(), change.Summary)
			if len(change.Files) > 0 {
				fmt.Fprintf(&printed, "\n%s\x00", strings.Join(change.Files, "\x00"))
			}
		}
		again, err := parseLog(printed.String(), false)
		require.NoError(t, err)
		require.Equal(t, changes, again)
	})
}
