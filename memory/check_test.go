package memory

import (
	"bytes"
	"crypto/sha256"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestASoundBankHasNoProblems(t *testing.T) {
	b := usedBank(t)
	assert.Empty(t, newBank(t).check().Checked, "a bank that does not exist")
	b.write(func(w *Writer) { w.Forget(history(1)[0].ImportKey()) })
	assert.Equal(t, PartErasure, b.check().Problems[0].Part)
	assert.Nil(t, b.repair(), "it only finishes the scrub")
	b.backUp()
	before := b.bytes()

	health := b.check()
	assert.Empty(t, health.Problems)
	assert.Subset(t, health.Checked, []Part{PartFile, PartLog, PartIndex, PartBackups})
	assert.Equal(t, []int{41, 1, 1}, []int{health.Events, health.Origins, len(health.Backups)})
	assert.Nil(t, b.repair())
	assert.True(t, bytes.Equal(before, b.bytes()))
}

func TestCheckFindsARowThatTheLogDoesNotGive(t *testing.T) {
	for table := chainsTable; table < tableCount; table++ {
		b := usedBank(t)
		b.write(func(w *Writer) {
			episodes := []incident.Episode{{Identity: "disk", Start: hour(0)}}
			w.Open(key("a"), incident.Alert{Title: "Disk full"}, episodes)
			w.Open(key("b"), incident.Alert{Title: "Disk full"}, episodes)
			w.Link(key("a"), key("c"), incident.SameKind)
			require.NoError(t, addFact(w))
		})
		want := read(b, (*Reader).digest)
		b.write(func(w *Writer) {
			first, _ := w.tables[table].cursor().Seek(nil)
			require.NotNil(t, first, tableNames[table])
			w.tables[table].delete(first)
		})

		assert.True(t, b.check().Damaged(), tableNames[table])
		assert.Zero(t, b.repair().Lost)
		assert.Empty(t, read(b, (*Reader).digest).differences(want))
	}
}

func TestCheckFindsAnEventThatWasRewritten(t *testing.T) {
	for name, tc := range map[string]struct {
		rehash bool
		part   Part
		after  string
	}{
		"its payload alone":        {false, PartLog, "lacks 1 of its events, from number 3"},
		"its payload and its hash": {true, PartIndex, "number 4 of origin"},
	} {
		t.Run(name, func(t *testing.T) {
			b := usedBank(t)
			b.write(func(w *Writer) {
				event := w.event(3)
				event.Payload = bytes.Replace(event.Payload, []byte("Roll back"), []byte("Reboot"), 1)
				if tc.rehash {
					event.PayloadHash = sha256.Sum256(event.Payload)
				}
				w.tables[logTable].put(Position(3).key(), event.encode())
			})
			require.NoError(t, b.Scrub(t.Context()), "so that no free page has the original")
			health := b.check()
			require.True(t, health.Damaged())
			assert.Equal(t, tc.part, health.Problems[len(health.Problems)-1].Part)
			b.repair()
			assert.Contains(t, b.check().Problems[0].Text, tc.after, "a repair does not hide it")
		})
	}
}

func TestCheckWarnsOfOddChains(t *testing.T) {
	source := newBank(t)
	source.load(history(2)...)
	older := source.bytes()
	source.load(history(4)[2:]...)
	events := source.events()
	source.overwrite(older)
	source.load(history(5)[4:]...)
	blank := events[0]
	blank.Payload = nil

	for want, log := range map[string][]Event{
		"lacks 2 of its events, from number 2": {events[0], events[3]},
		"forks at number 3":                    slices.Concat(events, source.events()),
		"does not follow":                      append(source.events(), events[3]),
		"although no forget names them":        {blank},
	} {
		b := newBank(t)
		b.receive(log)
		health := b.check()
		require.Len(t, health.Problems, 1, want)
		assert.Contains(t, health.Problems[0].Text, want)
		assert.False(t, health.Damaged())
	}
}

func TestRepairClosesTheBankToOtherUsers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes mean little here")
	}
	b := usedBank(t)
	require.NoError(t, os.Chmod(b.dir, 0o755))
	require.NoError(t, os.Chmod(b.Path(), 0o640))
	assert.Len(t, b.check().Problems, 2)
	assert.Nil(t, b.repair(), "nothing needs rebuilding")
	assert.Empty(t, b.check().Problems)
}

func TestRepairSaysWhatWasLost(t *testing.T) {
	b, records := newBank(t), history(3)
	records[0].RootCause = "backed up"
	b.load(records...)
	b.backUp()
	b.write(func(w *Writer) { w.Note(records[1].ImportKey(), "only here", nil) })
	b.write(func(w *Writer) { w.Note(records[2].ImportKey(), "intact", nil) })
	b.overwrite(bytes.ReplaceAll(bytes.ReplaceAll(b.bytes(), []byte("backed up"), []byte("backed ux")), []byte("only here"), []byte("only herd")))

	salvage := b.repair()
	assert.Equal(t, &Salvage{Kept: salvage.Kept, Events: 4, Lost: 1, Affected: []string{"T-1"}, EndKnown: true, Newest: b.now}, salvage)
	assert.Equal(t, "backed up", b.find("T-0").RootCause)
	assert.Equal(t, []string{"intact"}, texts(b.find("T-2").Notes))
}

func TestRepairSaysWhenTheLastEventWasLost(t *testing.T) {
	b := usedBank(t)
	b.write(func(w *Writer) { w.Note(history(1)[0].ImportKey(), "the last word", nil) })
	b.overwrite(bytes.ReplaceAll(b.bytes(), []byte("last word"), []byte("last worm")))
	assert.Equal(t, 1, b.repair().Lost)
}

func FuzzCarve(f *testing.F) {
	row := slices.Concat(Position(1).key(), sampleEvent().encode())
	f.Add(row[:90], row)
	f.Add([]byte{}, bytes.Repeat([]byte{0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff}, 20))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		position, event := Position(7).key(), sampleEvent().encode()
		file := bytes.NewReader(slices.Concat(before, position, seal(logTable, position, event), after))
		assert.True(t, slices.ContainsFunc(carve(file, file.Size()), func(f fragment) bool {
			found, ok := f.read(file)
			return ok && f.position == 7 && bytes.Equal(found.encode(), event)
		}))
	})
}
