package view

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"

	"dejavu/cmd/internal/oncall"
)

// The picture's size, and the edges of the plot within it.
const (
	svgWidth, svgHeight = 760, 420
	plotLeft, plotRight = 64, 728
	plotTop, plotBottom = 104, 356
)

// The picture brings its own background, so that it reads on a page of any colour.
const svgStyle = `<style>
text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #57606a }
.title { font-size: 18px; font-weight: 600; fill: #1f2328 }
.grid { stroke: #e4e7eb }
.series { fill: none; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
.s0 { stroke: #0969da; stroke-width: 3 }
.s1 { stroke: #6e7781; stroke-dasharray: 1 5 }
.s2 { stroke: #bc4c00; stroke-dasharray: 7 6 }
</style>
`

// CurveSVG returns a backtest's learning curve as a picture that needs no other file.
func CurveSVG(b oncall.Backtest) []byte {
	c, enough := learningCurve(b)
	var svg picture
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n", svgWidth, svgHeight)
	fmt.Fprintf(&svg, "<title>Learning curve: %s</title>\n%s", html.EscapeString(c.title), svgStyle)
	svg.WriteString(`<rect width="100%" height="100%" rx="8" fill="#fff"/>` + "\n")
	fmt.Fprintf(&svg, `<text class="title" x="24" y="34">%s</text>`+"\n", html.EscapeString(c.title))
	source := "Backtest on " + historyName(b.Bank, b.Demo, b.Incidents)
	if enough {
		svg.text(24, 56, "start", source+"; "+c.method)
		svg.axes(c.incidents)
		svg.plot(c)
	} else {
		svg.text(24, 56, "start", source)
		svg.text(svgWidth/2, svgHeight/2, "middle", "Too few incidents to draw a curve.")
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

type picture struct{ bytes.Buffer }

func (svg *picture) text(x, y float64, anchor, text string) {
	fmt.Fprintf(svg, `<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(text))
}

func plotX(incidents, of int) float64 {
	return plotLeft + (plotRight-plotLeft)*float64(incidents)/float64(of)
}

func plotY(share float64) float64 { return plotBottom - (plotBottom-plotTop)*share }

func (svg *picture) axes(incidents int) {
	for percent := 0; percent <= 100; percent += 25 {
		y := plotY(float64(percent) / 100)
		fmt.Fprintf(svg, `<path class="grid" d="M%d %.0fH%d"/>`+"\n", plotLeft, y, plotRight)
		svg.text(plotLeft-10, y+4, "end", fmt.Sprintf("%d%%", percent))
	}
	for n := 0; n <= incidents; n += roundStep(incidents) {
		svg.text(plotX(n, incidents), plotBottom+22, "middle", fmt.Sprint(n))
	}
	svg.text((plotLeft+plotRight)/2, plotBottom+46, "middle", "incidents, in time order")
}

// roundStep returns 1, 2 or 5 times a power of ten, so that an axis up to n has a handful of ticks.
func roundStep(n int) int {
	const mostTicks = 8
	power := int(math.Pow10(max(0, int(math.Log10(float64(n)/mostTicks)))))
	for _, factor := range []int{1, 2, 5} {
		if factor*power*mostTicks >= n {
			return factor * power
		}
	}
	return 10 * power
}

func (svg *picture) plot(c curve) {
	const legendY, legendStep = 80, 160
	for i, s := range slices.Backward(c.series) { // dejavu's line lies on top
		x := plotLeft + i*legendStep
		fmt.Fprintf(svg, `<path class="series s%d" d="M%d %dh28"/>`+"\n", i, x, legendY)
		svg.text(float64(x+36), legendY+4, "start", s.name)
		fmt.Fprintf(svg, `<polyline class="series s%d" points="`, i)
		for _, point := range s.points {
			fmt.Fprintf(svg, "%.1f,%.1f ", plotX(point.incidents, c.incidents), plotY(point.share))
		}
		svg.WriteString("\"/>\n")
	}
}
