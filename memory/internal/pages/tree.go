package pages

import (
	"bytes"
	"errors"
	"fmt"
)

// maxDepth is more levels than a tree can have, since every branch at least doubles.
const maxDepth = 48

var errLoop = errors.New("its pages form a loop")

// A File is a bbolt file in memory, whose buckets hold no buckets. It is not safe for concurrent use.
type File struct {
	Header
	data    []byte
	checked set
	buckets Tree
}

// Map returns the file with the given content, which must not change while it is used.
func Map(data []byte) (*File, error) {
	header, err := ReadHeader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if header.Size() > int64(len(data)) {
		return nil, errors.New("it is cut short")
	}
	f := &File{Header: header, data: data, checked: newSet(header.pages)}
	f.buckets = Tree{file: f, holds: buckets}
	f.buckets.root, err = f.page(f.root, buckets)
	return f, err
}

// page returns a page with those that continue it, checking it the first time.
func (f *File) page(id uint64, holds content) (page, error) {
	if id < firstDataPage || id >= f.pages {
		return nil, badPage(id)
	}
	p := page(f.data[id*f.pageSize:])
	length := u32(p[12:]) + 1
	if length > f.pages-id {
		return nil, badPage(id)
	}
	p = p[:length*f.pageSize]
	if !f.checked.has(id) {
		if u64(p) != id || !p.wellFormed(holds, f.pageSize) {
			return nil, badPage(id)
		}
		f.checked.add(id)
	}
	return p, nil
}

// child returns the page that a branch points at, which must start with the key that the branch has for it.
func (f *File) child(branch page, i int, holds content) (page, error) {
	p, err := f.page(branch.child(i), holds)
	if err == nil && (p.count() == 0 || !bytes.Equal(p.key(0), branch.key(i))) {
		return nil, badPage(u64(branch))
	}
	return p, err
}

// Bucket returns a bucket's tree.
func (f *File) Bucket(name string) (*Tree, error) {
	_, row, err := f.buckets.Neighbours([]byte(name))
	if err != nil {
		return nil, err
	}
	if string(row.Key) != name {
		return nil, fmt.Errorf("its %s table is missing", name)
	}
	root, err := f.rootOf(row)
	return &Tree{file: f, root: root}, err
}

// rootOf returns the top page of a bucket. That of a small one lies within its row.
func (f *File) rootOf(bucket Row) (page, error) {
	if len(bucket.Value) == headerSize {
		return f.page(u64(bucket.Value), plainRows)
	}
	if len(bucket.Value) > headerSize && u64(bucket.Value) == 0 {
		if inline := page(bucket.Value[headerSize:]); inline.wellFormed(plainRows, 1) && inline.isLeaf() && u64(inline) == 0 {
			return inline, nil
		}
	}
	return nil, fmt.Errorf("its %q table cannot be read", bucket.Key)
}

// A Tree is the pages of one bucket, as last committed.
type Tree struct {
	file  *File
	root  page
	holds content
	// leaf is the one last visited, and previous and next lie beside it. They are nil until needed.
	leaf, previous, next page
}

// Visit checks the pages that bbolt reads to find a key and to take one step from it.
func (t *Tree) Visit(key []byte) error {
	if t.leaf != nil && t.leaf.count() > 0 && bytes.Compare(t.leaf.key(0), key) < 0 && bytes.Compare(key, t.leaf.key(t.leaf.count()-1)) < 0 {
		return nil
	}
	return t.visit(key, false)
}

// VisitSiblings also checks the leaves with which bbolt may merge a key's after deleting it.
func (t *Tree) VisitSiblings(key []byte) error { return t.visit(key, true) }

func (t *Tree) visit(key []byte, siblings bool) error {
	leaf, lower, upper, err := t.descend(key, false)
	t.leaf, t.previous, t.next = leaf, nil, nil
	if err == nil && lower != nil && (siblings || bytes.Compare(key, lower) <= 0) {
		t.previous, _, _, err = t.descend(lower, true)
	}
	if err == nil && upper != nil && (siblings || bytes.Compare(key, leaf.key(leaf.count()-1)) >= 0) {
		t.next, _, _, err = t.descend(upper, false)
	}
	return err
}

// descend returns the leaf in which a key belongs, or else the one just before
// it, and the keys that part that leaf from its neighbours, if it has them.
func (t *Tree) descend(key []byte, before bool) (leaf page, lower, upper []byte, err error) {
	p := t.root
	for range maxDepth {
		if p.isLeaf() {
			return p, lower, upper, nil
		}
		i := p.search(key)
		if before || i == p.count() || !bytes.Equal(p.key(i), key) {
			i = max(0, i-1)
		}
		if i > 0 {
			lower = p.key(i)
		}
		if i+1 < p.count() {
			upper = p.key(i + 1)
		}
		if p, err = t.file.child(p, i, t.holds); err != nil {
			return nil, nil, nil, err
		}
	}
	return nil, nil, nil, errLoop
}

// Neighbours visits a key, and returns the last row before it and the first that is not.
// If both are sound, no row between them is hidden by damage.
func (t *Tree) Neighbours(key []byte) (before, after Row, err error) {
	if err := t.Visit(key); err != nil {
		return Row{}, Row{}, err
	}
	i := t.leaf.search(key)
	if i > 0 {
		before = t.leaf.row(i - 1)
	} else if t.previous != nil {
		before = t.previous.row(t.previous.count() - 1)
	}
	if i < t.leaf.count() {
		after = t.leaf.row(i)
	} else if t.next != nil {
		after = t.next.row(0)
	}
	return before, after, nil
}
