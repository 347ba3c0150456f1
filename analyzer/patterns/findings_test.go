package patterns_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
)

func merges(a, b string) []incident.Finding {
	return read(slices.Concat(tries(a, "+++", monday), tries(b, "+", monday.Add(week)))).Merges()
}

func TestLookAlikeActionsAreProposedForMerging(t *testing.T) {
	for _, pair := range [][2]string{
		{"Flush the outbound queue", "Flush the outbuond queue"},
		{"Restart gateway workers", "Restart gatway workers"},
		{"Restart workers", "Restart worker pods"},
		{"Flush queue", "Flush the mail-relay queue"},
		{"Disable healthcheck", "Disable health check"},
	} {
		found := merges(pair[0], pair[1])
		if assert.Len(t, found, 1, pair) {
			assert.Equal(t, pair[0], found[0].Into)
			assert.Equal(t, pair[1], found[0].Action)
			assert.Len(t, found[0].Evidence, 4)
			assert.Equal(t, found[0].Key, merges(pair[1], pair[0])[0].Key, "whichever is commoner")
		}
	}
}

func TestOppositesAndOtherTargetsAreNeverProposed(t *testing.T) {
	for _, pair := range [][2]string{
		{"Scale up workers", "Scale down workers"},
		{"Enable rate limit", "Disable rate limit"},
		{"Mount the volume", "Unmount the volume"},
		{"Lock the account", "Block the account"},
		{"Restart the database", "Restart the database replica"},
		{"Restart the database", "Do not restart the database"},
		{"Restart mysql", "Restart mssql"},
		{"Restart the reader", "Restart the leader"},
		{"Drain zone a", "Drain zone b"},
		{"Fail over from east to west", "Fail over from west to east"},
		{"Restart pods", "Restart service"},
		{"Delete the queue", "Delete the queue and restart"},
	} {
		assert.Empty(t, merges(pair[0], pair[1]), pair)
	}
}

func TestPeopleAndOutcomesOverruleLikeness(t *testing.T) {
	history := slices.Concat(tries("Restart workers", "++++", monday), tries("Restart worker pods", "+", monday.Add(week)))
	for _, rule := range []incident.ActionRule{{Action: "Restart worker pods"}, {Action: "Restart worker pods", Into: "Restart workers"}} {
		assert.Empty(t, patterns.New(history, patterns.Options{Actions: []incident.ActionRule{rule}}).Merges(), rule)
	}
	assert.Empty(t, read(slices.Concat(history[:4], tries("Restart worker pods", "---", monday.Add(week)))).Merges(), "one works and one fails")

	history[4].Actions = append(history[4].Actions, history[0].Actions...)
	assert.Empty(t, read(history).Merges(), "someone tried both")
}

func TestOnlyALiveUnpinnedFactAtTheFloorIsProposedForArchiving(t *testing.T) {
	passedOver := incident.KeyOf("passed over")
	sunk := incident.Fact{
		ID: "FACT-1", Key: incident.KeyOf("fact"), Status: incident.Live, Confidence: incident.MinConfidence,
		Steps: []incident.ConfidenceStep{{Incident: incident.KeyOf("used"), Used: true}, {Incident: passedOver}},
	}
	pinned, done, afloat := sunk, sunk, sunk
	pinned.Pinned, done.Status, afloat.Confidence = true, incident.Done, 0.11

	found := patterns.Archives([]incident.Fact{pinned, done, afloat, sunk})
	require.Len(t, found, 1)
	assert.Equal(t, sunk.Key, found[0].Fact)
	assert.Equal(t, []incident.Key{passedOver}, found[0].Evidence)
}
