package patterns

import (
	"fmt"
	"math"
	"slices"
	"time"

	"dejavu/analyzer/patterns/internal/control"
	"dejavu/incident"
)

// Health says whether things are getting worse, and whether the memory is being fed and used.
type Health struct {
	Charts []Chart `json:"charts"`
	// Verdicts is the share of incidents with a verdict, or that were said to need none.
	Verdicts Share `json:"verdicts"`
	// Adopted is the share of incidents with advice and a verdict in which an offered action was tried.
	Adopted Share `json:"adopted"`
	// AdoptedWorked is the share of those in which an offered action worked.
	AdoptedWorked Share `json:"adopted_worked"`
	// FactsUsed is the share of the answers about an offered fact or rule that said it helped.
	FactsUsed Share `json:"facts_used"`
}

// A Share is a part of a whole, as plain counts.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (s *Share) add(counted bool) {
	if s.Of++; counted {
		s.Count++
	}
}

// A Measure is what a chart shows.
type Measure string

// The measures. A time to resolve is the geometric mean, which one long incident does not swamp.
const (
	IncidentsAWeek   Measure = "incidents_a_week"
	MinutesToResolve Measure = "minutes_to_resolve"
	FirstTryRate     Measure = "first_try_rate"
)

// A Chart is a control chart whose last period ends on the day of the last incident.
type Chart struct {
	Measure Measure `json:"measure"`
	// TooLittle says why nothing is charted, and is otherwise empty.
	TooLittle string `json:"too_little,omitempty"`
	// Weeks is the length of a period.
	Weeks  int     `json:"weeks,omitempty"`
	Centre float64 `json:"centre"`
	// Points is oldest first. It skips the periods with nothing to measure.
	Points []Point `json:"points"`
	Shift  *Shift  `json:"shift,omitempty"`
}

// A Point is one period, with its three-sigma limits.
type Point struct {
	// From is the period's first day, as 2006-01-02.
	From      string  `json:"from"`
	Incidents int     `json:"incidents"`
	Value     float64 `json:"value"`
	Lower     float64 `json:"lower"`
	Upper     float64 `json:"upper"`
	// Signal is set when the period was worse than luck explains. Evidence then names its incidents.
	Signal   bool     `json:"signal"`
	Evidence []string `json:"evidence,omitempty"`
}

