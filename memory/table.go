package memory

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"dejavu/memory/internal/pages"
)

// The tables of a bank. Only the log is truth; docs/store-format.md describes each.
// A row's checksum covers its table's number, so those of the log and the state never change.
const (
	logTable = iota
	stateTable
	chainsTable
	subjectsTable
	mergedTable
	episodesTable
	identitiesTable
	idsTable
	timelineTable
	openTable
	rosterTable
	linksTable
	signaturesTable
	precedentsTable
	numbersTable
	profilesTable
	postingsTable
	spreadsTable
	tableCount
)

var tableNames = [tableCount]string{
	"log", "state", "chains", "subjects", "merged", "episodes", "identities", "ids", "timeline",
	"open", "roster", "links", "signatures", "precedents", "numbers", "profiles", "postings", "spreads",
}

// A table is a bucket whose rows carry a checksum, since bbolt's pages have
// none, and whose writes wait to be applied in key order, which is many times faster.
// What it returns is valid only during the transaction.
type table struct {
	number  int
	tx      *txn // nil in a bank that does not exist
	opened  *bolt.Bucket
	tree    *pages.Tree
	pending map[string][]byte // a nil value deletes
	changed bool
	flushed bool  // bbolt holds changes that the committed pages lack
	err     error // the first failed write, which fails the commit
}

func (t *table) name() string { return tableNames[t.number] }

// bucket opens the table, and with it t.tree.
func (t *table) bucket() *bolt.Bucket {
	if t.opened == nil {
		tree, err := t.tx.pages.Bucket(t.name())
		mustBeSound(err)
		if t.tree, t.opened = tree, t.tx.Bucket([]byte(t.name())); t.opened == nil {
			panic(corruption("its " + t.name() + " table is missing"))
		}
	}
	return t.opened
}

// committed returns a key's row as last committed, or nil, having checked the way to it.
// If there is none, it checks the rows on either side, since one could be that row with a bit of its key flipped.
func (t *table) committed(key []byte) (stored []byte) {
	before, after, err := t.tree.Neighbours(key)
	mustBeSound(err)
	if bytes.Equal(after.Key, key) {
		return after.Value
	}
	for _, row := range [...]pages.Row{before, after} {
		if row.Key != nil {
			t.unseal(row.Key, row.Value)
		}
	}
	return nil
}

// get returns nil when there is no such row.
func (t *table) get(key []byte) []byte {
	if value, ok := t.pending[string(key)]; ok || t.tx == nil {
		return value
	}
	bucket := t.bucket()
	stored := t.committed(key)
	if t.flushed {
		stored = bucket.Get(key)
	}
	if stored == nil {
		return nil
	}
	return t.unseal(key, stored)
}

func (t *table) put(key, value []byte) {
	if value == nil {
		value = []byte{}
	}
	t.stage(key, value)
}

func (t *table) delete(key []byte) { t.stage(key, nil) }

// set puts a row when present is true, and otherwise deletes it.
func (t *table) set(key, value []byte, present bool) {
	if present {
		t.put(key, value)
	} else {
		t.delete(key)
	}
}

func (t *table) stage(key, value []byte) {
	if t.pending == nil {
		t.pending = map[string][]byte{}
	}
	t.pending[string(key)], t.changed = value, true
}

// scan yields the rows whose keys start with prefix, in order.
func (t *table) scan(prefix []byte) iter.Seq2[[]byte, []byte] { return t.scanFrom(prefix, prefix) }

// scanFrom is scan, starting at the first key that is not before start.
func (t *table) scanFrom(prefix, start []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if t.tx == nil {
			return
		}
		cursor := t.cursor()
		for key, value := cursor.Seek(start); key != nil && bytes.HasPrefix(key, prefix); key, value = cursor.Next() {
			if !yield(key, value) {
				return
			}
		}
	}
}

// scanBack yields the rows whose keys start with prefix, last first.
func (t *table) scanBack(prefix []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if t.tx == nil {
			return
		}
		const longestSuffix = 64
		cursor := t.cursor()
		end := slices.Concat(prefix, bytes.Repeat([]byte{0xff}, longestSuffix))
		for key, value := cursor.SeekBefore(end); key != nil && bytes.HasPrefix(key, prefix); key, value = cursor.Prev() {
			if !yield(key, value) {
				return
			}
		}
	}
}

func (t *table) flush() {
	if len(t.pending) == 0 {
		return
	}
	bucket := t.bucket()
	const bulk = 500
	switch {
	case t.number == logTable || t.number == chainsTable:
		bucket.FillPercent = 1 // these only grow at the end
	case len(t.pending) > bulk:
		bucket.FillPercent = 0.9 // half as many pages for an answer to read as with bbolt's 0.5
	}
	for _, name := range slices.Sorted(maps.Keys(t.pending)) {
		var err error
		if key, value := []byte(name), t.pending[name]; value == nil {
			mustBeSound(t.tree.VisitSiblings(key))
			err = bucket.Delete(key)
		} else {
			mustBeSound(t.tree.Visit(key))
			err = bucket.Put(key, seal(t.number, key, value))
		}
		if err != nil && t.err == nil {
			t.err = fmt.Errorf("write to the %s table: %w", t.name(), err)
		}
	}
	t.pending, t.flushed = nil, true
}

func (t *table) unseal(key, stored []byte) []byte {
	value, ok := unseal(t.number, key, stored)
	if !ok {
		panic(corruption("a row of its " + t.name() + " table fails its checksum"))
	}
	return value
}

// seal returns a row as it is stored, with its checksum.
func seal(table int, key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(slices.Clip(value), checksum(table, key, value))
}

// unseal returns a stored row without its checksum, if that is right.
func unseal(table int, key, stored []byte) ([]byte, bool) {
	end := len(stored) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(stored[end:]) != checksum(table, key, stored[:end]) {
		return nil, false
	}
	return stored[:end:end], true
}

func checksum(table int, key, value []byte) uint32 {
	return crc32.Update(crc32.Update(uint32(table), crc32.IEEETable, key), crc32.IEEETable, value)
}
