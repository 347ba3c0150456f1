package model

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVectorsComeInTheOrderOfTheTexts(t *testing.T) {
	for _, data := range []string{
		`{"index":1,"embedding":[0,2]},{"index":0,"embedding":[3,4]}`,
		`{"embedding":[3,4]},{"index":1,"embedding":[0,2]}`,
		`{"embedding":[3,4]},{"embedding":[0,2]}`,
	} {
		client, e := onLoopback(t, Options{URL: "/v1"}, answers(200, `{"object":"list","data":[`+data+`]}`))
		vectors, err := client.Embed(t.Context(), []string{"pool\nexhausted", " "})
		require.NoError(t, err)
		assert.Equal(t, [][]float32{{0.6, 0.8}, {0, 1}}, vectors)
		assert.Equal(t, "POST /v1/embeddings", e.seen()[0].target)
		assert.JSONEq(t, `{"model":"main","input":["pool exhausted","-"]}`, e.seen()[0].body)
	}
}

func TestBadVectorsAreDiscardedWithoutAskingTheFallback(t *testing.T) {
	for _, second := range []string{
		``, `,{"index":0,"embedding":[1,0]}`, `,{"index":2,"embedding":[1,0]}`, `,{"index":-1,"embedding":[1,0]}`,
		`,{"embedding":[1]}`, `,{"embedding":[0,0]}`, `,{"embedding":"AAAA"}`, `,{"embedding":[1e99,0]}`,
	} {
		client, e := onLoopback(t, Options{Fallback: "spare"}, answers(200, `{"data":[{"index":0,"embedding":[1,0]}`+second+`]}`))
		vectors, err := client.Embed(t.Context(), []string{"a", "b"})
		require.ErrorIs(t, err, ErrDiscarded, second)
		assert.Empty(t, vectors)
		assert.Len(t, e.seen(), 1)
	}
}

func TestAFailedBatchKeepsThoseBeforeIt(t *testing.T) {
	batch := func(vector string) string {
		return `{"data":[` + strings.Join(slices.Repeat([]string{`{"embedding":` + vector + `}`}, batchSize), ",") + `]}`
	}
	client, e := onLoopback(t, Options{}, answers(200, batch("[1,0]")), limits("0"), answers(200, batch("[0,1]")), answers(200, batch("[1]")))
	vectors, err := client.Embed(t.Context(), slices.Repeat([]string{"text"}, 5*batchSize))
	require.ErrorContains(t, err, "differ in size")
	assert.Len(t, vectors, 2*batchSize)
	assert.Len(t, e.seen(), 4)
}
