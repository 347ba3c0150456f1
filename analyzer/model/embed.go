package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

const (
	// batchSize is small enough for a laptop to finish within a try, and for every provider's limit.
	batchSize = 32
	// maxEmbedded keeps a text within the 512 tokens that small embedding models read.
	maxEmbedded = 400
)

// Embed returns a vector of length one for each text, asking in batches.
// With an error it returns the vectors of the texts before the batch that failed.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for batch := range slices.Chunk(texts, batchSize) {
		next, err := c.embedBatch(ctx, batch)
		if err == nil && len(vectors) > 0 && len(next[0]) != len(vectors[0]) {
			err = discarded("its vectors differ in size")
		}
		if err != nil {
			return vectors, fmt.Errorf("%s: %w", c.opts.Name, err)
		}
		vectors = append(vectors, next...)
	}
	return vectors, nil
}

func (c *Client) embedBatch(ctx context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, c.opts.Deadline)
	defer cancel()
	req := embeddingRequest{Model: c.opts.Name}
	for _, text := range texts {
		req.Input = append(req.Input, cmp.Or(c.line(text, maxEmbedded), "-")) // OpenAI refuses an empty input
	}
	reply, err := c.send(ctx, "embeddings", req)
	if err != nil {
		return nil, err
	}
	return vectorsOf(reply, len(texts))
}

type embeddingRequest struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
}

func (r embeddingRequest) cleaned(clean func(string) string) request {
	r.Input = slices.Clone(r.Input)
	for i, text := range r.Input {
		r.Input[i] = clean(text)
	}
	return r
}

// vectorsOf returns a reply's vectors in the order of the inputs, which need not be its own.
func vectorsOf(reply []byte, inputs int) ([][]float32, error) {
	var list struct {
		Data []struct {
			Index     *int // some providers leave it out
			Embedding []float32
		}
	}
	if json.Unmarshal(reply, &list) != nil || len(list.Data) != inputs {
		return nil, discarded("it does not hold one vector for each text")
	}
	vectors := make([][]float32, inputs)
	for place, item := range list.Data {
		if item.Index != nil {
			place = *item.Index
		}
		switch {
		case place < 0 || place >= inputs || vectors[place] != nil:
			return nil, discarded("it does not say which vector belongs to which text")
		case len(item.Embedding) != len(list.Data[0].Embedding):
			return nil, discarded("its vectors differ in size")
		case !normalise(item.Embedding):
			return nil, discarded("a vector is empty")
		}
		vectors[place] = item.Embedding
	}
	return vectors, nil
}

// normalise scales a vector to length one, and reports whether it had a length.
func normalise(vector []float32) bool {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return false
	}
	length := math.Sqrt(squares)
	for i, x := range vector {
		vector[i] = float32(float64(x) / length)
	}
	return true
}
