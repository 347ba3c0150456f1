//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	knownAlert = "Connection pool exhausted"
	knownFix   = "Drain the standby"
)

// A limit on the size of files fails writes as a full disk does.
func testFullDisk(t *testing.T, r *rig) {
	limited := func(blocks int, command string) run {
		return r.shell(fmt.Sprintf("ulimit -f %d; exec dejavu %s", blocks, command))
	}
	refused := func(result run) {
		t.Helper()
		assert.Equal(t, 1, result.code)
		assert.Contains(t, result.stderr, "disk may be full")
	}
	small, large := r.history(30), r.history(2000)
	refused(limited(8, "import "+small))
	assert.NoFileExists(t, r.store().Path(), "half a store would read as damage")

	r.must("import", small)
	want := r.must("export", "--events")
	refused(limited(16, "verdict --worked Reboot --incident T-1"))
	refused(limited(len(r.storeBytes())/512, "import "+large))
	answered := limited(16, "investigate "+knownAlert)
	refused(answered)
	assert.Contains(t, answered.stdout, knownFix)
	assert.Equal(t, want, r.must("export", "--events"))
	r.must("doctor")
	assert.Contains(t, r.must("import", large), "1970 added")
}

func testReadOnlyHome(t *testing.T, r *rig) {
	r.must("import", r.history(30))
	const nobody = 65534
	setModes := func(file, dir fs.FileMode) {
		require.NoError(t, filepath.WalkDir(r.home, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			} else if entry.IsDir() {
				return os.Chmod(path, dir)
			}
			return os.Chmod(path, file)
		}))
	}
	t.Cleanup(func() { setModes(0o600, 0o700) })
	if os.Geteuid() == 0 { // whom no mode stops
		r.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	for _, staleIndex := range []bool{false, true} {
		if setModes(0o600, 0o700); staleIndex {
			r.setVersion("index", "0")
			require.NoError(t, os.Remove(filepath.Join(r.store().Dir(), "lock")))
		}
		setModes(0o444, 0o555)
		before := r.storeBytes()

		answered := r.try("investigate", knownAlert)
		assert.Zero(t, answered.code, answered.stderr)
		assert.Contains(t, answered.stdout, knownFix)
		assert.Contains(t, answered.stderr, "read-only")
		assert.Len(t, r.actions("T-1"), 1)
		r.must("doctor")
		refused := r.try("verdict", "--worked", "Reboot", "--incident", "T-1")
		assert.Equal(t, 1, refused.code)
		assert.Contains(t, refused.stderr, "permission denied")
		assert.True(t, bytes.Equal(before, r.storeBytes()))
	}

	setModes(0o444, 0o555)
	require.NoError(t, os.Chmod(r.store().Dir(), 0))
	locked := r.try("investigate", knownAlert)
	require.NoError(t, os.Chmod(r.store().Dir(), 0o700))
	assert.Equal(t, 1, locked.code, "a folder that cannot be read is no empty bank")
	assert.Contains(t, locked.stderr, "MEMORY IS UNAVAILABLE")
}

// refuses checks that commands say that memory is unavailable, and leave the file alone.
func (r *rig) refuses(why string, commands ...string) {
	before := r.storeBytes()
	for _, command := range append(commands, "investigate "+knownAlert, "investigate --dry-run "+knownAlert,
		"verdict --worked Reboot --incident T-1", "import "+r.history(30), "export", "list", "show T-1", "forget T-1 --yes") {
		result := r.try(strings.Fields(command)...)
		assert.Equal(r.t, 4, result.code, command)
		assert.Contains(r.t, result.stderr, why, command)
		if strings.HasPrefix(command, "investigate") {
			assert.Contains(r.t, result.stdout, "Generic steps")
			assert.Contains(r.t, result.stderr, "MEMORY IS UNAVAILABLE")
		}
	}
	assert.True(r.t, bytes.Equal(before, r.storeBytes()), "the file is left as it is")
}

func testDamage(t *testing.T, r *rig) {
	r.must("import", r.history(30))
	require.NoError(t, r.store().Backup(t.Context()))
	sound, want := r.storeBytes(), r.must("export")
	flipped := slices.Clone(sound)
	flipped[40] ^= 4
	for name, spoiled := range map[string][]byte{
		"empty": {}, "zeroed": make([]byte, len(sound)), "truncated": sound[:len(sound)/2], "a flipped bit": flipped,
	} {
		r.setStoreBytes(spoiled)
		r.refuses("run dejavu doctor --repair")
		assert.Equal(t, 4, r.try("doctor").code, name)

		_, kept, found := strings.Cut(r.must("doctor", "--repair"), "is kept as ")
		require.True(t, found, name)
		content, err := os.ReadFile(strings.Fields(kept)[0])
		require.NoError(t, err)
		assert.True(t, bytes.Equal(spoiled, content), name)
		assert.Equal(t, want, r.must("export"), name)
	}
}

// A flipped bit is either reported or of no account, and a repair undoes it.
func testFlippedBits(t *testing.T, r *rig) {
	r.must("import", r.history(30))
	require.NoError(t, r.store().Backup(t.Context()))
	sound, random, page := r.storeBytes(), rand.New(rand.NewPCG(1, 2)), os.Getpagesize()
	commands, want := [][]string{{"export"}, {"investigate", "--dry-run", knownAlert}}, []string{}
	for _, command := range commands {
		want = append(want, r.must(command...))
	}
	noticed := 0
	for i := range rounds(20, 300) {
		at := random.IntN(len(sound))
		if i%2 == 0 { // where a page's structure is
			at = at/page*page + random.IntN(96)
		}
		spoiled := slices.Clone(sound)
		spoiled[at] ^= 1 << random.IntN(8)
		r.setStoreBytes(spoiled)
		damaged := r.try("doctor").code == 4
		for i, command := range commands {
			if result := r.try(command...); result.code != 4 || !damaged {
				require.Equal(t, run{stdout: want[i]}, run{code: result.code, stdout: result.stdout}, "byte %d", at)
			}
		}
		require.Contains(t, []int{0, 4}, r.try("investigate", "Queue backlog growing").code, "byte %d", at)
		if damaged {
			noticed++
			r.must("doctor", "--repair")
			require.Subset(t, strings.Split(r.must("export"), "\n"), strings.Split(want[0], "\n"), "byte %d", at)
			require.NoError(t, os.RemoveAll(filepath.Join(r.store().Dir(), "damaged")))
		}
	}
	assert.Positive(t, noticed)
	t.Logf("%d flips did damage", noticed)
}

func testNewerStore(_ *testing.T, r *rig) {
	r.must("import", r.history(30))
	r.setVersion("format", "2")
	r.refuses("upgrade dejavu", "doctor", "doctor --repair")
}

func testUnaskedBackup(t *testing.T, r *rig) {
	r.must("import", r.history(30))
	assert.NoDirExists(t, filepath.Join(r.store().Dir(), "backups"), "maintenance is off")

	r.env = []string{"DEJAVU_MAINTENANCE="}
	r.must("verdict", "--worked", "Reboot", "--incident", "T-1")
	r.env = nil
	require.Eventually(t, func() bool { return !r.store().BackupDue() }, time.Minute, 50*time.Millisecond)
	running := flock.New(filepath.Join(r.store().Dir(), "maintenance"))
	require.NoError(t, running.Lock(), "wait for the process to end")
	require.NoError(t, running.Close())

	require.NoError(t, os.Remove(r.store().Path()))
	assert.Equal(t, 4, r.try("list").code)
	r.must("doctor", "--repair")
	assert.Equal(t, []string{knownFix, "Reboot"}, r.actions("T-1"))
}
