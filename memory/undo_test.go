package memory

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestUndoStepsBackOneCommandAtATime(t *testing.T) {
	b, subject := newBank(t), key("a")
	b.write(func(w *Writer) { w.Open(subject, incident.Alert{Title: "Disk full"}, nil) })
	before := b.get(subject)
	b.write(func(w *Writer) {
		w.Verdict(subject, incident.NewVerdict("Restart", incident.Worked))
		w.Resolve(subject, "", "", nil)
	})

	undone, err := b.undo("oncall")
	require.NoError(t, err)
	assert.Equal(t, []Undone{{judged, subject, "Restart: worked"}, {resolved, subject, ""}}, undone)
	assert.Equal(t, before, b.get(subject))

	_, err = b.undo("oncall")
	require.NoError(t, err)
	assert.Empty(t, b.list(Filter{}))

	_, err = b.undo("oncall")
	assert.ErrorIs(t, err, ErrNothingToUndo)
}

func TestUndoTakesOnlyTheAuthorsOwn(t *testing.T) {
	b := newBank(t)
	b.as("sre-1", func(w *Writer) { w.Open(key("a"), incident.Alert{Title: "Disk full"}, nil) })
	b.as("sre-1", func(w *Writer) { w.Note(key("a"), "mine", nil) })
	b.as("sre-2", func(w *Writer) { w.Note(key("a"), "theirs", nil) })

	_, err := b.undo("sre-3")
	require.ErrorIs(t, err, ErrNothingToUndo)
	_, err = b.undo("sre-1")
	require.NoError(t, err)
	assert.Equal(t, []string{"theirs"}, texts(b.get(key("a")).Notes))
}

func TestUndoKeepsAnIncidentThatOthersHaveAddedTo(t *testing.T) {
	b, records := newBank(t), history(3)
	b.load(records...)
	b.as("sre-2", func(w *Writer) { w.Verdict(records[1].ImportKey(), incident.NewVerdict("Fail over", incident.Worked)) })

	undone, err := b.undo("oncall")
	require.NoError(t, err)
	assert.Len(t, undone, 2)
	assert.Equal(t, []string{"T-1"}, b.list(Filter{}))

	_, err = b.undo("oncall")
	require.ErrorIs(t, err, ErrNothingToUndo)
	assert.ErrorContains(t, err, "T-1")
}

func TestUndoTakesAllTheBatchesOfAnImport(t *testing.T) {
	b, records := newBank(t), history(10)
	b.load(records[0])
	command := &Command{Author: "oncall"}
	for batch := range slices.Chunk(records[1:], 3) {
		require.NoError(t, b.Update(t.Context(), command, func(w *Writer) error {
			w.Import(batch)
			return nil
		}))
		b.as("sre-2", func(w *Writer) { w.Note(records[0].ImportKey(), "meanwhile", nil) })
	}

	undone, err := b.undo("oncall")
	require.NoError(t, err)
	assert.Len(t, undone, 9)
	assert.Equal(t, []string{"T-0"}, b.list(Filter{}))
	assert.Equal(t, []Effect{Unchanged, Added}, b.load(records[:2]...), "what was undone can be imported again")
}

func TestForgetCannotBeUndone(t *testing.T) {
	b, records := newBank(t), history(2)
	b.load(records...)
	b.write(func(w *Writer) { w.Forget(records[0].ImportKey()) })
	_, err := b.undo("oncall")
	require.ErrorIs(t, err, ErrNothingToUndo)
	assert.Equal(t, []string{"T-1"}, b.list(Filter{}))
}
