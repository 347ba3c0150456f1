package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/cli"
)

// packed returns a platform's packages around a stand-in for the program.
func packed(t *testing.T, system string) []file {
	t.Helper()
	r := release{version: "v1.2.3", date: time.Date(2026, 1, 2, 3, 4, 6, 0, time.UTC), docs: []file{{path: "docs/a.md", data: []byte("odd")}}}
	var err error
	r.manual, err = manual(cli.Root(), r.version, r.date)
	require.NoError(t, err)
	r.completion, err = completion(cli.Root())
	require.NoError(t, err)
	packages, err := r.pack(system, "arm64", []byte("program"))
	require.NoError(t, err)
	return packages
}

// inspect runs one of the system's programs on a package.
func inspect(t *testing.T, p file, program, flag string) string {
	t.Helper()
	if _, err := exec.LookPath(program); runtime.GOOS != "linux" || err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs %s on Linux", program)
	}
	path := filepath.Join(t.TempDir(), p.path)
	require.NoError(t, os.WriteFile(path, p.data, 0o600))
	out, err := exec.Command(program, flag, path).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestTarReadsTheArchive(t *testing.T) {
	packages := packed(t, "darwin")
	require.Len(t, packages, 1)
	listing := inspect(t, packages[0], "tar", "-tzvf")
	assert.Regexp(t, `-rwxr-xr-x .* dejavu_1.2.3_darwin_arm64/dejavu\n`, listing)
	assert.Contains(t, listing, "/man/dejavu-action-merge.1\n")
	assert.NotContains(t, listing, "maintain", "a hidden command has no page")
}

func TestDpkgReadsThePackage(t *testing.T) {
	deb := packed(t, "linux")[1]
	assert.Equal(t, "dejavu_1.2.3_arm64.deb", deb.path)
	assert.Contains(t, inspect(t, deb, "dpkg-deb", "--field"), "Version: 1.2.3\nArchitecture: arm64\n")
	listing := inspect(t, deb, "dpkg-deb", "--contents")
	assert.Regexp(t, `drwxr-xr-x root/root .* ./usr/bin/\n-rwxr-xr-x root/root +7 .* ./usr/bin/dejavu\n`, listing)
	for _, path := range []string{"man1/dejavu.1.gz", "bash-completion/completions/dejavu", "vendor-completions/_dejavu", "vendor_completions.d/dejavu.fish"} {
		assert.Contains(t, listing, path+"\n")
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	data := packed(t, "windows")[0].data
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	program, err := fs.ReadFile(archive, "dejavu_1.2.3_windows_arm64/dejavu.exe")
	require.NoError(t, err)
	assert.Equal(t, "program", string(program))
}

func TestPackingIsReproducible(t *testing.T) {
	first := packed(t, "linux")
	assert.Equal(t, first, packed(t, "linux"))
}

func TestDebianVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3": "1.2.3", "v1.2.3-4-gabc1234": "1.2.3+4.gabc1234", "v1.2.3-dirty": "1.2.3+dirty",
		"v1.0.0-rc.1": "1.0.0~rc.1", "v1.0.0-rc.1-2-gabc1234-dirty": "1.0.0~rc.1+2.gabc1234.dirty",
		"1234567": "0.0.0~1234567", "abc1234-dirty": "0.0.0~abc1234.dirty", "devel": "0.0.0~devel",
	} {
		assert.Equal(t, want, debianVersion(described))
	}
}

func TestReference(t *testing.T) {
	page := reference(cli.Root())
	for _, want := range []string{"[verdict](#verdict)", "\n## verdict\n", "\n### action merge\n\n`dejavu action merge ACTION INTO`", "| `-n, --limit N` | list at most N; 0 lists all (default 50) |"} {
		assert.Contains(t, page, want)
	}
	assert.NotContains(t, page, "## maintain")
	assert.Equal(t, 1, strings.Count(page, "| `--demo` |"))
}
