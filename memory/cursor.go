package memory

import (
	"bytes"

	bolt "go.etcd.io/bbolt"

	"dejavu/memory/internal/pages"
)

// A cursor walks a table, checking each page before bbolt reads it and each row
// before anyone else does. Past either end its methods return a nil key.
type cursor struct {
	table *table
	bolt  *bolt.Cursor
	key   []byte
	// tree is the cursor's own copy, which remembers its leaf while other cursors move.
	tree pages.Tree
}

func (t *table) cursor() *cursor {
	t.flush()
	bucket := t.bucket()
	return &cursor{table: t, bolt: bucket.Cursor(), tree: *t.tree}
}

// Seek moves to the first row whose key is not before a key.
func (c *cursor) Seek(key []byte) (found, value []byte) {
	c.table.committed(key)
	c.tree = *c.table.tree
	return c.arrive(c.bolt.Seek(key))
}

// SeekBefore moves to the last row whose key is before a key.
func (c *cursor) SeekBefore(key []byte) (found, value []byte) {
	if next, _ := c.Seek(key); next != nil {
		return c.Prev()
	}
	if !c.table.hasRowBefore(key) { // bbolt would search for ever among leaves that were all emptied
		return nil, nil
	}
	return c.arrive(c.bolt.Last())
}

// Next moves to the next row.
func (c *cursor) Next() (key, value []byte) {
	mustBeSound(c.tree.Visit(c.key))
	return c.arrive(c.bolt.Next())
}

// Prev moves to the row before.
func (c *cursor) Prev() (key, value []byte) {
	mustBeSound(c.tree.Visit(c.key))
	key, stored := c.bolt.Prev()
	if key == nil && c.table.hasRowBefore(c.key) {
		for key == nil { // bbolt stops at each leaf that this transaction emptied
			key, stored = c.bolt.Prev()
		}
	}
	return c.arrive(key, stored)
}

func (c *cursor) arrive(key, stored []byte) (_, value []byte) {
	if c.key = key; key == nil {
		return nil, nil
	}
	return key, c.table.unseal(key, stored)
}

func (t *table) hasRowBefore(key []byte) bool {
	first, _ := t.cursor().Seek(nil)
	return first != nil && bytes.Compare(first, key) < 0
}
