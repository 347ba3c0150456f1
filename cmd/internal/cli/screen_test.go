package cli

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

// TestScreensFitAndCarryNoEscapes fills every field with long, wide and unruly text.
func TestScreensFitAndCarryNoEscapes(t *testing.T) {
	const unruly = "\x1b[2J\x1b]0;title\a\u202e\r"
	long := strings.Repeat("数据库连接池已耗尽", 6) + unruly + strings.Repeat(" соединения исчерпаны", 6)
	past := incident.Incident{
		Title: "Pool exhausted " + long, Description: long, Service: "決済サービス" + strings.Repeat("-payments", 5), RootCause: long,
		Labels: map[string]string{"team": long}, Notes: []incident.Note{{By: "夜間", Text: long}},
		Actions:  []incident.Verdict{{Action: "Restart " + long, Note: long}, {Action: "回滚配置", Worked: true, Note: long}, {Action: "Drain " + long, Worked: true}},
		Proposed: []incident.Proposal{{Action: "Resize " + long, Worked: true, Quote: long}},
	}
	u := newUser(t)
	for _, past.ID = range []string{"INC-1", "2026-03-01-pool-exhausted-after-the-migration"} {
		record, err := json.Marshal(past)
		require.NoError(t, err)
		u.pipe(string(record), "import", "-")
	}
	for _, columns := range []int{60, 80, 160} {
		u.env["COLUMNS"] = strconv.Itoa(columns)
		for _, args := range [][]string{
			{"investigate", past.Title, "--explain"}, {"verdict", "--failed", long}, {"note", long}, {"undo"}, {"show"}, {"undo"}, {"undo"},
			{"show", past.ID}, {"list"}, {"action", "list"}, {"review"}, {"bank", "list"},
		} {
			for line := range strings.Lines(u.pipe("", args...)) {
				assert.False(t, strings.ContainsAny(line, "\x1b\a\r\u202e"), "%s: %q", args[0], line)
				assert.LessOrEqual(t, ansi.StringWidth(line), columns, "%s: %s", args[0], line)
			}
		}
	}
}
