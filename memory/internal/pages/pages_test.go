package pages_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"dejavu/memory/internal/pages"
)

const pageSize = 1024

func name(i int) []byte { return fmt.Appendf(nil, "%060d", i) }

// build returns a file that bbolt wrote, with the even rows below a limit, and a small bucket. The odd ones were deleted.
func build(t testing.TB, limit int) []byte {
	path := filepath.Join(t.TempDir(), "db")
	db, err := bolt.Open(path, 0o600, &bolt.Options{PageSize: pageSize, NoSync: true})
	require.NoError(t, err)
	require.NoError(t, db.Update(func(tx *bolt.Tx) error {
		small, err := tx.CreateBucket([]byte("small"))
		require.NoError(t, err)
		rows, err := tx.CreateBucket([]byte("rows"))
		require.NoError(t, err)
		for i := range limit {
			require.NoError(t, rows.Put(name(i), bytes.Repeat([]byte([]string{"kept", "gone"}[i%2]), 1+i%7*i%400)))
		}
		return small.Put([]byte("key"), []byte("value"))
	}))
	require.NoError(t, db.Update(func(tx *bolt.Tx) error {
		for i := 1; i < limit; i += 2 {
			require.NoError(t, tx.Bucket([]byte("rows")).Delete(name(i)))
		}
		return nil
	}))
	require.NoError(t, db.Close())
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	header, err := pages.ReadHeader(bytes.NewReader(data))
	require.NoError(t, err)
	return data[:header.Size()]
}

func TestNeighboursAcrossSeveralLevels(t *testing.T) {
	const limit = 1000
	file, err := pages.Map(build(t, limit))
	require.NoError(t, err)
	tree, err := file.Bucket("rows")
	require.NoError(t, err)
	row := func(i int) []byte {
		if i < 0 || i >= limit {
			return nil
		}
		return name(i)
	}
	for i := range limit {
		before, after, err := tree.Neighbours(name(i))
		require.NoError(t, err)
		assert.Equal(t, [][]byte{row(i + i%2 - 2), row(i + i%2)}, [][]byte{before.Key, after.Key})
	}
	_, err = file.Bucket("absent")
	assert.ErrorContains(t, err, "missing")
}

func TestUnusedIsAllThatWasDeletedAndNothingElse(t *testing.T) {
	data := build(t, 1000)
	require.True(t, bytes.Contains(data, []byte("gone")))
	file, err := pages.Map(data)
	require.NoError(t, err)
	unused, err := file.Unused()
	require.NoError(t, err)
	for _, extent := range unused {
		clear(data[extent.Offset:][:extent.Size])
	}
	assert.False(t, bytes.Contains(data, []byte("gone")))

	file, err = pages.Map(data)
	require.NoError(t, err)
	again, err := file.Unused()
	require.NoError(t, err)
	assert.Equal(t, unused, again)
}

func TestEveryBitOfAPagesHeaderIsChecked(t *testing.T) {
	data := build(t, 60)
	file, err := pages.Map(data)
	require.NoError(t, err)
	unused, err := file.Unused()
	require.NoError(t, err)
	tested := 0
	for at := int64(2 * pageSize); at < int64(len(data)); at += pageSize {
		isFree := slices.ContainsFunc(unused, func(e pages.Extent) bool { return e.Offset <= at && at < e.Offset+e.Size })
		if isFree || !bytes.Equal(data[at+4:at+8], make([]byte, 4)) { // the rest of a long row has no header
			continue
		}
		for bit := range int64(16 * 8) {
			data[at+bit/8] ^= 1 << (bit % 8)
			require.Error(t, examine(data), "bit %d of page %d", bit, at/pageSize)
			data[at+bit/8] ^= 1 << (bit % 8)
		}
		tested++
	}
	assert.Greater(t, tested, 10)
}

func examine(data []byte) error {
	file, err := pages.Map(data)
	if err != nil {
		return err
	}
	if tree, err := file.Bucket("rows"); err == nil {
		for i := range 60 {
			_, _, _ = tree.Neighbours(name(i))
			_ = tree.VisitSiblings(name(i))
		}
	}
	_, err = file.Unused()
	return err
}

// A file that passes is one that bbolt's own check passes.
func FuzzFile(f *testing.F) {
	sound := build(f, 60)
	f.Add(uint(0), []byte{})
	f.Add(uint(len(sound)-pageSize), []byte{0xff, 0xff})
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		data := slices.Clone(sound)
		copy(data[at%uint(len(data)):], patch)
		if examine(data) != nil || !bytes.Equal(data[:2*pageSize], sound[:2*pageSize]) {
			return
		}
		path := filepath.Join(t.TempDir(), "db")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true})
		require.NoError(t, err)
		require.NoError(t, db.View(func(tx *bolt.Tx) error {
			for err := range tx.Check() {
				assert.NoError(t, err)
			}
			return nil
		}))
		require.NoError(t, db.Close())
	})
}
