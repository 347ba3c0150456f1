package mcp_test

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
)

// DEJAVU_TEST_INCIDENTS replaces the largest size.
func TestResultsStayWithinBudgetAsHistoryGrows(t *testing.T) {
	t.Parallel()
	sizes := []int{20, 500, 5000}
	if largest, err := strconv.Atoi(os.Getenv("DEJAVU_TEST_INCIDENTS")); err == nil {
		sizes[2] = largest
	}
	for _, size := range sizes {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			c := connect(t, deskAt(t, t.TempDir(), history(size)), oncall.Reviewed)
			served, calls := 0, 0
			cost := func(tool string, arguments args) int {
				result, text := c.send(tool, arguments)
				require.False(t, result.IsError, text)
				tokens := brief.Tokens(text) + brief.JSONTokens(result.StructuredContent)
				served, calls = served+tokens, calls+1
				return tokens
			}
			for tool, arguments := range map[string]args{
				"investigate": {"alert": page}, "recall": {"query": "queue backlog"}, "list_open": {},
				"memory_history": {"id": "OPS-4"}, "memory_stats": {}, "check": {"files": []string{"queue/consumer.go"}},
			} {
				assert.LessOrEqual(t, cost(tool, arguments), brief.DefaultTokens, tool)
				for _, budget := range []int{330, 1000} {
					arguments["budget_tokens"] = budget
					assert.LessOrEqual(t, cost(tool, arguments), budget, tool)
				}
			}
			assert.Less(t, cost("investigate", args{"alert": page, "budget_tokens": 1_000_000}), 2000, "even with no limit")

			stats := call[brief.Stats](c, "memory_stats", nil)
			assert.Equal(t, size+1, stats.Incidents)
			assert.Equal(t, calls, stats.Calls)
			assert.Equal(t, served, stats.ServedTokens)
			assert.InEpsilon(t, brief.JSONTokens(history(size)), stats.HistoryTokens, 0.1)

			advice := call[brief.Advice](c, "investigate", args{"alert": page, "budget_tokens": 1})
			assert.True(t, advice.OverBudget)
			assert.Equal(t, size, advice.MatchCount)
			assert.Equal(t, usualFix, advice.DoFirst[0].Action)
			assert.Equal(t, useless, advice.Avoid[0].Action)
			assert.Contains(t, advice.LeftOut, "10 matches")
		})
	}
}
