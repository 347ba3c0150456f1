package history

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFolder(t *testing.T) {
	const postmortem = "# Disk full\n\n## Summary\n\nOn 2026-02-14 the disk filled up and writes failed.\n\n## Resolution\n\nWe pruned the logs.\n"
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a.csv": "title\nQueue backlog\n", "b/2026.md": seedProse, "b/No extension": postmortem, "c.jsonl": "{}\n{\"title\":\"Slow search\"}\n",
		"README.md": "# Postmortems\n\nAdd yours here.\n", "package.json": `{"name":"site"}`, "costs.csv": "month,euros\n1,2\n", "log.xlsx": "PK",
		"empty.md": "", "LICENSE.md": postmortem, "graph.png": "\x89PNG", ".git/x.json": "{", ".x.json": "{", "Makefile": "# Build\nall:\n",
	} {
		save(t, dir, name, content)
	}
	got := collect(dir, Options{Name: "."})
	require.NoError(t, got.err)
	var seen []string
	for _, record := range got.records {
		seen = append(seen, filepath.ToSlash(record.Where)+": "+record.Incident.Title+record.Skipped)
	}
	require.Equal(t, []string{
		"README.md: not a postmortem", "a.csv line 2: Queue backlog", "b/2026.md: Disk full", "b/No extension: Disk full",
		"c.jsonl line 1: ", "c.jsonl line 2: Slow search", "costs.csv: a table without a title column: import it alone, with --map",
		"empty.md: an empty file", "log.xlsx: a workbook: save it as CSV", "package.json: not an incident history",
	}, seen)
	assert.Equal(t, postmortem, got.records[3].Document)
	require.ErrorIs(t, got.records[4].Bad, errNoTitle)
}

func TestUnusableFolders(t *testing.T) {
	dir := t.TempDir()
	require.ErrorContains(t, collect(dir, Options{}).err, "holds no history")
	require.ErrorContains(t, collect(filepath.Join(dir, "missing"), Options{}).err, "cannot read")
	save(t, dir, "broken.json", `[{"title":`)
	require.ErrorIs(t, collect(dir, Options{}).err, errUnfinished)
}

func TestAPipedPostmortemIsNotYAML(t *testing.T) {
	got := readText(t, seedProse, Options{})
	assert.Equal(t, "Disk full", got.only(t).Title)
	assert.Equal(t, formatPostmortem, got.records[0].Format)
}

func TestReadingStopsWhenTheCallerDoes(t *testing.T) {
	count := 0
	for range ReadFile("testdata/pagerduty", Options{}) {
		if count++; count == 3 {
			break
		}
	}
	assert.Equal(t, 3, count)
}
