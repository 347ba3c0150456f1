package model

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestOnlyProposalsThatTheDocumentBearsOutAreKept(t *testing.T) {
	const document = "# Queue backlog\n\nWe **restarted** the `broker`,\nwhich made it worse.\nAdding consumers drained the queue."
	client, _ := onLoopback(t, Options{}, says(`{"actions":[
		{"quote":"We restarted the broker, which made it worse.","action":"Restart the broker","outcome":"worse"},
		{"quote":"Adding consumers drained the queue.","action":"Add \u001b[1mconsumers","outcome":"worked"},
		{"quote":"Adding consumers drained","action":"Added consumers","outcome":"worked"},
		{"quote":"Purging the queue fixed it.","action":"Purge the queue","outcome":"worked"},
		{"quote":"Adding consumers drained the queue.","action":"Fail over the database","outcome":"worked"},
		{"quote":"the queue","action":"Purge the queue","outcome":"worked"},
		{"quote":"","action":"Purge the queue","outcome":"worked"},
		{"quote":"Adding consumers drained the queue.","action":"Drain the queue","outcome":"perhaps"}]}`))
	proposals, err := client.Extract(t.Context(), document)
	require.NoError(t, err)
	assert.Equal(t, []incident.Proposal{
		{Action: "Restart the broker", Worse: true, Quote: "We restarted the broker, which made it worse.", By: "main"},
		{Action: "Add consumers", Worked: true, Quote: "Adding consumers drained the queue.", By: "main"},
	}, proposals)
}

func TestALongDocumentIsReadToItsEnd(t *testing.T) {
	client, e := onLoopback(t, Options{}, says(`{"actions":[{"quote":"Adding consumers drained the queue.","action":"Add consumers","outcome":"worked"}]}`))
	proposals, err := client.Extract(t.Context(), strings.Repeat("The queue grew.\n\n", 800)+"Adding consumers drained the queue.")
	require.NoError(t, err)
	assert.Len(t, proposals, 1)
	assert.Len(t, e.seen(), 3)
}

func TestPassagesLoseNothing(t *testing.T) {
	for _, unit := range []string{"A paragraph.\n\n", "A line\n", "A sentence. ", "word ", "x", "接続"} {
		document := "." + strings.Repeat(unit, 7000)
		passages := passagesOf(document)
		for _, passage := range passages {
			assert.LessOrEqual(t, len(passage), maxPassage)
			assert.True(t, utf8.ValidString(passage))
		}
		assert.Equal(t, strings.Join(strings.Fields(document), ""), strings.Join(strings.Fields(strings.Join(passages, "")), ""), unit)
	}
	assert.Empty(t, passagesOf(" \n"))
}
