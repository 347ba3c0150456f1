package model

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
)

func TestABriefingKeepsTheOrderAndCountsOfTheAdvice(t *testing.T) {
	client, _ := onLoopback(t, Options{}, says(`{"situation":"The pool is \u001b[31mexhausted,\nas in past-2","closest":"past-1","steps":["do-2"]}`))
	briefing, err := client.Narrate(t.Context(), poolAdvice())
	require.NoError(t, err)
	assert.Equal(t, Briefing{Model: "main", Text: `The pool is exhausted, as in INC-0014.` +
		` It is most like INC-0020, where the cause was "A change to db/pool.py lowered the limit".` +
		` Start with "Roll back pool config" (worked 3/4). Then "Patch connection leak" (worked 1/2, has made things worse).` +
		` Avoid "Restart connection pool" (failed 4/4).`}, briefing)
}

func TestABriefingWithoutATrackRecordKeepsItsCaveats(t *testing.T) {
	client, _ := onLoopback(t, Options{}, says(`{"situation":"The disk is full.","closest":"none","steps":[]}`))
	briefing, err := client.Narrate(t.Context(), analyzer.Advice{
		Alert: incident.Alert{Title: "Disk full"}, DoFirst: []analyzer.Suggestion{{Action: "Free space", Generic: true}},
		Known: true, Borderline: true,
		Leads: []analyzer.Lead{{Action: "Reboot", Incident: "INC-1"}, {Action: "Rotate logs", Worked: true, Incident: "INC-2"}},
	})
	require.NoError(t, err)
	assert.Equal(t, `The disk is full. The match is a close call. Start with "Rotate logs" (unconfirmed, said to have worked in INC-2).`+
		` Then "Free space" (generic, no track record).`, briefing.Text)
}

func TestChoicesOutsideTheFactsAreDiscarded(t *testing.T) {
	for _, choice := range []string{
		`"closest":"INC-9999","steps":[]`,
		`"closest":"past-3","steps":[]`, // only related, so never shown
		`"closest":"none","steps":["do-3"]`,
		`"closest":"none","steps":["avoid-1"]`,
		`"closest":"none","steps":["Flush the cache"]`,
	} {
		client, _ := onLoopback(t, Options{}, says(`{"situation":"The pool is exhausted.",`+choice+`}`))
		_, err := client.Narrate(t.Context(), poolAdvice())
		assert.ErrorIs(t, err, ErrDiscarded, choice)
	}
}

func TestProseMayOnlyDescribe(t *testing.T) {
	client := &Client{}
	facts := client.factsOf(poolAdvice(), nil)
	for _, text := range []string{
		"Checkout is returning 500s because the connection pool on payments-api is exhausted.",
		"All 50 connections are busy, which is how INC-0020 began; a change to db/pool.py probably lowered the limit.",
		"The worker restarted 5 times, so requests are failing.",
		"Payments-api's database is running out of connections, causing HTTP errors.",
	} {
		_, err := client.checkProse(text, facts)
		require.NoError(t, err, text)
	}
	for reason, texts := range map[string][]string{
		"not in the facts": {
			"This is like INC-9999.", "This is like INC-002.", "This is like inc-abcdefgh.", "This is like PXQZABC.", "This is like INC-0007.",
			"It is a change to db/other.py.", "Details are at https://example.com/x.", "Errors are at 12ms.", "It is like past-12.",
		},
		"a count or a figure": {
			"It was seen 7 times.", "It was seen 5 times.", "There were 50 incidents.", "It happened twice.", "There were three outages.",
			"The record is 9/9.", "It always ends like this.", "Errors are at 12%.",
		},
		"advice of its own": {
			"Restart it.", "Nuke the cache.", "The pool is full, so nuke the cache.", "The pool is full - nuke the cache.",
			"The pool is full, nuke the cache.", "You could add replicas.", "A flush ends it.", "Scaling out is quick.",
			"More replicas fixed it.", "The cache should go.", "Leerlaufen lassen.",
		},
		"to be avoided": {"A restart of the connection pool is quick.", "The connection pool is full. It ends when restarted."},
		"says nothing":  {"", " ... "},
		"too long":      {strings.Repeat("The pool is full. ", 40)},
	} {
		for _, text := range texts {
			_, err := client.checkProse(text, facts)
			require.ErrorIs(t, err, ErrDiscarded, text)
			assert.ErrorContains(t, err, reason, text)
		}
	}
}

func TestProseMayRepeatAnAlertThatSoundsLikeAnAction(t *testing.T) {
	client := &Client{}
	facts := client.factsOf(analyzer.Advice{
		Alert: incident.Alert{Title: "Pod is restarting"}, Avoid: []analyzer.Suggestion{{Action: "Restart pod", Tried: 2}},
	}, nil)
	_, err := client.checkProse("The pod keeps restarting.", facts)
	require.NoError(t, err)
	_, err = client.checkProse("Restart the pod.", facts)
	require.ErrorIs(t, err, ErrDiscarded)
}