// A Shift is a lasting change of level, for better or worse.
type Shift struct {
	// From is the first day of the periods that were compared with all before, as 2006-01-02.
	From   string  `json:"from"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

const (
	// minCharted is the fewest incidents that are charted.
	minCharted = 20
	// maxWeeks bounds a chart, so that one mistyped year cannot stretch it.
	maxWeeks = 520
	// quarter is the fewest latest weeks in which a long history can shift.
	quarter = 13
)

// Health charts the whole history up to its last incident.
func (h *History) Health(facts []incident.Fact) Health {
	health := Health{Charts: []Chart{h.countChart(), h.resolveChart(), h.firstTryChart()}}
	for _, t := range h.troubles {
		health.Verdicts.add(len(t.tries) > 0 || !t.WantsVerdict())
		offered := where(t.Actions, func(v incident.Verdict) bool { return v.Suggested > 0 })
		advised := slices.ContainsFunc(t.Offers, func(o incident.Offer) bool { return !o.Fact })
		if len(offered) > 0 {
			health.AdoptedWorked.add(slices.ContainsFunc(offered, func(v incident.Verdict) bool { return v.Worked }))
		}
		if len(offered) > 0 || advised && len(t.tries) > 0 {
			health.Adopted.add(len(offered) > 0)
		}
	}
	for _, fact := range facts {
		for _, step := range fact.Steps {
			health.FactsUsed.add(step.Used)
		}
	}
	return health
}

func (h *History) countChart() Chart {
	periods := h.periods(h.dated, 1)
	if len(h.dated) < minCharted || len(periods) < control.MinPoints {
		return tooLittle(IncidentsAWeek, "incidents", len(h.dated))
	}
	counts := make([]int, len(periods))
	for i, p := range periods {
		counts[i] = len(p.troubles)
	}
	recent := min(quarter, len(periods)/3)
	return draw(IncidentsAWeek, control.Counts(counts, recent), periods, func(v float64) float64 { return v })
}

func (h *History) resolveChart() Chart {
	timed := where(h.dated, func(t *trouble) bool { return t.Duration() > 0 })
	periods, recent := h.fullPeriods(timed)
	if periods == nil {
		return tooLittle(MinutesToResolve, "incidents with an end time", len(timed))
	}
	logs := samples(periods, func(t *trouble) float64 { return math.Log(max(1, t.Duration().Minutes())) })
	return draw(MinutesToResolve, control.Means(logs, recent), periods, math.Exp)
}

func (h *History) firstTryChart() Chart {
	judged := where(h.dated, func(t *trouble) bool { return len(t.tries) > 0 })
	periods, recent := h.fullPeriods(judged)
	if periods == nil {
		return tooLittle(FirstTryRate, "incidents with a verdict", len(judged))
	}
	fixed := samples(periods, func(t *trouble) float64 {
		if t.Actions[0].Worked && t.tries[0].Worked {
			return 1
		}
		return 0
	})
	return draw(FirstTryRate, control.Rates(fixed, recent), periods, func(v float64) float64 { return v })
}

func tooLittle(measure Measure, what string, have int) Chart {
	why := fmt.Sprintf("needs %d %s, has %d", minCharted, what, have)
	if have >= minCharted {
		why = fmt.Sprintf("needs %s from %d weeks or more", what, control.MinPoints)
	}
	return Chart{Measure: measure, TooLittle: why, Points: []Point{}}
}

type period struct {
	firstDay, weeks int
	troubles        []*trouble
}

// periods deals troubles into spans of some weeks, counted back from the history's last day,
// so that the latest is never a part of one. They start with the first that holds any.
func (h *History) periods(troubles []*trouble, weeks int) []period {
	if len(troubles) == 0 {
		return nil
	}
	lastDay, days := slices.MaxFunc(h.dated, func(a, b *trouble) int { return a.day - b.day }).day, 7*weeks
	periods := make([]period, maxWeeks/weeks)
	for i := range periods {
		periods[i] = period{firstDay: lastDay + 1 - (len(periods)-i)*days, weeks: weeks}
	}
	for _, t := range troubles {
		if i := len(periods) - 1 - (lastDay-t.day)/days; i >= 0 {
			periods[i].troubles = append(periods[i].troubles, t)
		}
	}
	for len(periods) > 0 && len(periods[0].troubles) == 0 {
		periods = periods[1:]
	}
	return periods
}

// fullPeriods returns the shortest periods that hold a few troubles each, or failing that the longest
// that still make a chart, without the empty ones. It also says how many of them make the last quarter.
func (h *History) fullPeriods(troubles []*trouble) (periods []period, recent int) {
	const aFew = 4
	for _, weeks := range []int{1, 2, 4, quarter} {
		longer := where(h.periods(troubles, weeks), func(p period) bool { return len(p.troubles) > 0 })
		if len(troubles) < minCharted || len(longer) < control.MinPoints {
			break
		}
		if periods, recent = longer, min(max(aFew, quarter/weeks), len(longer)/3); len(troubles) >= aFew*len(periods) {
			break
		}
	}
	return periods, recent
}

func samples(periods []period, value func(*trouble) float64) [][]float64 {
	all := make([][]float64, len(periods))
	for i, p := range periods {
		for _, t := range p.troubles {
			all[i] = append(all[i], value(t))
		}
	}
	return all
}

// draw joins a control chart with its periods. Unscale turns its values into the measure's unit.
func draw(measure Measure, drawn control.Chart, periods []period, unscale func(float64) float64) Chart {
	inUnit := func(value float64) float64 { return math.Round(unscale(value)*1000) / 1000 }
	chart := Chart{Measure: measure, Weeks: periods[0].weeks, Centre: inUnit(drawn.Centre)}
	for i, p := range drawn.Points {
		point := Point{
			From: dateOf(periods[i].firstDay).Format(time.DateOnly), Incidents: len(periods[i].troubles),
			Value: inUnit(p.Value), Lower: inUnit(p.Lower), Upper: inUnit(p.Upper), Signal: p.Signal,
		}
		if p.Signal {
			point.Evidence = cite(periods[i].troubles).IDs
		}
		chart.Points = append(chart.Points, point)
	}
	if at := drawn.Shift; at > 0 {
		level := func(points []control.Point) (mean float64) {
			for _, p := range points {
				mean += p.Value / float64(len(points))
			}
			return inUnit(mean)
		}
		chart.Shift = &Shift{From: chart.Points[at].From, Before: level(drawn.Points[:at]), After: level(drawn.Points[at:])}
	}
	return chart
}
