package view

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"dejavu/analyzer/patterns"
)

func TestMarkdownTextRendersAsItself(t *testing.T) {
	for _, text := range []string{
		"**loud** _soft_ `code` ~~gone~~", "[a](https://example.com) ![b](c) <img src=x> &amp;", "# heading", "- item", "1. item", "> quote",
		"a | b", "www.example.com", "sre@example.com", `C:\temp\*`,
	} {
		var rendered bytes.Buffer
		require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdownText(text)), &rendered))
		inner := strings.TrimSuffix(strings.TrimPrefix(rendered.String(), "<p>"), "</p>\n")
		assert.NotContains(t, inner, "<", text)
		assert.Equal(t, text, strings.ReplaceAll(html.UnescapeString(inner), "\u2060", ""))
	}
	assert.Equal(t, "`` a`b ``", markdownCode("a`b"))
	assert.Equal(t, "T-1", markdownLink("T-1", "javascript:alert(1)"))
}

func TestAChartSpellsOutItsSignalsAndItsShift(t *testing.T) {
	bullets := chartBullets(patterns.Chart{
		Measure: patterns.IncidentsAWeek, Weeks: 1, Centre: 3.5, Shift: &patterns.Shift{From: "2026-01-12", Before: 2, After: 5.25},
		Points: []patterns.Point{
			{From: "2026-01-05", Value: 0, Upper: 9},
			{From: "2026-01-12", Value: 30, Incidents: 30, Upper: 9, Signal: true, Evidence: []string{"INC-9"}},
			{From: "2026-01-19", Value: 7, Upper: 9},
		},
	}, 52)

	require.Len(t, bullets, 3)
	assert.Equal(t, "▁!█", bullets[0].spark)
	assert.Equal(t, "Incidents a week rose: 5.3 since 2026-01-12, against 2 before", bullets[1].text)
	assert.Equal(t, "Spike: 30 incidents in the week from 2026-01-12, past the limit of 9", bullets[2].text)
	assert.Equal(t, "INC-9 +29", bullets[2].evidence(80))
}
