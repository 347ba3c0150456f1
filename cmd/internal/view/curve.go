package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/replay"
)

// A curve is a learning curve, ready to be drawn in a terminal or as a picture.
type curve struct {
	title, method string
	incidents     int
	// series has dejavu first, then any baselines.
	series []series
}

type series struct {
	name string
	// points is in order. Where there was nothing to count, it has a gap.
	points []curvePoint
}

type curvePoint struct {
	incidents int
	share     float64
}

// learningCurve returns the share of right first suggestions or, where few
// fixes are recorded, of recognised incidents. It reports false when there are too few for either.
func learningCurve(b oncall.Backtest) (curve, bool) {
	trace := func(name string, pick func(replay.Scores) replay.Ratio) series {
		s := series{name: name}
		for _, point := range b.Curve {
			if ratio := pick(point.Scores); ratio.Of > 0 {
				s.points = append(s.points, curvePoint{point.Incidents, ratio.Share()})
			}
		}
		return s
	}
	c := curve{incidents: b.Incidents, method: fmt.Sprintf("share over the last %d incidents", b.Span)}
	if b.Dejavu.FirstFix.Of < replay.Enough {
		c.title = "Recognised as seen before"
		c.series = []series{trace("dejavu", func(s replay.Scores) replay.Ratio { return s.Recognised })}
		return c, b.Incidents >= replay.Enough
	}
	c.title = "First suggestion was the fix"
	c.series = []series{
		trace("dejavu", func(s replay.Scores) replay.Ratio { return s.Dejavu.FirstFix }),
		trace("generic advice", func(s replay.Scores) replay.Ratio { return s.Generic.FirstFix }),
		trace("commonest fix", func(s replay.Scores) replay.Ratio { return s.Commonest.FirstFix }),
	}
	return c, true
}

func (p *Printer) curve(c curve) {
	const steps, axis, widest = 10, len("100% |"), 60
	marks := []string{p.accent("●"), p.faint("·"), p.notice("+")}
	columns := max(20, min(p.Width-axis, widest))
	var grid [steps + 1][]string
	for row := range grid {
		grid[row] = slices.Repeat([]string{" "}, columns)
	}
	var legend []string
	for i, s := range c.series {
		legend = append(legend, marks[i]+" "+s.name)
		for n, point := range s.points {
			cell := &grid[int(math.Round(point.share*steps))][(point.incidents*columns-1)/c.incidents]
			if *cell == " " || *cell != marks[0] && n%2 == 1 { // baselines that coincide take turns
				*cell = marks[i]
			}
		}
	}

	p.hangIn(p.bold, "", "Learning curve: "+strings.ToLower(c.title))
	for row := steps; row >= 0; row-- {
		tick := "     │"
		if row%(steps/2) == 0 {
			tick = fmt.Sprintf("%3d%% ┤", 100*row/steps)
		}
		p.line(p.faint(tick) + strings.Join(grid[row], ""))
	}
	end := strconv.Itoa(c.incidents)
	p.line(p.faint("     └" + strings.Repeat("─", columns)))
	p.line(p.faint(spaces(axis) + pad(pad("0", (columns-len("incidents"))/2)+"incidents", columns-len(end)) + end))
	p.hang(spaces(axis), strings.Join(legend, "   "))
	p.hangIn(p.faint, spaces(axis), "Each point is the "+c.method+".")
}
