package oncall

import (
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func randomUnitVector(random *rand.Rand, size int) []float32 {
	vector, squares := make([]float32, size), 0.0
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
		squares += float64(vector[i] * vector[i])
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}

func TestKeptVectorsGiveTheSameCosine(t *testing.T) {
	const size = 384
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	kept, query := randomUnitVector(random, size), randomUnitVector(random, size)
	var cosine float32
	for i := range kept {
		cosine += kept[i] * query[i]
	}
	cache := openVectors(dir, "embed", size)
	cache.put(titleKey("kept"), kept)
	cache.put(titleKey("gone"), kept)
	cache.put(titleKey("other size"), kept[1:])
	require.NoError(t, cache.save(map[incident.Key]bool{titleKey("kept"): true, titleKey("other size"): true}))

	cache = openVectors(dir, "embed", size)
	assert.Len(t, cache.rows, 1)
	assert.InDelta(t, cosine, cache.similarity(titleKey("kept"), query), 0.005)
	assert.InDelta(t, 1, cache.similarity(titleKey("kept"), kept), 0.005)
	assert.Zero(t, cache.similarity(titleKey("gone"), kept))
	assert.Empty(t, openVectors(dir, "embed", size/2).rows)

	info, err := os.Stat(cache.path)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func BenchmarkNearestOf10000Titles(b *testing.B) {
	const size = 768
	random, dir := rand.New(rand.NewPCG(1, 2)), b.TempDir()
	cache, live := openVectors(dir, "embed", size), map[incident.Key]bool{}
	titles := make([]title, 10_000)
	for i := range titles {
		titles[i].key = titleKey(strconv.Itoa(i))
		cache.put(titles[i].key, randomUnitVector(random, size))
		live[titles[i].key] = true
	}
	require.NoError(b, cache.save(live))
	query := randomUnitVector(random, size)
	for b.Loop() {
		nearest(openVectors(dir, "embed", size), query, titles, defaultMinSimilarity)
	}
}
