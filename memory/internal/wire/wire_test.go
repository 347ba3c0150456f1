package wire_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dejavu/memory/internal/wire"
)

type record struct {
	number  uint64
	texts   []string
	fixed   [3]byte
	yes, no bool
	at      time.Time
}

func (r record) encode() []byte {
	var row wire.Encoder
	row.Uint(r.number)
	row.Texts(r.texts)
	row.Fixed(r.fixed[:])
	row.Flags(r.yes, r.no)
	row.Time(r.at)
	return row
}

func decode(data []byte) (r record, ok bool) {
	row := wire.NewDecoder(data)
	r.number, r.texts = row.Uint(), row.Texts()
	row.Fixed(r.fixed[:])
	row.Flags(&r.yes, &r.no)
	r.at = row.Time()
	return r, row.OK() && row.Done()
}

func sample() record {
	return record{1<<64 - 1, []string{"", "naïve"}, [3]byte{1, 2, 3}, true, false, time.Date(2026, 3, 1, 3, 0, 0, 0, time.UTC)}
}

func TestARowReadsBackOnlyWhenWhole(t *testing.T) {
	for _, want := range []record{{}, sample()} {
		row := want.encode()
		got, ok := decode(row)
		assert.True(t, ok)
		assert.Equal(t, want, got)
		for size := range row {
			_, ok := decode(row[:size])
			assert.False(t, ok, "cut to %d bytes", size)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add(sample().encode())
	f.Add([]byte{0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, data []byte) {
		got, ok := decode(data)
		assert.LessOrEqual(t, len(got.texts), len(data), "a length cannot claim more than the row holds")
		if ok {
			again, _ := decode(got.encode())
			assert.Equal(t, got, again)
		}
	})
}
