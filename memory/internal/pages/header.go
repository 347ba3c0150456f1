// Package pages checks the pages of a bbolt file before bbolt follows them.
//
// bbolt trusts its file. One flipped bit can send it round a loop until the
// stack overflows, which no program survives, have it free a billion pages, or
// have it quietly read an older state. Every error of this package describes
// such damage. It only reads.
package pages

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
)

// The layout of version 2 of bbolt's file, whose numbers are in the machine's byte order.
const (
	magic   = 0xED0CDAED
	version = 2

	headerSize  = 16 // a page starts with its id, type, count of elements and count of further pages
	elementSize = 16
	metaSize    = 64
	idSize      = 8

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10

	firstDataPage = 2
)

func u16(b []byte) int    { return int(binary.NativeEndian.Uint16(b)) }
func u32(b []byte) uint64 { return uint64(binary.NativeEndian.Uint32(b)) }
func u64(b []byte) uint64 { return binary.NativeEndian.Uint64(b) }

// A Header is what the newer of a file's two meta pages says.
type Header struct {
	pageSize, root, freelist, pages, transaction uint64
}

// ReadHeader reads the meta pages. Both must be sound: bbolt would make do
// with one, and so lose the last transaction without a word.
func ReadHeader(file io.ReaderAt) (Header, error) {
	first, err := readMeta(file, 0)
	if err != nil {
		return Header{}, err
	}
	second, err := readMeta(file, first.pageSize)
	if err != nil || second.transaction > first.transaction {
		return second, err
	}
	return first, nil
}

func readMeta(file io.ReaderAt, offset uint64) (Header, error) {
	meta := make([]byte, metaSize)
	if _, err := file.ReadAt(meta, int64(offset+headerSize)); errors.Is(err, io.EOF) {
		return Header{}, errors.New("it is cut short")
	} else if err != nil {
		return Header{}, err
	}
	sum := fnv.New64a()
	_, _ = sum.Write(meta[:56]) // a hash never fails
	h := Header{pageSize: u32(meta[8:]), root: u64(meta[16:]), freelist: u64(meta[32:]), pages: u64(meta[40:]), transaction: u64(meta[48:])}
	if u32(meta) != magic || u32(meta[4:]) != version || u64(meta[56:]) != sum.Sum64() ||
		h.pageSize < headerSize+metaSize || h.pages > math.MaxInt64/h.pageSize {
		return Header{}, errors.New("its header cannot be read")
	}
	return h, nil
}

// Size returns how many bytes the file must have.
func (h Header) Size() int64 { return int64(h.pages * h.pageSize) }

// CheckFreelist checks the list of free pages, which bbolt loads on opening a
// file for writing. The file must have [Header.Size] bytes.
func (h Header) CheckFreelist(file io.ReaderAt) error {
	_, _, err := h.readFreelist(file)
	return err
}

// readFreelist returns the free pages, and the number of pages that the list itself takes.
func (h Header) readFreelist(file io.ReaderAt) (free []uint64, length uint64, err error) {
	broken := errors.New("its list of free pages cannot be read")
	if h.freelist < firstDataPage || h.freelist >= h.pages {
		return nil, 0, broken
	}
	head := make([]byte, headerSize+idSize)
	if _, err := file.ReadAt(head, int64(h.freelist*h.pageSize)); err != nil {
		return nil, 0, err
	}
	start, count, length := uint64(headerSize), uint64(u16(head[10:])), u32(head[12:])+1
	if count == math.MaxUint16 { // the true count comes first
		start, count = start+idSize, u64(head[headerSize:])
	}
	// The list is sized before its own pages are taken off it, so it may have room to spare.
	used, room := start+count*idSize, length*h.pageSize
	if u64(head) != h.freelist || u16(head[8:]) != freelistPage || count > h.pages || length > h.pages-h.freelist ||
		used > room || used+(length+1)*idSize < room-h.pageSize {
		return nil, 0, broken
	}
	list := make([]byte, count*idSize)
	if _, err := file.ReadAt(list, int64(h.freelist*h.pageSize+start)); err != nil {
		return nil, 0, err
	}
	free = make([]uint64, count)
	for i := range free {
		free[i] = u64(list[i*idSize:])
		if free[i] < firstDataPage || free[i] >= h.pages || i > 0 && free[i] <= free[i-1] {
			return nil, 0, broken
		}
	}
	return free, length, nil
}

func badPage(id uint64) error { return fmt.Errorf("its page %d cannot be read", id) }
