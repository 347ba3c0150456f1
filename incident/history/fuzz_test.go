package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

// inMemory reads without a file, so no second pass can settle a date's order.
func inMemory(content, format string) result {
	var got result
	src := source{Options: Options{Name: "input", Format: format, Warn: func(string) {}}}
	got.err = newReader(src, func(record Record) error {
		got.records = append(got.records, record)
		return nil
	}).readFrom(strings.NewReader(content))
	return got
}

// fuzzReader checks that whatever is accepted is an incident that survives an export.
func fuzzReader(f *testing.F, format string, seeds ...string) {
	files, err := filepath.Glob(filepath.Join("testdata", cmp.Or(format, "*"), "*.*"))
	require.NoError(f, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(f, err)
		seeds = append(seeds, string(content))
	}
	require.NotEmpty(f, seeds)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, record := range inMemory(content, format).records {
			require.NotEmpty(t, record.Where)
			if record.Bad != nil || record.Skipped != "" || record.Supplement {
				continue
			}
			in := record.Incident
			require.NotEmpty(t, in.Title)
			require.Contains(t, []incident.Status{incident.Open, incident.Resolved}, in.Status)
			for _, verdict := range in.Actions {
				require.NotEmpty(t, verdict.Action)
			}
			in.Key = in.ImportKey()
			exported := asJSON(t, in)
			require.JSONEq(t, exported, asJSON(t, inMemory(exported, "").only(t)))
		}
	})
}

const (
	seedJSON = `{"id":7,"title":"Disk full","opened_at":"14/02/2026 3:04 PM","labels":{"a":[1]},"prior_change":{"summary":"s","hours_before":2},` +
		`"actions":[{"action":"Prune","worked":"yes"}],"notes":["n"],"proposed":[{"action":"a","worked":false,"quote":"q"}]}`
	seedYAML  = "incidents:\n  - &a\n    title: Disk full\n    actions:\n      - {action: Prune, worked: yes}\n  - <<: *a\n    id: 2\n"
	seedTable = "Log\n\nDate;Time;Incident;What worked;What didn't;Action;Worked?\n14/02/2026;03:12;\"Disk\nfull\";Prune;Restart;Wait;no\n"
	seedProse = "---\ntitle: Disk full\ndate: 2026-02-14\n---\n\n## Summary\n\nThe disk filled up.\n\n## Resolution\n\nWe pruned the logs.\n"
)

func FuzzDetection(f *testing.F)  { fuzzReader(f, "", seedJSON, seedYAML, seedTable, seedProse) }
func FuzzJSON(f *testing.F)       { fuzzReader(f, "json", seedJSON+"\n"+seedJSON, `{"data":[`+seedJSON+`]}`) }
func FuzzYAML(f *testing.F)       { fuzzReader(f, "yaml", seedYAML, seedJSON) }
func FuzzTable(f *testing.F)      { fuzzReader(f, "csv", seedTable, export(f, "csv", everyField())) }
func FuzzPagerDuty(f *testing.F)  { fuzzReader(f, "pagerduty") }
func FuzzOpsgenie(f *testing.F)   { fuzzReader(f, "opsgenie") }
func FuzzJira(f *testing.F)       { fuzzReader(f, "jira") }
func FuzzServiceNow(f *testing.F) { fuzzReader(f, "servicenow") }
func FuzzIncidentIO(f *testing.F) { fuzzReader(f, "incident.io") }
func FuzzStatuspage(f *testing.F) { fuzzReader(f, "statuspage") }
func FuzzGitHub(f *testing.F)     { fuzzReader(f, "github") }
func FuzzGitLab(f *testing.F)     { fuzzReader(f, "gitlab") }

// FuzzValues holds the JSON parser and scanner to what encoding/json reads.
func FuzzValues(f *testing.F) {
	f.Add([]byte(seedJSON))
	f.Add([]byte(`["\/\ud83d\ude00\u00e9\\", -1e3, null, {}]`))
	decode := func(t *testing.T, raw []byte) (v any) {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&v))
		return v
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		v, err := new(jsonParser).parse(raw)
		if !errors.Is(err, errTooDeep) && !errors.Is(err, errTooMany) {
			require.Equal(t, json.Valid(raw), err == nil)
		}
		if err != nil || !utf8.Valid(raw) {
			return
		}
		require.Equal(t, decode(t, raw), decode(t, v.appendJSON(nil)))
		raw = bytes.TrimSpace(raw)
		cut, err := (&scanner{in: bytes.NewReader(raw)}).value()
		require.NoError(t, err)
		require.Equal(t, string(raw), string(cut))
	})
}
