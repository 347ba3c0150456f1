package exact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"dejavu/analyzer/patterns/internal/exact"
)

func TestTailsAgreeWithArithmetic(t *testing.T) {
	for name, tt := range map[string]struct{ got, want float64 }{
		"eight heads or more of ten":    {exact.Binomial(8, 10, 0.5), 56.0 / 1024},
		"two heads or more of ten":      {exact.Binomial(2, 10, 0.5), 1013.0 / 1024},
		"no hit needed":                 {exact.Binomial(0, 10, 0), 1},
		"half of very many":             {exact.Binomial(50_001, 100_001, 0.5), 0.5},
		"all four cups":                 {exact.Fisher(4, 4, 0, 4), 1.0 / 70},
		"three cups of four":            {exact.Fisher(3, 4, 1, 4), 17.0 / 70},
		"one cup of four":               {exact.Fisher(1, 4, 3, 4), 69.0 / 70},
		"nobody to compare with":        {exact.Fisher(5, 5, 0, 0), 1},
		"poisson above the mean":        {exact.Count(2, 1, 1), 0.26424111765711533},
		"poisson below the mean":        {exact.Count(1, 3, 2), 0.950212931632136},
		"clumps follow a geometric law": {exact.Count(10, 1, 2), 1.0 / 1024},
	} {
		assert.InEpsilon(t, tt.want, tt.got, 1e-6, name)
	}
	assert.Zero(t, exact.Binomial(11, 10, 0.5))
	assert.Zero(t, exact.Count(1, 0, 0))
}
