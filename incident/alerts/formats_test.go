package alerts

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the wanted results in testdata")

func testNow() time.Time { return time.Date(2030, 5, 1, 12, 0, 0, 0, time.UTC) }

// An example is an input in testdata/FORMAT.txtar, and the "want" section after it.
type example struct{ name, input, want string }

func examplesPath(format string) string { return filepath.Join("testdata", format+".txtar") }

func examplesOf(t testing.TB, format string) []example {
	t.Helper()
	archive, err := txtar.ParseFile(examplesPath(format))
	require.NoError(t, err, "every format needs examples")
	var examples []example
	for _, file := range archive.Files {
		if file.Name == "want" {
			examples[len(examples)-1].want = string(file.Data)
		} else {
			examples = append(examples, example{name: file.Name, input: string(file.Data)})
		}
	}
	return examples
}

func TestFormats(t *testing.T) {
	for _, format := range Formats() {
		var updated txtar.Archive
		for _, ex := range examplesOf(t, format) {
			t.Run(format+"/"+ex.name, func(t *testing.T) {
				detected, err := Read(strings.NewReader(ex.input), Options{Now: testNow()})
				require.NoError(t, err)
				assert.Equal(t, format, detected.Format)
				got := spell(t, detected)
				assert.NotContains(t, got, "s3cret")

				forced, err := Read(strings.NewReader(ex.input), Options{Format: format, Now: testNow()})
				require.NoError(t, err)
				assert.Equal(t, detected, forced, "naming the format changes nothing")

				updated.Files = append(updated.Files, txtar.File{Name: ex.name, Data: []byte(ex.input)}, txtar.File{Name: "want", Data: []byte(got)})
				if !*update {
					assert.Equal(t, ex.want, got)
				}
			})
		}
		if *update && len(updated.Files) == 2*len(examplesOf(t, format)) {
			require.NoError(t, os.WriteFile(examplesPath(format), txtar.Format(&updated), 0o600))
		}
	}
}

// spell prints a result with one line for each thing in it.
func spell(t *testing.T, result Result) string {
	t.Helper()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, alert := range result.Alerts {
		require.NoError(t, encoder.Encode(alert))
	}
	for _, note := range result.Notes {
		out.WriteString("note: ")
		require.NoError(t, encoder.Encode(note))
	}
	for _, warning := range result.Warnings {
		out.WriteString("warning: " + warning + "\n")
	}
	if result.Nothing != "" {
		out.WriteString("nothing: " + result.Nothing + "\n")
	}
	return out.String()
}
