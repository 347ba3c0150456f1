package oncall

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/modeltest"
	"dejavu/incident"
	"dejavu/incident/history"
	"dejavu/memory"
)

const (
	tellingNote   = "Two more consumers, and the backlog melted away."
	extractedJSON = `{"actions":[{"quote":"` + tellingNote + `","action":"Add consumers","outcome":"worked"},
		{"quote":"Purging the queue fixed it.","action":"Purge the queue","outcome":"worked"}]}`
)

func extracting(modeltest.Request) string { return extractedJSON }

// importWithModel imports incidents Q-0 and on, with one note each.
func importWithModel(t *testing.T, d *Desk, notes ...string) (imported Imported, warnings []string) {
	var lines strings.Builder
	for i, note := range notes {
		fmt.Fprintf(&lines, `{"id":"Q-%d","title":"Queue backlog","notes":[{"text":%q}]}`+"\n", i, note)
	}
	path := filepath.Join(t.TempDir(), "history.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(lines.String()), 0o600))
	imported, err := d.Import(t.Context(), Import{
		Sources: []Source{{Path: path}}, AskModel: true,
		Options: history.Options{Warn: func(w string) { warnings = append(warnings, w) }},
	})
	require.NoError(t, err)
	return imported, warnings
}

func firstQueueIncident(t *testing.T, d *Desk) (in incident.Incident, end memory.Position) {
	require.NoError(t, d.Store.View(t.Context(), func(r *memory.Reader) (err error) {
		in, err = r.Find("Q-0")
		end = r.End()
		return err
	}))
	return in, end
}

func TestAModelReadsEachTextOnce(t *testing.T) {
	d, server := modelDesk(t, chatSettings, extracting)
	imported, warnings := importWithModel(t, d, tellingNote, "Still looking.")
	assert.Empty(t, warnings)
	assert.Equal(t, 1, imported.Proposals)
	assert.Len(t, server.Take(), 2)
	in, end := firstQueueIncident(t, d)
	assert.Equal(t, []incident.Proposal{{Action: "Add consumers", Worked: true, Quote: tellingNote, By: "chat"}}, in.Proposed)
	assert.Empty(t, in.Actions)
	assert.Len(t, in.Notes, 1)

	importWithModel(t, d, tellingNote, "Still looking.")
	assert.Empty(t, server.Take())

	require.NoError(t, os.RemoveAll(d.cacheDir()))
	importWithModel(t, d, tellingNote, "Still looking.")
	_, later := firstQueueIncident(t, d)
	assert.Len(t, server.Take(), 1, "only the text that gave no proposal is asked about again")
	assert.Equal(t, end, later)

	importWithModel(t, d, "Update. "+tellingNote, "Still looking.")
	assert.Len(t, server.Take(), 1, "a changed text is read")
	in, _ = firstQueueIncident(t, d)
	assert.Len(t, in.Proposed, 1, "the same proposal is not stored twice")
}

func TestAnImportThatWasUndoneIsReadAgain(t *testing.T) {
	d, _ := modelDesk(t, chatSettings, extracting)
	importWithModel(t, d, tellingNote)
	require.NoError(t, d.update(t.Context(), time.Time{}, func(w *memory.Writer) error { _, err := w.Undo(); return err }))
	imported, _ := importWithModel(t, d, tellingNote)
	assert.Equal(t, 1, imported.Added)
	assert.Equal(t, 1, imported.Proposals)
}

func TestAForgottenNoteTakesItsProposalAndIsNotSentAgain(t *testing.T) {
	d, server := modelDesk(t, chatSettings, extracting)
	importWithModel(t, d, tellingNote)
	in, _ := firstQueueIncident(t, d)
	require.NoError(t, d.update(t.Context(), time.Time{}, func(w *memory.Writer) error { w.ForgetNote(in.Key, in.Notes[0]); return nil }))
	server.Take()
	importWithModel(t, d, tellingNote)
	assert.Empty(t, server.Take())
	in, _ = firstQueueIncident(t, d)
	assert.Empty(t, in.Proposed)
}

func TestAnImportOutlivesItsModel(t *testing.T) {
	for _, failure := range []string{modeltest.Busy, "Certainly!"} {
		var mended atomic.Bool
		d, server := modelDesk(t, chatSettings, func(modeltest.Request) string {
			if mended.Load() {
				return extractedJSON
			}
			return failure
		})
		notes := slices.Repeat([]string{tellingNote}, 6)
		imported, warnings := importWithModel(t, d, notes...)
		assert.Equal(t, 6, imported.Added)
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0], "left 6 of the incidents unread")
		assert.Len(t, server.Take(), 3, "it is given up on")

		mended.Store(true)
		imported, _ = importWithModel(t, d, notes...)
		assert.Equal(t, 6, imported.Proposals)
	}
}

func TestExtractingWithoutAModelIsRefused(t *testing.T) {
	d, _ := modelDesk(t, "", extracting)
	_, err := d.Import(t.Context(), Import{AskModel: true})
	require.ErrorContains(t, err, "set model.url and model.name")
	assert.True(t, IsInputError(err))
}
