// Package wire is the compact encoding of the store's rows: varints and
// length-prefixed strings, in the order that writer and reader agree on.
package wire

import (
	"encoding/binary"
	"time"
)

// An Encoder builds a row. The zero value is empty.
type Encoder []byte

// Uint appends a number.
func (e *Encoder) Uint(n uint64) { *e = binary.AppendUvarint(*e, n) }

// Int appends a count or another number that is not negative.
func (e *Encoder) Int(n int) { e.Uint(uint64(n)) }

// Text appends a string.
func (e *Encoder) Text(s string) {
	e.Int(len(s))
	*e = append(*e, s...)
}

// Texts appends a list of strings.
func (e *Encoder) Texts(list []string) {
	e.Int(len(list))
	for _, s := range list {
		e.Text(s)
	}
}

// Fixed appends bytes whose number the reader knows.
func (e *Encoder) Fixed(b []byte) { *e = append(*e, b...) }

// Flags appends up to seven flags in one byte.
func (e *Encoder) Flags(flags ...bool) {
	var bits uint64
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	e.Uint(bits)
}

// Time appends a time, to the second.
func (e *Encoder) Time(t time.Time) { e.Uint(uint64(t.Unix() - time.Time{}.Unix())) }

// A Decoder reads a row. Past a malformed part it gives zero values and [Decoder.OK] is false.
type Decoder struct {
	rest   string
	broken bool
}

// NewDecoder copies the row once; the strings that it returns share that copy.
func NewDecoder(row []byte) Decoder { return Decoder{rest: string(row)} }

// OK reports whether all that was read was well formed.
func (d *Decoder) OK() bool { return !d.broken }

// Done reports whether the whole row has been read.
func (d *Decoder) Done() bool { return d.rest == "" }

// Uint reads a number.
func (d *Decoder) Uint() uint64 {
	var n uint64
	for i := 0; i < len(d.rest) && i < binary.MaxVarintLen64; i++ {
		n |= uint64(d.rest[i]&0x7f) << (7 * i)
		if d.rest[i] < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
	d.rest, d.broken = "", true
	return 0
}

// Int reads a number that [Encoder.Int] wrote.
func (d *Decoder) Int() int { return int(d.Uint()) }

// Len reads the length of a list, which cannot exceed the bytes that are left.
func (d *Decoder) Len() int {
	n := d.Uint()
	if n > uint64(len(d.rest)) {
		d.rest, d.broken = "", true
		return 0
	}
	return int(n)
}

// Text reads a string.
func (d *Decoder) Text() string {
	n := d.Len()
	s := d.rest[:n]
	d.rest = d.rest[n:]
	return s
}

// Texts reads a list of strings.
func (d *Decoder) Texts() []string { return List(d, d.Text) }

// Fixed fills b.
func (d *Decoder) Fixed(b []byte) {
	n := copy(b, d.rest)
	d.rest, d.broken = d.rest[n:], d.broken || n < len(b)
}

// Flags reads what [Encoder.Flags] wrote.
func (d *Decoder) Flags(flags ...*bool) {
	bits := d.Uint()
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

// Time reads a time, in UTC.
func (d *Decoder) Time() time.Time {
	return time.Unix(int64(d.Uint())+time.Time{}.Unix(), 0).UTC()
}

// List reads a length and then that many items. An empty list is nil.
func List[T any](d *Decoder, item func() T) []T {
	n := d.Len()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = item()
	}
	return list
}
