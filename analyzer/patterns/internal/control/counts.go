package control

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"dejavu/analyzer/patterns/internal/exact"
)

// Counts charts the number of events in at least [MinPoints] equal periods. Its limits cut
// off the same share of a negative binomial law as three sigmas do of a bell curve.
// Recent is the fewest latest points that can be a shift.
func Counts(counts []int, recent int) Chart {
	highestFirst := make([]int, len(counts))
	for i := range highestFirst {
		highestFirst[i] = i
	}
	slices.SortStableFunc(highestFirst, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	spikes := countSpikes(counts, highestFirst)
	usual := fit(counts, calm(highestFirst, spikes))
	lower, upper := usual.limits()

	chart := Chart{Centre: usual.mean, Points: make([]Point, len(counts))}
	roots := make([]float64, len(counts))
	for i, count := range counts {
		chart.Points[i], roots[i] = Point{Value: float64(count), Lower: lower, Upper: upper}, math.Sqrt(float64(count))
	}
	for _, i := range highestFirst[:spikes] {
		chart.Points[i].Signal = usual.tail(counts[i]) < alarm(i, len(counts))
	}
	chart.Shift = shift(roots, recent)
	return chart
}

// countSpikes returns how many of the highest counts lie apart from the rest. It starts from
// the most that there may be, since spikes that are fitted with the rest hide one another.
func countSpikes(counts, highestFirst []int) int {
	n := len(counts)
	for spikes := min(n/4, 3+n/50); spikes > 0; spikes-- {
		least := highestFirst[spikes-1]
		bar := threeSigma
		if spikes > 1 { // leaving out the top of a steady series narrows it
			bar = pastAlarm / float64(n)
		}
		if fit(counts, calm(highestFirst, spikes)).tail(counts[least]) < bar {
			return spikes
		}
	}
	return 0
}

// calm returns the periods without the spikes, and without those beside the highest, into which it may spill.
func calm(highestFirst []int, spikes int) []int {
	return slices.DeleteFunc(slices.Clone(highestFirst[spikes:]), func(period int) bool {
		return spikes > 0 && (period == highestFirst[0]-1 || period == highestFirst[0]+1)
	})
}

// A law is what to expect of a period's count.
type law struct{ mean, variance float64 }

func fit(counts, periods []int) law {
	values := make([]float64, len(periods))
	for i, period := range periods {
		values[i] = float64(counts[period])
	}
	n := float64(len(values))
	mean, variance := moments(values)
	mean = max(mean, 1/n) // a few empty periods do not make an event impossible
	// Both figures are estimates, so a new count strays further than those that gave them.
	return law{mean, max(mean, variance) * (1 + 6/n)}
}

func (l law) tail(count int) float64 { return exact.Count(count, l.mean, l.variance) }

// limits returns the lowest and the highest count that are within three sigmas' worth of chance.
func (l law) limits() (lower, upper float64) {
	far := int(l.mean + 100*math.Sqrt(l.variance) + 100)
	lastAbove := func(chance float64) float64 {
		return float64(sort.Search(far, func(count int) bool { return l.tail(count) < chance }) - 1)
	}
	return lastAbove(1 - threeSigma), lastAbove(threeSigma)
}
