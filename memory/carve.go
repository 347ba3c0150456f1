package memory

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"

	"dejavu/incident"
)

// A fragment is a row of the log that was found among a file's bytes.
type fragment struct {
	position     Position
	offset, size int64
	sum          uint32
}

const positionSize = 8

// carve finds the log's rows in a file without the help of its pages: a row is
// a position, an event and a checksum, side by side. They come in order of position.
//
// Free pages yield older copies of rows. Where these differ, the longest comes
// first, so that text that was erased is seen to be still on the disk.
func carve(file io.ReaderAt, size int64) []fragment {
	const stride, lookahead = 1 << 20, 1 << 12
	var found []fragment
	buffer := make([]byte, stride+lookahead)
	for base := int64(0); base < size; base += stride {
		n, _ := file.ReadAt(buffer, base) // past a bad sector there may be more to find
		for i := range min(stride, n-positionSize) {
			position := binary.BigEndian.Uint64(buffer[i:])
			if position == 0 || position >= 1<<32 {
				continue
			}
			f := fragment{position: Position(position), offset: base + int64(i)}
			f.size = positionSize + eventSize(buffer[i+positionSize:n]) + crc32.Size
			if f.size > positionSize+crc32.Size && f.size <= size-f.offset {
				if _, ok := f.read(file); ok {
					found = append(found, f)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b fragment) int {
		return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(b.size, a.size), cmp.Compare(a.sum, b.sum))
	})
	return slices.CompactFunc(found, func(a, b fragment) bool { return a.position == b.position && a.sum == b.sum })
}

// read returns the fragment's event, if its checksum and hashes hold, and notes the checksum.
func (f *fragment) read(file io.ReaderAt) (Event, bool) {
	row := make([]byte, f.size)
	if n, _ := file.ReadAt(row, f.offset); n < len(row) {
		return Event{}, false
	}
	f.sum = binary.BigEndian.Uint32(row[len(row)-crc32.Size:])
	var event Event
	value, ok := unseal(logTable, row[:positionSize], row[positionSize:])
	ok = ok && event.UnmarshalBinary(value) == nil && event.Verify() == nil
	return event, ok
}

// eventSize returns the size of the encoded event that b may start with, or zero if it plainly does not.
// It needs only the envelope, and follows [Event.encode].
func eventSize(b []byte) int64 {
	const keySize, hashSize, maxPayload = uint64(len(incident.Key{})), uint64(len(Hash{})), 1 << 28
	rest := b
	take := func(n uint64) (taken []byte) {
		n = min(n, uint64(len(rest)))
		taken, rest = rest[:n], rest[n:]
		return taken
	}
	number := func() uint64 {
		value, size := binary.Uvarint(rest)
		if size <= 0 {
			size = len(rest)
		}
		rest = rest[size:]
		return value
	}
	take(keySize)
	number()
	take(hashSize)
	number()
	take(number())
	eventType := take(number())
	take(keySize + hashSize)
	payload := number()
	if payload > maxPayload || bytes.IndexByte(eventType, '.') < 0 || bytes.ContainsFunc(eventType, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return 0
	}
	return int64(len(b)-len(rest)) + int64(payload)
}
