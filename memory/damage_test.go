package memory

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"dejavu/incident"
)

func addFact(w *Writer) error {
	w.AddFact(key("fact"), NewFact{Text: "Failover takes 5 minutes"})
	return nil
}

// readAll reads every row.
func readAll(t *testing.T, b *bank) (sum digest, err error) {
	err = b.View(t.Context(), func(r *Reader) error {
		sum = r.digest()
		return nil
	})
	return sum, err
}

// rootPage returns the id of a table's top page.
func (b *bank) rootPage(table int) (id int) {
	require.NoError(b.t, b.inFile(reading, func(tx *txn) error {
		id = int(tx.Bucket([]byte(tableNames[table])).Root())
		return nil
	}))
	return id
}

// usedBank has several levels of pages and some free ones.
func usedBank(t *testing.T) *bank {
	b := newBank(t)
	for batch := range slices.Chunk(history(40), 15) {
		b.load(batch...)
	}
	return b
}

func TestDamageIsRefusedAndThenRepaired(t *testing.T) {
	page := os.Getpagesize()
	for name, tc := range map[string]struct {
		spoil     func(file []byte, logRoot int) []byte
		recovered func(events int) bool
	}{
		"empty":                {func([]byte, int) []byte { return nil }, none},
		"zeroed":               {func(f []byte, _ int) []byte { return make([]byte, len(f)) }, none},
		"not a store":          {func([]byte, int) []byte { return []byte("title: Disk full\n") }, none},
		"cut to one page":      {func(f []byte, _ int) []byte { return f[:page] }, none},
		"cut in half":          {func(f []byte, _ int) []byte { return f[:len(f)/2+7] }, func(n int) bool { return n >= 15 }},
		"both headers gone":    {func(f []byte, _ int) []byte { clear(f[:2*page]); return f }, every},
		"first header's bit":   {func(f []byte, _ int) []byte { f[64] ^= 1; return f }, every},
		"second header's bit":  {func(f []byte, _ int) []byte { f[page+64] ^= 1; return f }, every},
		"the log's branch":     {func(f []byte, root int) []byte { clear(f[root*page:][:page]); return f }, every},
		"a branch's overflow":  {func(f []byte, root int) []byte { f[root*page+15] ^= 0x40; return f }, every},
		"a branch's last leaf": {func(f []byte, root int) []byte { f[root*page+10]--; return f }, every},
		"a loop": {func(f []byte, root int) []byte {
			count := int(binary.NativeEndian.Uint16(f[root*page+10:]))
			for i := range count {
				binary.NativeEndian.PutUint64(f[root*page+16+16*i+8:], uint64(root))
			}
			return f
		}, every},
		"the format's bit": {func(f []byte, _ int) []byte { return bytes.ReplaceAll(f, []byte("format1"), []byte("format3")) }, every},
	} {
		t.Run(name, func(t *testing.T) {
			b := usedBank(t)
			spoiled := tc.spoil(b.bytes(), b.rootPage(logTable))
			b.overwrite(spoiled)

			_, err := readAll(t, b)
			require.ErrorIs(t, err, ErrDamaged)
			require.ErrorIs(t, b.Update(t.Context(), &Command{}, addFact), ErrDamaged)
			require.ErrorIs(t, b.Backup(t.Context()), ErrDamaged)
			assert.True(t, b.check().Damaged())
			assert.True(t, bytes.Equal(spoiled, b.bytes()), "the file is left as it is")

			salvage := b.repair()
			assert.True(t, tc.recovered(salvage.Events), "%d events", salvage.Events)
			assert.Len(t, b.list(Filter{}), salvage.Events)
			assert.True(t, salvage.Events == 40 || !salvage.EndKnown, "a loss is never passed over")
			kept, err := os.ReadFile(salvage.Kept)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(spoiled, kept))
		})
	}
}

func none(events int) bool  { return events == 0 }
func every(events int) bool { return events == 40 }

// Half of the flips fall on the first bytes of a page, which hold its structure.
func TestAFlippedBitNeverChangesAnAnswer(t *testing.T) {
	flips := 600
	if os.Getenv("DEJAVU_SOAK") != "" {
		flips = 30000
	}
	b, page, random := usedBank(t), os.Getpagesize(), rand.New(rand.NewPCG(1, 2))
	sound, want := b.bytes(), read(b, (*Reader).digest)
	noticed := 0
	for i := range flips {
		at := random.IntN(len(sound))
		if i%2 == 0 {
			at = at/page*page + random.IntN(96)
		}
		file := slices.Clone(sound)
		file[at] ^= 1 << random.IntN(8)
		b.overwrite(file)

		if got, err := readAll(t, b); err != nil {
			require.ErrorIs(t, err, ErrDamaged, "byte %d", at)
			noticed++
		} else {
			require.Empty(t, got.differences(want), "byte %d", at)
		}
		err := b.Update(t.Context(), &Command{}, func(w *Writer) error {
			require.Equal(t, []Effect{Unchanged, Unchanged}, w.Import([]incident.Incident{history(40)[0], history(40)[i%40]}), "byte %d", at)
			w.Forget(history(40)[i%40].ImportKey())
			return nil
		})
		if err != nil {
			require.ErrorIs(t, err, ErrDamaged, "byte %d", at)
		}
	}
	assert.Greater(t, noticed, flips/5)
}

