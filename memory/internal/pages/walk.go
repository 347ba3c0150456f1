package pages

import (
	"bytes"
	"fmt"
)

// An Extent is a run of bytes in a file.
type Extent struct{ Offset, Size int64 }

// Unused checks every page, and returns the parts of the first [Header.Size]
// bytes that hold nothing current. Each page must be either free or used once.
func (f *File) Unused() ([]Extent, error) {
	free, length, err := f.readFreelist(bytes.NewReader(f.data))
	if err != nil {
		return nil, err
	}
	w := walker{file: f, claimed: newSet(f.pages)}
	w.claim(0, firstDataPage)
	w.claim(f.freelist, length)
	w.walk(f.buckets.root, buckets, nil, func(bucket Row) {
		root, err := f.rootOf(bucket)
		if w.fail(err) {
			return
		}
		w.walk(root, plainRows, nil, func(Row) {})
	})
	var unused []Extent
	for i, id := range free {
		w.claim(id, 1)
		if i == 0 || free[i-1] != id-1 {
			unused = append(unused, Extent{Offset: int64(id * f.pageSize)})
		}
		unused[len(unused)-1].Size += int64(f.pageSize)
	}
	for id := uint64(0); id < f.pages && w.err == nil; id++ {
		if !w.claimed.has(id) {
			w.fail(fmt.Errorf("its page %d is neither used nor free", id))
		}
	}
	if w.err != nil {
		return nil, w.err
	}
	return unused, nil
}

type walker struct {
	file    *File
	claimed set
	err     error
}

// fail keeps the first error, and reports whether there has been one.
func (w *walker) fail(err error) bool {
	if w.err == nil {
		w.err = err
	}
	return w.err != nil
}

func (w *walker) claim(first, length uint64) {
	for id := first; id < first+length; id++ {
		if w.claimed.has(id) {
			w.fail(fmt.Errorf("its page %d is used twice", id))
		}
		w.claimed.add(id)
	}
}

// walk visits the rows under a page, whose keys must ascend and stay before upper, if that is given.
func (w *walker) walk(p page, holds content, upper []byte, visit func(Row)) {
	if id := u64(p); id != 0 { // an inline page has none
		w.claim(id, uint64(len(p))/w.file.pageSize)
	}
	for i := 0; i < p.count() && w.err == nil; i++ {
		next := upper
		if i+1 < p.count() {
			next = p.key(i + 1)
		}
		if next != nil && bytes.Compare(p.key(i), next) >= 0 {
			w.fail(badPage(u64(p)))
		} else if p.isLeaf() {
			visit(p.row(i))
		} else if child, err := w.file.child(p, i, holds); !w.fail(err) {
			w.walk(child, holds, next, visit)
		}
	}
}
