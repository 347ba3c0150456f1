package history

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestTrackers reads each tracker's folder in testdata and compares it with the .want file beside it.
func TestTrackers(t *testing.T) {
	for _, tracker := range trackers() {
		t.Run(tracker.name, func(t *testing.T) {
			dir := filepath.Join("testdata", tracker.name)
			got := collect(dir, Options{Name: "."})
			require.NoError(t, got.err)
			var lines strings.Builder
			for _, record := range got.records {
				require.NoError(t, record.Bad, record.Where)
				assert.Equal(t, tracker.name, record.Format, record.Where)
				in, kind := record.Incident, "incident"
				if record.Supplement {
					kind = "notes for"
				}
				if record.Skipped != "" {
					fmt.Fprintf(&lines, "%s: skipped, %s\n", record.Where, record.Skipped)
					continue
				}
				key := in.ImportKey().Short()
				clear(in.Key[:])
				fmt.Fprintf(&lines, "%s: %s %s\n  %s\n", record.Where, kind, key, asJSON(t, in))
			}
			if os.Getenv("UPDATE") != "" {
				save(t, ".", dir+".want", lines.String())
			}
			want, err := os.ReadFile(dir + ".want")
			require.NoError(t, err)
			assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), lines.String())
			assert.Equal(t, got.records, collect(dir, Options{Name: ".", Format: tracker.name}).records, "with the format named")
		})
	}
}

func TestRawServiceNowTimesIgnoreTheZone(t *testing.T) {
	got := collect("testdata/servicenow/raw.json", Options{Zone: time.FixedZone("", 7200)}).only(t)
	assert.Equal(t, "2025-05-07T08:00:00Z", stamp(got.OpenedAt))
}

func TestMapOverridesATracker(t *testing.T) {
	got := readText(t, "Summary,Issue key,Components,Custom field (Team)\nDisk full,OPS-1,db,storage\n",
		Options{Map: map[string]string{"service": "Team"}}).only(t)
	assert.JSONEq(t, `{"id":"OPS-1","source":"jira","status":"resolved","title":"Disk full","service":"storage"}`, asJSON(t, got))
}

func TestOnlyALastPageIsSilent(t *testing.T) {
	const first, last = `{"incidents":[{"title":"a"}],"more":true}`, `{"incidents":[{"title":"b"}],"more":false}`
	assert.Equal(t, []string{"input: this is one page of a longer list; import the other pages too"}, readText(t, first, Options{}).warnings)
	assert.Empty(t, readText(t, first+last, Options{}).warnings)
}

func TestAStockTitleNamesTheRule(t *testing.T) {
	const title = "[FIRING:3] MailQueueBacklog mail (page)"
	for record, want := range map[string]string{
		"Summary,Issue key\n%s,OPS-1":                                   "MailQueueBacklog",
		`{"id":"Q1","incident_number":1,"urgency":"high","title":"%s"}`: "MailQueueBacklog",
		`{"title":"%s"}`: "MailQueueBacklog",
		`{"title":"%s","labels":{"alertname":"Stated"}}`:          "Stated",
		`{"title":"%s","key":"0123456789abcdef0123456789abcdef"}`: "",
	} {
		got := readText(t, fmt.Sprintf(record, title), Options{}).only(t)
		assert.Equal(t, want, got.Alert().Name(), record)
		assert.Equal(t, title, got.Title)
	}
	assert.Empty(t, readText(t, `{"title":"MailQueueBacklog again"}`, Options{}).only(t).Labels)
}
