// Package control draws control limits for counts, rates and means, and says which points break them.
//
// Real histories vary more than the textbook laws allow, so every chart widens
// its limits by the variation that it finds between periods.
package control

import "math"

// A Point is one period of a chart.
type Point struct {
	Value, Lower, Upper float64
	// Signal is set when the point is past a limit, on the bad side, by more than luck explains.
	Signal bool
}

// A Chart is a series with its centre line.
type Chart struct {
	Centre float64
	Points []Point
	// Shift is the point from which the series lies on another level than before, or zero.
	Shift int
}

const (
	sigmas = 3
	// threeSigma is the chance of lying more than three sigmas to one side of a bell curve.
	threeSigma = 0.00135
	// watched is how many of the latest points signal as soon as they pass a limit.
	watched = 4
	// pastAlarm is the chance that any point before those signals by luck.
	pastAlarm = 0.005
	// shiftScore is the t statistic from which two levels differ.
	shiftScore = 4
	// MinPoints is the fewest periods that give limits worth drawing.
	MinPoints = 8
)

// alarm returns the chance below which point i of n signals. A long steady series passes
// three sigmas now and then, so a point that is no longer news must be rarer than that.
func alarm(i, n int) float64 {
	if i >= n-watched {
		return threeSigma
	}
	return min(threeSigma, pastAlarm/float64(n))
}

// normalTail returns the chance that a bell curve lies above a score.
func normalTail(score float64) float64 { return math.Erfc(score/math.Sqrt2) / 2 }

// moments returns the mean and the sample variance.
func moments(values []float64) (mean, variance float64) {
	for _, v := range values {
		mean += v
	}
	mean /= float64(len(values))
	for _, v := range values {
		variance += (v - mean) * (v - mean)
	}
	return mean, variance / float64(max(1, len(values)-1))
}

// shift returns where the values move to another level, or zero.
// It compares the last recent values with all before, and likewise twice and four times as many.
func shift(values []float64, recent int) int {
	best, bestScore := 0, float64(shiftScore)
	for _, after := range []int{recent, 2 * recent, 4 * recent} {
		before := len(values) - after
		if after < watched || before < max(MinPoints, after) {
			continue
		}
		oldMean, oldVariance := moments(values[:before])
		newMean, newVariance := moments(values[before:])
		// The recent values are too few to be trusted when they happen to agree closely.
		spread := math.Sqrt(oldVariance/float64(before) + max(oldVariance, newVariance)/float64(after))
		if score := math.Abs(newMean-oldMean) / max(spread, 1e-9); score > bestScore {
			best, bestScore = before, score
		}
	}
	return best
}

// widening returns how much more than by sampling alone some scores vary, from the steps
// between neighbours, as Laney's charts do. The wildest score is left out so that it cannot hide itself.
func widening(scores []float64) float64 {
	const meanStep = 1.128 // between two draws from a bell curve, in sigmas
	wildest := 0
	for i, score := range scores {
		if math.Abs(score) > math.Abs(scores[wildest]) {
			wildest = i
		}
	}
	var total, steps float64
	for i := 1; i < len(scores); i++ {
		if i != wildest && i-1 != wildest {
			total, steps = total+math.Abs(scores[i]-scores[i-1]), steps+1
		}
	}
	// The estimate is itself uncertain, the more so the shorter the series.
	return max(1, total/steps/meanStep) * (1 + 3/float64(len(scores)))
}
