package history

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

// A result is all that came of reading a path.
type result struct {
	records  []Record
	warnings []string
	err      error
}

func collect(path string, opts Options) result {
	var got result
	opts.Warn = func(warning string) { got.warnings = append(got.warnings, warning) }
	for record, err := range ReadFile(path, opts) {
		if got.err = err; err == nil {
			got.records = append(got.records, record)
		}
	}
	return got
}

func save(tb testing.TB, dir, name, content string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(tb, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// readText reads content from a file without an extension, as from a pipe.
func readText(t *testing.T, content string, opts Options) result {
	t.Helper()
	opts.Name = "input"
	return collect(save(t, t.TempDir(), "spool", content), opts)
}

func (r result) incidents(t require.TestingT) []incident.Incident {
	require.NoError(t, r.err)
	var found []incident.Incident
	for _, record := range r.records {
		require.NoError(t, record.Bad, record.Where)
		if record.Skipped == "" {
			found = append(found, record.Incident)
		}
	}
	return found
}

func (r result) only(t *testing.T) incident.Incident {
	t.Helper()
	found := r.incidents(t)
	require.Len(t, found, 1)
	return found[0]
}

func asJSON(t require.TestingT, v any) string {
	encoded, err := json.Marshal(v)
	require.NoError(t, err)
	return string(encoded)
}
