// Package exact gives the upper tails of the distributions that counts follow.
// None is approximated by a bell curve, which misleads at the small counts of a team's history.
package exact

import "math"

// Binomial returns the chance of at least hits in n trials that each hit with chance p.
func Binomial(hits, n int, p float64) float64 {
	switch {
	case hits > n || hits > 0 && p <= 0:
		return 0
	case hits <= 0 || p >= 1:
		return 1
	}
	return tail(hits, 0, n, float64(n)*p, func(k int) float64 {
		return logChoose(n, k) + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p)
	})
}

// Fisher returns the chance that a group of n holds at least hits, when it is
// drawn at random from itself and others, among whom otherHits are hits.
func Fisher(hits, n, otherHits, others int) float64 {
	allHits, all := hits+otherHits, n+others
	if hits <= 0 {
		return 1
	}
	draws := logChoose(all, n)
	return tail(hits, max(0, allHits-others), min(n, allHits), float64(n)*float64(allHits)/float64(all), func(k int) float64 {
		return logChoose(allHits, k) + logChoose(all-allHits, n-k) - draws
	})
}

// Count returns the chance of at least k events in a period, given their mean and variance.
// Events that come in clumps follow a negative binomial law, and others Poisson's.
func Count(k int, mean, variance float64) float64 {
	switch {
	case k <= 0:
		return 1
	case mean <= 0:
		return 0
	case variance <= mean*1.001:
		return tail(k, 0, math.MaxInt, mean, func(k int) float64 {
			return float64(k)*math.Log(mean) - mean - logGamma(float64(k+1))
		})
	}
	p := mean / variance
	size := mean * p / (1 - p)
	return tail(k, 0, math.MaxInt, mean, func(k int) float64 {
		return logGamma(float64(k)+size) - logGamma(size) - logGamma(float64(k+1)) + size*math.Log(p) + float64(k)*math.Log1p(-p)
	})
}

// tail returns the mass from k upward. It sums away from the mean, where the terms die out.
func tail(k, least, most int, mean float64, logMass func(int) float64) float64 {
	sum := func(from, step int) (total float64) {
		for i := from; least <= i && i <= most; i += step {
			term := math.Exp(logMass(i))
			if total += term; term <= total*1e-12 {
				break
			}
		}
		return total
	}
	if float64(k) > mean {
		return min(1, sum(k, +1))
	}
	return max(0, 1-sum(k-1, -1))
}

func logChoose(n, k int) float64 {
	return logGamma(float64(n+1)) - logGamma(float64(k+1)) - logGamma(float64(n-k+1))
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}
