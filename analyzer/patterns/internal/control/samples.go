package control

import (
	"math"
	"slices"

	"dejavu/analyzer/patterns/internal/exact"
)

// Means charts the mean of each of at least [MinPoints] samples, none empty. High is bad.
// Recent is the fewest latest points that can be a shift.
func Means(samples [][]float64, recent int) Chart {
	centre, variance := moments(slices.Concat(samples...))
	means, errors, scores := make([]float64, len(samples)), make([]float64, len(samples)), make([]float64, len(samples))
	var within, freedom float64
	for i, sample := range samples {
		mean, own := moments(sample)
		means[i], within, freedom = mean, within+own*float64(len(sample)-1), freedom+float64(len(sample)-1)
	}
	if freedom >= MinPoints && within > 0 {
		variance = within / freedom
	}
	between := betweenPeriods(samples, means, variance)
	for i, sample := range samples {
		errors[i] = max(1e-9, math.Sqrt(between+variance/float64(len(sample))))
		scores[i] = (means[i] - centre) / errors[i]
	}
	wider := widening(scores)
	chart := Chart{Centre: centre, Shift: shift(means, recent)}
	for i, mean := range means {
		margin := sigmas * wider * errors[i]
		chart.Points = append(chart.Points, Point{
			Value: mean, Lower: centre - margin, Upper: centre + margin,
			Signal: normalTail(scores[i]/wider) < alarm(i, len(means)),
		})
	}
	return chart
}

// betweenPeriods returns the variance of the means beyond what sampling gives, which a
// larger sample does not shrink. The highest mean is left out so that it cannot hide itself.
func betweenPeriods(samples [][]float64, means []float64, within float64) float64 {
	highest := slices.Index(means, slices.Max(means))
	_, variance := moments(slices.Concat(means[:highest], means[highest+1:]))
	for _, sample := range samples {
		variance -= within / float64(len(sample)) / float64(len(samples))
	}
	return max(0, variance)
}

// Rates charts the share of ones in each of at least [MinPoints] samples of zeros and ones,
// none empty. Low is bad. Recent is the fewest latest points that can be a shift.
func Rates(samples [][]float64, recent int) Chart {
	centre, _ := moments(slices.Concat(samples...))
	rates, errors, scores := make([]float64, len(samples)), make([]float64, len(samples)), make([]float64, len(samples))
	for i, sample := range samples {
		rates[i], _ = moments(sample)
		errors[i] = max(1e-9, math.Sqrt(centre*(1-centre)/float64(len(sample))))
		scores[i] = (rates[i] - centre) / errors[i]
	}
	wider := widening(scores)
	chart := Chart{Centre: centre, Shift: shift(rates, recent)}
	for i, rate := range rates {
		n, margin := len(samples[i]), sigmas*wider*errors[i]
		// A small sample is no bell curve, so the exact law must agree.
		misses := int(math.Round((1 - rate) * float64(n)))
		chance := max(normalTail(-scores[i]/wider), exact.Binomial(misses, n, 1-centre))
		chart.Points = append(chart.Points, Point{
			Value: rate, Lower: max(0, centre-margin), Upper: min(1, centre+margin),
			Signal: chance < alarm(i, len(rates)),
		})
	}
	return chart
}
