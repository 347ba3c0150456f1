package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dejavu/analyzer/patterns"
)

// maxSignals is how many of a chart's signals are spelled out, newest first.
const maxSignals = 3

// A gauge says how a measure is named and spelled.
type gauge struct {
	name  string
	spell func(float64) string
}

func gaugeOf(measure patterns.Measure) gauge {
	switch measure {
	case patterns.MinutesToResolve:
		return gauge{"Time to resolve", inMinutes}
	case patterns.FirstTryRate:
		return gauge{"Fixed at the first try", percentage}
	}
	return gauge{"Incidents a week", func(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }}
}

func healthChapter(h patterns.Health, points int) chapter {
	c := chapter{title: "Health"}
	var bullets []bullet
	for _, chart := range h.Charts {
		bullets = append(bullets, chartBullets(chart, points)...)
	}
	if h.Verdicts.Of > 0 {
		bullets = append(bullets, bullet{text: "Incidents with a verdict: " + shareOf(h.Verdicts)})
	}
	adoption := "Advice followed: no investigation has a verdict yet"
	if h.Adopted.Of > 0 {
		adoption = fmt.Sprintf("Advice followed: %s, and it worked in %d", shareOf(h.Adopted), h.AdoptedWorked.Count)
	}
	if h.FactsUsed.Of > 0 {
		adoption += "; facts and rules helped: " + shareOf(h.FactsUsed)
	}
	c.add("", append(bullets, bullet{text: adoption})...)
	return c
}

func shareOf(s patterns.Share) string {
	return fmt.Sprintf("%d of %d (%s)", s.Count, s.Of, percentage(float64(s.Count)/float64(s.Of)))
}

// chartBullets returns a chart with its latest points drawn, then its shift and its signals.
func chartBullets(chart patterns.Chart, points int) []bullet {
	g := gaugeOf(chart.Measure)
	if chart.TooLittle != "" {
		return []bullet{{text: g.name + ": too little data (" + chart.TooLittle + ")"}}
	}
	shown, latest := chart.Points[max(0, len(chart.Points)-max(points, 8)):], chart.Points[len(chart.Points)-1]
	period := "week"
	if chart.Weeks > 1 {
		period = Count(chart.Weeks, "week")
	}
	signals := slices.DeleteFunc(slices.Clone(chart.Points), func(p patterns.Point) bool { return !p.Signal })
	bullets := []bullet{{spark: sparkline(shown), text: fmt.Sprintf("%s: usually %s, latest %s (limits %s to %s). One bar per %s, from %s:",
		g.name, g.spell(chart.Centre), g.spell(latest.Value), g.spell(latest.Lower), g.spell(latest.Upper), period, shown[0].From)}}
	if s := chart.Shift; s != nil {
		rose, verb := s.After > s.Before, "fell"
		if rose {
			verb = "rose"
		}
		bullets = append(bullets, bullet{
			text:  fmt.Sprintf("%s %s: %s since %s, against %s before", g.name, verb, g.spell(s.After), s.From, g.spell(s.Before)),
			alarm: rose != (chart.Measure == patterns.FirstTryRate),
		})
	}
	for _, p := range slices.Backward(signals[max(0, len(signals)-maxSignals):]) {
		text := fmt.Sprintf("%s: %s in the %s from %s, past the limit of %s", g.name, g.spell(p.Value), period, p.From, g.spell(min(max(p.Value, p.Lower), p.Upper)))
		if chart.Measure == patterns.IncidentsAWeek {
			text = fmt.Sprintf("Spike: %d incidents in the week from %s, past the limit of %s", p.Incidents, p.From, g.spell(p.Upper))
		}
		bullets = append(bullets, bullet{text: text, alarm: true, cited: p.Evidence, total: p.Incidents})
	}
	return bullets
}

// sparkline draws points from zero up to the highest that is no signal.
func sparkline(points []patterns.Point) string {
	bars, top := []rune("▁▂▃▄▅▆▇█"), math.SmallestNonzeroFloat64
	for _, p := range points {
		if !p.Signal {
			top = max(top, p.Value)
		}
	}
	var line strings.Builder
	for _, p := range points {
		if p.Signal {
			line.WriteString(alarmMark)
		} else {
			line.WriteRune(bars[int(math.Round(p.Value/top*float64(len(bars)-1)))])
		}
	}
	return line.String()
}
