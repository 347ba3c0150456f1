package history

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestATeamsOwnSheet(t *testing.T) {
	for _, test := range []struct{ name, sheet, want string }{
		{
			"what worked and what did not",
			"Date,Incident,System,Why,What worked?,What didn’t,Command\n" +
				"2026-02-14,Disk full,db,Old logs,Prune logs,\"- Restart db\n- Add disk; n/a\",rm old.log",
			`"opened_at":"2026-02-14T00:00:00Z","service":"db","root_cause":"Old logs","actions":[{"action":"Restart db","worked":false},
				{"action":"Add disk","worked":false},{"action":"Prune logs","worked":true,"command":"rm old.log"}]`,
		},
		{
			"nothing is no action",
			"Title,What worked,What failed\nDisk full,\"Nothing, it went away\",none",
			`"notes":[{"text":"What worked: Nothing, it went away"}]`,
		},
		{"it healed", "Title,Worked,Failed\nDisk full,self-healed,-", `"resolution":"self-healed"`},
		{
			"one row for each action",
			"ID,Title,Action,Worked?\n7,Disk full,Restart,no\n7,Disk full,Prune,YES",
			`"id":"7","actions":[{"action":"Restart","worked":false},{"action":"Prune","worked":true}]`,
		},
		{"a fix with an outcome", "Title,Fix,Did it work?\nDisk full,Restart,0", `"actions":[{"action":"Restart","worked":false}]`},
		{"a fix without one is prose", "Title,Fix\nDisk full,Pruned logs", `"notes":[{"text":"Resolution: Pruned logs"}]`},
		{
			"clocks beside a date",
			"Title,Date,Start (CET),End (CET)\nDisk full,14.02.2026,23:30,12:15 AM",
			`"opened_at":"2026-02-14T22:30:00Z","resolved_at":"2026-02-14T23:15:00Z"`,
		},
		{"a form's own stamp", "Timestamp,Title,Date\n2026-03-01 09:00,Disk full,2026-02-14", `"opened_at":"2026-02-14T00:00:00Z"`},
		{"who noticed is no identity", "Title,Source,Resolved\nDisk full,Customer,yes", `"labels":{"source":"Customer"}`},
		{"stray quotes", "Title,Details,Notes\nDisk full,\"no space\" in the log,a 5\" disk", `"description":"\"no space\" in the log","notes":[{"text":"a 5\" disk"}]`},
		{"a tracker's words in a sheet", "Issue ID,Summary,Service\n7,Disk full,db", `"id":"7","service":"db"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := readText(t, test.sheet, Options{})
			assert.JSONEq(t, `{"title":"Disk full","status":"resolved",`+test.want+`}`, asJSON(t, got.only(t)))
			assert.Equal(t, formatSheet, got.records[0].Format)
		})
	}
}

func TestASheetsActionNeedsAnOutcome(t *testing.T) {
	got := readText(t, "Title,Action,Worked\nDisk full,Restart,\nDisk full,Restart,sort of\n", Options{})
	require.Len(t, got.records, 2)
	require.ErrorContains(t, got.records[0].Bad, "has no outcome")
	require.ErrorContains(t, got.records[1].Bad, `has the outcome "sort of"`)
}

func TestAPointerIsNoAction(t *testing.T) {
	for _, cell := range []string{
		"see ticket", "See the postmortem.", "(see above)", "cf. OPS-12", "refer to the wiki", "as above", "same as OPS-12", "ditto",
		"details in Slack thread", "check the ticket", "in #ops-db", "OPS-12", "ticket #12", "https://example.com/12",
	} {
		for _, sheet := range []string{"Title,What didn't\nDisk full,%s", "Title,What worked\nDisk full,%s", "Title,Action,Worked\nDisk full,%s,no"} {
			got := readText(t, fmt.Sprintf(sheet, cell), Options{}).only(t)
			assert.Empty(t, got.Actions, cell)
			require.Len(t, got.Notes, 1, cell)
			assert.Contains(t, got.Notes[0].Text, cell)
		}
	}
	for _, action := range []string{"Seed the cache", "Check the disk", "Restart db (see ticket)", "Revert OPS-12", "cf restart mailer", "Issue a new certificate"} {
		got := readText(t, "Title,What didn't\nDisk full,see notes; "+action, Options{}).only(t)
		assert.Equal(t, []incident.Verdict{{Action: action}}, got.Actions)
	}
}
