package oncall

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"dejavu/incident"
)

// cacheDir holds what a model said that can be asked again. None of it is text, or in the log.
func (d *Desk) cacheDir() string { return d.bankFile("cache") }

func (d *Desk) vectorsDir() string { return filepath.Join(d.cacheDir(), "vectors") }

// vectors is one model's embeddings, by the hash of their text.
//
// Its file is rows of a key and one signed byte a dimension, then their CRC-32.
// It is replaced whole, so two commands at once lose at worst one's additions.
type vectors struct {
	path    string
	size    int
	rows    map[incident.Key][]byte
	changed bool
}

// openVectors reads the vectors of one model and size. A missing or damaged file reads as empty.
func openVectors(dir, model string, size int) *vectors {
	name := fmt.Sprintf("%s-%d", incident.Digest(model), size)
	v := &vectors{path: filepath.Join(dir, name), size: size, rows: map[incident.Key][]byte{}}
	data, _ := os.ReadFile(v.path)
	end, width := len(data)-crc32.Size, len(incident.Key{})+size
	if end < 0 || end%width != 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return v
	}
	for row := range slices.Chunk(data[:end], width) {
		v.rows[incident.Key(row)] = row[width-size:]
	}
	return v
}

func (v *vectors) has(key incident.Key) bool { return v.rows[key] != nil }

// put keeps a vector's direction, which is all that a cosine needs. One of another size is left out.
func (v *vectors) put(key incident.Key, vector []float32) {
	if len(vector) != v.size {
		return
	}
	scale := math.MaxInt8 / float64(max(slices.Max(vector), -slices.Min(vector)))
	row := make([]byte, v.size)
	for i, x := range vector {
		row[i] = byte(int8(math.Round(float64(x) * scale)))
	}
	v.rows[key], v.changed = row, true
}

// similarity returns the cosine between a kept vector and one of length one, or zero if none is kept.
func (v *vectors) similarity(key incident.Key, unit []float32) float64 {
	var product, squares float32
	for i, b := range v.rows[key] {
		x := float32(int8(b))
		product, squares = product+x*unit[i], squares+x*x
	}
	if squares == 0 {
		return 0
	}
	return min(1, float64(product)/math.Sqrt(float64(squares)))
}

// save writes the vectors whose texts are still in the bank, if that changes the file.
func (v *vectors) save(live map[incident.Key]bool) error {
	before := len(v.rows)
	maps.DeleteFunc(v.rows, func(key incident.Key, _ []byte) bool { return !live[key] })
	if !v.changed && len(v.rows) == before {
		return nil
	}
	data := make([]byte, 0, len(v.rows)*(len(incident.Key{})+v.size)+crc32.Size)
	for key, row := range v.rows {
		data = append(append(data, key[:]...), row...)
	}
	if err := replaceCacheFile(v.path, binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))); err != nil {
		return fmt.Errorf("keep the vectors: %w", err)
	}
	return nil
}

// replaceCacheFile writes a private file that no reader sees half of.
func replaceCacheFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "draft-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
