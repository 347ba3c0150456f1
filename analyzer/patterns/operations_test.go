package patterns_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/seed"
)

func TestFixesThatLetPeopleDown(t *testing.T) {
	for outcomes, want := range map[string]string{
		"++++++++---":           "stale",
		"++++---":               "stale",
		"++-++++-++++-----+---": "stale",
		"---":                   "failing",
		"-+---":                 "failing",
		"++++++++--":            "",
		"++++++++---+++":        "",
		"+-++-+-++---":          "",
		"--":                    "",
	} {
		ops := read(tries("Flush queue", outcomes, monday)).Operations(monday)
		got := strings.Repeat("stale", len(ops.Stale)) + strings.Repeat("failing", len(ops.Failing))
		assert.Equal(t, want, got, outcomes)
	}
}

func TestAStaleFixStandsOutInABusyHistory(t *testing.T) {
	history := slices.Concat(newTeam(1).steady(52, 10, false).history, tries("Flush queue", "++++++++----", monday))
	stale := read(history).Operations(monday).Stale

	require.Len(t, stale, 1)
	assert.Equal(t, patterns.Fix{
		Action: "Flush queue", Kind: "Queue is stuck", Failed: 4, Tried: 4, Since: monday.Add(8 * day),
		WorkedBefore: 8, TriedBefore: 8, Evidence: stale[0].Evidence,
	}, stale[0])
	assert.Equal(t, []string{"Flush queue-12", "Flush queue-11", "Flush queue-10", "Flush queue-9"}, stale[0].IDs)
}

func TestWhatCameBackLatelyLeads(t *testing.T) {
	history := seed.History()
	ops := read(history).Operations(history[31].OpenedAt)

	assert.Equal(t, 1, ops.Lately.Count)
	require.Len(t, ops.Recurring, 5)
	lag, pool := ops.Recurring[0], ops.Recurring[1]
	assert.Equal(t, []any{"ReplicationLagHigh", 4, 1}, []any{lag.Kind, lag.Count, lag.Lately})
	assert.Equal(t, []any{"DBPoolExhausted", 35 + 29 + 104 + 21, 32}, []any{pool.Kind, pool.TotalMinutes, pool.MedianMinutes})
}

func TestKindsJoinWordings(t *testing.T) {
	history := []incident.Incident{{ID: "1", Title: "Disk full"}, {ID: "2", Title: "No space left"}}
	assert.Empty(t, read(history).Operations(monday).Recurring)

	kinds := [][]incident.Signature{{history[0].Profile().Signature, history[1].Profile().Signature}}
	assert.Len(t, patterns.New(history, patterns.Options{Kinds: kinds}).Operations(monday).Recurring, 1)
}

func TestDuplicatesLendTheirVerdictsAndLookUpsOnlyWantOne(t *testing.T) {
	a, b := incident.KeyOf("a"), incident.KeyOf("b")
	h := read([]incident.Incident{
		{ID: "A", Key: a, Title: "Disk full", Links: []incident.Link{{To: b, Relation: incident.Duplicate}}},
		{ID: "B", Key: b, Title: "Disk full", Links: []incident.Link{{To: a, Relation: incident.Duplicate}}, Actions: []incident.Verdict{{Action: "Prune", Worked: true}}},
		{ID: "C", Title: "Disk full", Unattended: true},
	})
	ops := h.Operations(monday)

	assert.Equal(t, 1, h.Span().Incidents)
	assert.Empty(t, ops.Recurring)
	require.Len(t, ops.WantVerdict.Newest, 1)
	assert.Equal(t, "C", ops.WantVerdict.Newest[0].ID)
}

func TestTitlesSayWhereWhenNoServiceIsNamed(t *testing.T) {
	ops := read([]incident.Incident{
		{Title: "Partial outage of the ledger"}, {Title: "Ledger outage: the ledger is slow"}, {Title: "The ledger lost a disk"}, {Title: "Mail outage"},
	}).Operations(monday)
	assert.Equal(t, []patterns.Hotspot{{Name: "ledger", Count: 3}}, ops.TitleWords)

	ops = read(seed.History()).Operations(monday)
	assert.Empty(t, ops.TitleWords)
	assert.Equal(t, patterns.Hotspot{Name: "auth-service", Count: 5}, ops.Services[0])
}
