package pages

import (
	"bytes"
	"sort"
)

// A page is a branch or a leaf: a header, elements that say where each row
// lies, and the rows. Only wellFormed may be called on one that has not passed it.
type page []byte

// A Row is a key and its value. The zero Row is none.
type Row struct{ Key, Value []byte }

// content is what the leaves of a tree hold, as the flags of their elements say.
type content uint32

const (
	plainRows content = iota
	buckets
)

func (p page) isLeaf() bool { return u16(p[8:]) == leafPage }
func (p page) count() int   { return u16(p[10:]) }

// span returns where a row's key starts, and the sizes of its key and value.
func (p page) span(i int) (start, keySize, valueSize uint64) {
	at := headerSize + i*elementSize
	element := p[at : at+elementSize]
	if p.isLeaf() {
		return uint64(at) + u32(element[4:]), u32(element[8:]), u32(element[12:])
	}
	return uint64(at) + u32(element), u32(element[4:]), 0
}

func (p page) key(i int) []byte {
	start, size, _ := p.span(i)
	return p[start : start+size]
}

func (p page) row(i int) Row {
	start, keySize, valueSize := p.span(i)
	return Row{p[start : start+keySize], p[start+keySize : start+keySize+valueSize]}
}

func (p page) child(i int) uint64 { return u64(p[headerSize+i*elementSize+8:]) }

// search returns the index of the first key that is not before a key.
func (p page) search(key []byte) int {
	return sort.Search(p.count(), func(i int) bool { return bytes.Compare(p.key(i), key) >= 0 })
}

// wellFormed reports whether the rows follow one another without a gap, as
// bbolt writes them, and end less than slack bytes before the page does.
// That pins down every number in the header and the elements.
func (p page) wellFormed(holds content, slack uint64) bool {
	if len(p) < headerSize || !p.isLeaf() && (u16(p[8:]) != branchPage || p.count() == 0) {
		return false
	}
	end, size := uint64(headerSize+p.count()*elementSize), uint64(len(p))
	if end > size || p.count() == 0 && size >= headerSize+elementSize && u64(p[headerSize:]) != 0 {
		return false
	}
	for i := range p.count() {
		start, keySize, valueSize := p.span(i)
		if start != end || keySize == 0 || p.isLeaf() && content(u32(p[headerSize+i*elementSize:])) != holds {
			return false
		}
		end += keySize + valueSize
	}
	return end <= size && size-end < slack
}

// A set holds page ids.
type set []uint64

func newSet(pages uint64) set    { return make(set, pages/64+1) }
func (s set) has(id uint64) bool { return s[id/64]&(1<<(id%64)) != 0 }
func (s set) add(id uint64)      { s[id/64] |= 1 << (id % 64) }
