package history

import (
	"bytes"
	"encoding/csv"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"dejavu/incident"
)

func export(tb testing.TB, format string, incidents ...incident.Incident) string {
	tb.Helper()
	var out strings.Builder
	w, err := NewWriter(&out, format)
	require.NoError(tb, err)
	for _, in := range incidents {
		require.NoError(tb, w.Write(in))
	}
	require.NoError(tb, w.Close())
	return out.String()
}

// everyField fills each JSON field by reflection, so that a field added to
// the type fails the round trip until the reader and the CSV writer know it.
func everyField() incident.Incident {
	var in incident.Incident
	fill(reflect.ValueOf(&in).Elem(), "")
	in.Status, in.Resolution = incident.Open, incident.FalseAlarm
	for i := range in.Proposed {
		in.Proposed[i].Decision = incident.Rejected
	}
	for i := range in.Links {
		in.Links[i].Relation = "same"
	}
	return in
}

func fill(v reflect.Value, name string) {
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Date(2026, 2, len(name), 3, 4, 5, 6000, time.UTC)))
		return
	case incident.Key:
		v.Set(reflect.ValueOf(incident.KeyOf(name)))
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("=" + name + "; \"e\u0301\", more")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(3)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"Mixed Case": " x ", "blank": ""}))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), name)
		fill(v.Index(1), name+"2")
	case reflect.Struct:
		for field, member := range v.Fields() {
			if field.Tag.Get("json") != "-" {
				fill(member, field.Name)
			}
		}
	}
}

func TestExportsReadBack(t *testing.T) {
	awkward := incident.Incident{
		ID: "1.0", Key: incident.KeyOf("awkward"), Status: incident.Resolved, Title: " '=total\t", Service: "n/a", RootCause: "unknown",
		Description: "- one\n\n  two\n", Notes: []incident.Note{{Text: "[undated] a\n\n[b] c"}, {By: "sre-1", Text: "none"}},
		Actions: []incident.Verdict{{Action: "Restart; wait"}, {Action: "Restart; wait", Worked: true, Command: "a\nb"}, {Action: "yes"}},
	}
	want := []incident.Incident{everyField(), awkward}
	for _, format := range []string{"jsonl", "csv"} {
		t.Run(format, func(t *testing.T) {
			got := readText(t, export(t, format, want...), Options{})
			assert.Equal(t, want, got.incidents(t))
			assert.Empty(t, got.warnings)
		})
	}
}

func TestAnExportKeepsItsOffsets(t *testing.T) {
	in := readText(t, "# Mail is late\n\nDate: 2024-03-09\n\n## Timeline\n\nAll times in CET\n\n- 00:10 Alert fired\n- 00:40 Recovered\n", Options{Format: "markdown"}).only(t)
	in.Key = in.ImportKey()
	first := export(t, "jsonl", in)
	require.Contains(t, first, `"opened_at":"2024-03-09T00:10:00+01:00"`)
	assert.Equal(t, first, export(t, "jsonl", readText(t, first, Options{}).only(t)))
}

func TestCSVCarriesTheKeyOfAnIncidentWithoutOne(t *testing.T) {
	in := incident.Incident{ID: "7", Source: "jira", Title: "Disk full"}
	assert.Equal(t, in.ImportKey(), readText(t, export(t, "csv", in), Options{}).only(t).Key)
}

func TestCSVEditsAddVerdicts(t *testing.T) {
	sheet := export(t, "csv", incident.Incident{Title: "Disk full", Actions: []incident.Verdict{{Action: "Prune", Worked: true}}})
	got := readText(t, strings.Replace(sheet, ",Prune,,", ",Prune,Restart,", 1), Options{}).only(t)
	assert.Equal(t, []incident.Verdict{{Action: "Prune", Worked: true}, {Action: "Restart"}}, got.Actions)
}

func TestCSVHoldsNoFormulaOrEscape(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1", "\x1b[31m=1": "'=1", "a=1": "a=1",
	} {
		rows, err := csv.NewReader(strings.NewReader(export(t, "csv", incident.Incident{ID: text, Title: "t"}))).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, want, rows[1][0])
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	const text = "<img src=x> @oncall ![a](b) *c* `d` &amp;\x1b[31m\n# e\n1. f\n===\n- g\n    h"
	in := incident.Incident{
		ID: text, Title: text, Description: text, Service: text, URL: "javascript:alert(1)", Labels: map[string]string{text: text},
		Actions: []incident.Verdict{{Action: text, Note: text, Command: "```\n<script>"}}, Notes: []incident.Note{{Text: text}},
		Changes: []incident.Change{{Summary: text}}, Proposed: []incident.Proposal{{Action: text, Quote: text}},
	}
	var page bytes.Buffer
	require.NoError(t, goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(export(t, "markdown", in)), &page))
	for _, markup := range []string{"<img", "<em>", "<a ", "<ol", "<script", "@oncall", "\x1b", "<code>d", "<li>g"} {
		assert.NotContains(t, page.String(), markup)
	}
	assert.Equal(t, 1, strings.Count(page.String(), "<h1>"))
	assert.Contains(t, page.String(), "&lt;img src=x&gt; @\u2060oncall ![a](b) *c* `d` &amp;amp;")
}

func TestMarkdownExportIsNotTakenForAPostmortem(t *testing.T) {
	got := readText(t, export(t, "markdown", everyField()), Options{})
	require.Len(t, got.records, 1)
	assert.Contains(t, got.records[0].Skipped, "Markdown export")
}

func TestWriterErrors(t *testing.T) {
	_, err := NewWriter(io.Discard, "xlsx")
	require.EqualError(t, err, `unknown format "xlsx": use jsonl, csv or markdown`)
	for _, format := range []string{"jsonl", "csv", "markdown"} {
		_, closed := io.Pipe()
		require.NoError(t, closed.Close())
		w, err := NewWriter(closed, format)
		require.NoError(t, err)
		require.NoError(t, w.Write(incident.Incident{Title: "Disk full"}))
		require.ErrorIs(t, w.Close(), io.ErrClosedPipe, format)
	}
}