func TestARowWithAFlippedKeyIsNotMerelyMissing(t *testing.T) {
	b := usedBank(t)
	sound := b.bytes()
	for _, wrong := range []string{"T-16\x00", "T-13\x00", "\x14-17\x00", "t-17\x00"} {
		b.overwrite(bytes.ReplaceAll(sound, []byte("T-17\x00"), []byte(wrong)))
		assert.ErrorIs(t, b.View(t.Context(), func(r *Reader) error {
			_, err := r.Find("T-17")
			return err
		}), ErrDamaged, "%q", wrong)
	}
}

func TestAFileCutWhileItIsReadIsDamageAndStaysUnlocked(t *testing.T) {
	b := usedBank(t)
	sound := b.bytes()
	err := b.View(t.Context(), func(r *Reader) error {
		if err := os.Truncate(b.Path(), 0); err != nil {
			t.Skip("this system does not let a mapped file be cut:", err)
		}
		r.digest()
		return nil
	})
	require.ErrorIs(t, err, ErrDamaged)
	b.overwrite(sound)
	assert.NoError(t, b.Update(t.Context(), &Command{}, addFact))
}

func TestABugIsNotPassedOffAsDamage(t *testing.T) {
	b := usedBank(t)
	assert.Panics(t, func() {
		_ = b.Update(t.Context(), &Command{}, func(w *Writer) error {
			_ = w.Keys()[40]
			return nil
		})
	})
	assert.NoError(t, b.Update(t.Context(), &Command{}, addFact), "and the locks are free")
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	for _, keepsFreelist := range []bool{true, false} {
		b := usedBank(t)
		db, err := bolt.Open(b.Path(), 0o600, &bolt.Options{NoFreelistSync: !keepsFreelist})
		require.NoError(t, err)
		require.NoError(t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte("2")) }))
		require.NoError(t, db.Close())
		before := b.bytes()

		_, viewErr := readAll(t, b)
		_, checkErr := b.Check(t.Context())
		_, _, repairErr := b.Repair(t.Context())
		for _, err := range []error{viewErr, checkErr, repairErr, b.Update(t.Context(), &Command{}, addFact), b.Backup(t.Context()), b.Scrub(t.Context())} {
			require.ErrorIs(t, err, ErrTooNew)
		}
		assert.True(t, bytes.Equal(before, b.bytes()))
	}
}

func TestADeletedFileIsNotReplacedWhileBackupsRemain(t *testing.T) {
	b := usedBank(t)
	b.backUp()
	require.NoError(t, os.Remove(b.Path()))

	_, err := readAll(t, b)
	require.ErrorIs(t, err, ErrDamaged)
	require.ErrorIs(t, b.Update(t.Context(), &Command{}, addFact), ErrDamaged)
	assert.NoFileExists(t, b.Path())
	assert.Equal(t, 40, b.repair().Events)
}

func TestAFolderThatCannotBeReadIsNoEmptyBank(t *testing.T) {
	b := newBank(t)
	require.NoError(t, os.MkdirAll(filepath.Join(b.dir, fileName), 0o700))
	_, err := readAll(t, b)
	require.Error(t, err)
	assert.NotErrorIs(t, err, ErrDamaged)
}

func TestReindexKeepsTheLogTheChainAndAPendingScrub(t *testing.T) {
	b, records := newBank(t), history(5)
	b.load(records...)
	b.as("sre-2", func(w *Writer) { w.Forget(records[0].ImportKey()) })
	events, want := b.events(), read(b, (*Reader).digest)
	b.setVersion(indexKey, "0")
	b.tamper(func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte(tableNames[postingsTable])) })

	assert.Empty(t, read(b, (*Reader).digest).differences(want))
	assert.Equal(t, events, b.events())
	assert.True(t, read(b, (*Reader).NeedsScrub))
	undone, err := b.undo("oncall")
	require.NoError(t, err)
	assert.Len(t, undone, 4)
}

func TestReindexDoesNotPaperOverAMissingEvent(t *testing.T) {
	b := usedBank(t)
	b.setVersion(indexKey, "0")
	b.tamper(func(tx *bolt.Tx) error { return tx.Bucket([]byte("log")).Delete(Position(7).key()) })
	_, err := readAll(t, b)
	assert.ErrorIs(t, err, ErrDamaged)
}
