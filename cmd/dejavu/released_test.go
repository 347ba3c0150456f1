package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/cli"
)

// TestReleasedStoresOpenWhole holds a promise: what a released version stored opens in every later one.
// Each folder has a bank with every type of event, its event log, and what that version exported from it.
// None of those files may ever change. If doctor fails here after a change to terms, raise the index version.
func TestReleasedStoresOpenWhole(t *testing.T) {
	folders, err := filepath.Glob(filepath.Join("testdata", "released", "format-*"))
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		events := gunzip(t, filepath.Join(folder, "events.jsonl.gz"))
		for name, fill := range map[string]func(*testing.T, home){
			"store": func(t *testing.T, h home) {
				bank := filepath.Join(string(h), "banks", "default")
				require.NoError(t, os.MkdirAll(bank, 0o700))
				require.NoError(t, os.WriteFile(filepath.Join(bank, "memory.db"), []byte(gunzip(t, filepath.Join(folder, "memory.db.gz"))), 0o600))
			},
			"event log": func(t *testing.T, h home) { h.run(t, events, "import", "-") },
		} {
			t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) {
				h := home(filepath.Join(t.TempDir(), "home"))
				fill(t, h)
				assert.Equal(t, events, h.run(t, "", "export", "--events"))
				assertKeeps(t, filepath.Join(folder, "incidents.jsonl"), h.run(t, "", "export"))
				assertKeeps(t, filepath.Join(folder, "facts.jsonl"), h.run(t, "", "fact", "list", "--all", "--json"))
				h.run(t, "", "doctor")
				assert.Regexp(t, `1  Roll back pool config +worked 4/5`, h.run(t, "", "investigate", "DB connection pool exhausted (payments-api)"))
				assert.Contains(t, h.run(t, "", "verdict", "--worked", "1"), "Roll back pool config worked")
			})
		}
	}
}

// A home is a folder in which to run commands within the test's process.
type home string

func (h home) run(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	env := map[string]string{"DEJAVU_HOME": string(h), "DEJAVU_MAINTENANCE": "off"}
	code := cli.Run(cli.Env{
		Args: args, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr,
		Getenv: func(name string) string { return env[name] },
		Now:    func() time.Time { return time.Date(2027, 1, 15, 3, 0, 0, 0, time.UTC) },
	})
	require.Zero(t, code, "dejavu %v: %s%s", args, &stdout, &stderr)
	return stdout.String()
}

func gunzip(t *testing.T, path string) string {
	t.Helper()
	packed, err := os.ReadFile(path)
	require.NoError(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	data, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(data)
}

// assertKeeps checks that each line of an output has all that the same line of a file has. Fields may be added.
func assertKeeps(t *testing.T, path, output string) {
	t.Helper()
	pinned, err := os.ReadFile(path)
	require.NoError(t, err)
	asList := func(lines string) (list any) {
		require.NoError(t, json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",")+"]"), &list))
		return list
	}
	want := asList(string(pinned))
	assert.Equal(t, want, onlyFieldsOf(want, asList(output)), path)
}

// onlyFieldsOf returns a JSON value without the fields, at any depth, that a model lacks.
func onlyFieldsOf(model, value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields, _ := model.(map[string]any)
		for name := range value {
			if field, ok := fields[name]; ok {
				value[name] = onlyFieldsOf(field, value[name])
			} else {
				delete(value, name)
			}
		}
	case []any:
		items, _ := model.([]any)
		for i := range min(len(items), len(value)) {
			value[i] = onlyFieldsOf(items[i], value[i])
		}
	}
	return value
}
