//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"dejavu/incident"
	"dejavu/memory"
)

// TestSafety spawns the built program, kills it and spoils its files. DEJAVU_SOAK=1 makes it do so for much longer.
func TestSafety(t *testing.T) {
	bin := openDir(t)
	output, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", bin, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)

	for _, test := range []struct {
		name string
		run  func(*testing.T, *rig)
	}{
		{"busy", testBusyStore}, {"crowd", testCrowd},
		{"killed verdict", testKilledVerdict}, {"killed import", testKilledImport}, {"killed reindex", testKilledReindex},
		{"killed forget", testKilledForget}, {"killed repair", testKilledRepair},
		{"full disk", testFullDisk}, {"read-only home", testReadOnlyHome},
		{"damage", testDamage}, {"flipped bits", testFlippedBits}, {"newer store", testNewerStore},
		{"unasked backup", testUnaskedBackup}, {"forget", testForget}, {"redaction", testRedaction},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(t, &rig{t: t, bin: bin, home: filepath.Join(openDir(t), "home")})
		})
	}
}

// openDir returns a temporary folder that another user can enter.
func openDir(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o755))
	require.NoError(t, os.Chmod(filepath.Dir(dir), 0o755))
	return dir
}

// rounds returns the first number, or in a soak the second.
func rounds(quick, soak int) int {
	if os.Getenv("DEJAVU_SOAK") != "" {
		return soak
	}
	return quick
}

// A rig runs the program in a home of its own.
type rig struct {
	t         *testing.T
	bin, home string
	env       []string
	user      *syscall.Credential
}

// A run is how one process ended. The code of one that was killed is -1.
type run struct {
	code           int
	stdout, stderr string
}

// start starts a program, and returns its process and a function that waits for it. No run may end in a stack trace.
func (r *rig) start(stdin, program string, args ...string) (*os.Process, func() run) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(r.t.Context(), program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	cmd.Env = append([]string{"PATH=" + r.bin + ":" + os.Getenv("PATH"), "DEJAVU_HOME=" + r.home, "DEJAVU_MAINTENANCE=off", "USER=sre-1"}, r.env...)
	cmd.Dir, cmd.SysProcAttr = filepath.Dir(r.home), &syscall.SysProcAttr{Credential: r.user}
	require.NoError(r.t, cmd.Start())
	return cmd.Process, func() run {
		_ = cmd.Wait() // the code says how it went
		assert.NotRegexp(r.t, `goroutine \d|panic|runtime error`, stderr.String(), "%q", args)
		return run{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	}
}

func (r *rig) program() string { return filepath.Join(r.bin, "dejavu") }

func (r *rig) pipe(stdin string, args ...string) run {
	_, wait := r.start(stdin, r.program(), args...)
	return wait()
}

func (r *rig) try(args ...string) run { return r.pipe("", args...) }

func (r *rig) shell(script string) run {
	_, wait := r.start("", "sh", "-c", script)
	return wait()
}

// must runs a command that must succeed, and returns its output.
func (r *rig) must(args ...string) string {
	r.t.Helper()
	result := r.try(args...)
	require.Zero(r.t, result.code, "%q: %s%s", args, result.stdout, result.stderr)
	return result.stdout
}

// file writes a file beside the home and returns its path.
func (r *rig) file(name, content string) string {
	path := filepath.Join(filepath.Dir(r.home), name)
	require.NoError(r.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// history returns the path of a file with n resolved incidents, T-0 and on.
func (r *rig) history(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, `{"id":"T-%d","title":%q,"service":"service-%d","opened_at":"2026-01-01T00:00:00Z",`+
			`"actions":[{"action":"Drain the standby","worked":true}]}`+"\n",
			i, []string{"Connection pool exhausted", "Disk almost full", "Certificate expired"}[i%3], i%7)
	}
	return r.file(fmt.Sprintf("history-%d.jsonl", n), lines.String())
}

func (r *rig) store() *memory.Store {
	return memory.New(filepath.Join(r.home, "banks", "default"), memory.Options{})
}

func (r *rig) storeBytes() []byte {
	content, err := os.ReadFile(r.store().Path())
	require.NoError(r.t, err)
	return content
}

func (r *rig) setStoreBytes(content []byte) {
	require.NoError(r.t, os.WriteFile(r.store().Path(), content, 0o600))
}

// setVersion makes the store look like another release's.
func (r *rig) setVersion(key, version string) {
	db, err := bolt.Open(r.store().Path(), 0o600, nil)
	require.NoError(r.t, err)
	require.NoError(r.t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte(key), []byte(version)) }))
	require.NoError(r.t, db.Close())
}

// actions returns the wordings of an incident's verdicts.
func (r *rig) actions(id string) []string {
	var in incident.Incident
	require.NoError(r.t, json.Unmarshal([]byte(r.must("show", id, "--json")), &in))
	var actions []string
	for _, verdict := range in.Actions {
		actions = append(actions, verdict.Action)
	}
	return actions
}

// incidents counts the incidents.
func (r *rig) incidents() (n int) {
	require.NoError(r.t, r.store().View(r.t.Context(), func(reader *memory.Reader) error {
		n = len(reader.Keys())
		return nil
	}))
	return n
}

// holders returns the files in the home that hold a text in any letter case, in a backup's payloads too.
func (r *rig) holders(text string) (names []string) {
	require.NoError(r.t, fs.WalkDir(os.DirFS(r.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "config.yaml" {
			return err
		}
		content, err := os.ReadFile(filepath.Join(r.home, name))
		all := slices.Clone(content)
		for line := range bytes.Lines(content) {
			if event := new(memory.Event); event.UnmarshalJSON(line) == nil {
				all = append(all, event.Payload...)
			}
		}
		if bytes.Contains(bytes.ToLower(all), bytes.ToLower([]byte(text))) {
			names = append(names, name)
		}
		return err
	}))
	return names
}
