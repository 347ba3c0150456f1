package view_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
	"dejavu/replay"
	"dejavu/seed"
)

// assertFitsEveryWidth checks that a screen never overflows, and that colour adds only colour.
func assertFitsEveryWidth(t *testing.T, show func(*view.Printer)) {
	t.Helper()
	for _, width := range []int{50, 60, 77, 78, 80, 120, 160} {
		var plain, coloured strings.Builder
		show(view.New(&plain, view.Options{Width: width}))
		show(view.New(&coloured, view.Options{Width: width, Color: true}))
		assert.NotContains(t, plain.String(), "\x1b")
		assert.Equal(t, strings.Fields(plain.String()), strings.Fields(ansi.Strip(coloured.String())))
		for line := range strings.Lines(plain.String()) {
			assert.LessOrEqual(t, ansi.StringWidth(line), width, line)
		}
	}
}

func TestReplayFits(t *testing.T) {
	for _, scenario := range seed.Scenarios() {
		for _, windows := range [][]int{{20}, {0, 99}, {0, 5, 20}, {0, 5, 10, 20, 32}} {
			replays, err := oncall.ReplayDemo(config.Config{}, time.Time{}, oncall.ReplayRequest{Windows: windows, Scenario: scenario.Name})
			require.NoError(t, err)
			assertFitsEveryWidth(t, func(p *view.Printer) { p.Replay(replays[0]) })
		}
	}
}

func TestReplayTamesTextFromOutside(t *testing.T) {
	replays, err := oncall.ReplayDemo(config.Config{}, time.Time{}, oncall.ReplayRequest{Windows: []int{0, 5, 20}})
	require.NoError(t, err)
	odd := "\x1b[2J接続プールを再起動\nhttps://runbooks.example.com/" + strings.Repeat("pool/", 30)
	r, last := replays[0], &replays[0].Frames[2]
	last.Matches[0].ID, last.DoFirst[0].Action, last.Hints[0], last.Summary = odd, odd, odd, odd

	var screen strings.Builder
	view.New(&screen, view.Options{Width: 80}).Replay(r)
	assert.NotContains(t, screen.String(), "\x1b")
	for line := range strings.Lines(screen.String()) {
		assert.LessOrEqual(t, ansi.StringWidth(line), 80, line)
	}
}

func TestBacktestSaysWhatItCannotJudge(t *testing.T) {
	for _, tc := range []struct {
		incidents, fixed int
		says             string
		lines            int
	}{
		{0, 0, "nothing to judge", 0},
		{3, 3, "Too little to judge", 0},
		{30, 0, "No incident has a recorded fix", 1},
		{30, 9, "Too little to judge", 1},
		{300, 300, "299 >99%", 3},
	} {
		t.Run(fmt.Sprintf("%d fixed of %d", tc.fixed, tc.incidents), func(t *testing.T) {
			history := make([]incident.Incident, tc.incidents)
			for i := range history {
				history[i] = incident.Incident{Title: "Mail queue stuck", OpenedAt: time.Date(2026, time.May, i, 0, 0, 0, 0, time.UTC)}
				if i < tc.fixed {
					history[i].Actions = []incident.Verdict{{Action: "Flush the deferred queue", Worked: true}}
				}
			}
			result, err := replay.Of(history).Backtest(t.Context(), nil)
			require.NoError(t, err)
			b := oncall.Backtest{Bank: "<team>", Backtest: result}
			assertFitsEveryWidth(t, func(p *view.Printer) { p.Backtest(b) })

			var screen strings.Builder
			view.New(&screen, view.Options{Width: 80}).Backtest(b)
			assert.Contains(t, screen.String(), tc.says)
			assert.Equal(t, tc.lines > 0, strings.Contains(screen.String(), "Learning curve"))

			var picture struct {
				Lines []struct{} `xml:"polyline"`
			}
			require.NoError(t, xml.Unmarshal(view.CurveSVG(b), &picture))
			assert.Len(t, picture.Lines, tc.lines)
		})
	}
}
