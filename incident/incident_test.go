package incident_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

var start = time.Date(2026, 3, 1, 3, 0, 0, 0, time.UTC)

func ExampleActionKey() {
	restart := incident.ActionKey("Restart connection pool")
	fmt.Println(restart == incident.ActionKey("bounced the connection pool"))
	fmt.Println(restart == incident.ActionKey("Restart service"))
	// Output:
	// true
	// false
}

func TestSubjectAndEnvironment(t *testing.T) {
	for _, tc := range []struct {
		service              string
		labels               map[string]string
		subject, environment string
	}{
		{"Payments API", map[string]string{"env": "Production"}, "payments-api", "prod"},
		{"", map[string]string{"pod": "ledger-worker-5c7b9d4f68-qw7rt", "namespace": "shop-staging"}, "ledger-worker", "staging"},
		{"", map[string]string{"pod": "redis-cache-0", "environment": "lab"}, "redis-cache", "lab"},
		{"", map[string]string{"deployment": "search", "namespace": "products"}, "search", ""},
		{"", nil, "", ""},
	} {
		alert := incident.Alert{Service: tc.service, Labels: tc.labels}
		assert.Equal(t, tc.subject, alert.Subject())
		assert.Equal(t, tc.environment, alert.Environment())
	}
}

// Keys are stored, so their derivation may never change.
func TestKeysAreFixed(t *testing.T) {
	assert.Equal(t, "e3fa9ea101ea5a3896d2dcbc6d5dea3e", incident.Incident{ID: "INC-1", Source: "jira", Title: "any"}.ImportKey().String())
	assert.Equal(t, "b351aa4e6e83d97345413b1b898d9d47", incident.Incident{Title: "Disk full", Service: "db", OpenedAt: start}.ImportKey().String())
	episode := incident.Episode{Identity: "fingerprint:1", Start: start.Add(time.Millisecond).In(time.FixedZone("", 3600))}
	assert.Equal(t, "f519c8fa312695c83bc33e19f0613df9", episode.Key().String())
	assert.True(t, incident.Episode{Identity: "fingerprint:1"}.Key().IsZero())
}

func TestKeyAsText(t *testing.T) {
	key := incident.NewKey()
	text, err := json.Marshal(key)
	require.NoError(t, err)
	var back incident.Key
	require.NoError(t, json.Unmarshal(text, &back))
	assert.Equal(t, key, back)
	assert.ErrorContains(t, back.UnmarshalText([]byte("abcd")), "32 hexadecimal digits")
}

func TestAnActionCountsOnceAndKeepsItsHarm(t *testing.T) {
	in := incident.Incident{Actions: []incident.Verdict{
		incident.NewVerdict("Restart service", incident.Worse),
		incident.NewVerdict("Clear cache", incident.Failed),
		incident.NewVerdict("restarted the service", incident.Worked),
	}}
	assert.Equal(t, []incident.Verdict{{Action: "restarted the service", Worked: true, Worse: true}, {Action: "Clear cache"}}, in.Outcomes())
}

func TestRulesOverruleActionIdentity(t *testing.T) {
	merge := incident.ActionRule{Action: "Kick the pods", Into: "Restart service"}
	merged := incident.NewActions([]incident.ActionRule{merge, {Action: "Restart service", Into: "Kick the pods"}})
	assert.True(t, merged.Same("kicked pods", "bounced the service"))

	assert.False(t, incident.NewActions([]incident.ActionRule{merge, {Action: "Kick the pods"}}).Same("Kick the pods", "Restart service"))

	split := incident.NewActions([]incident.ActionRule{{Action: "Reboot the database"}})
	assert.False(t, split.Same("reboot the database", "Restart the database"))
	assert.True(t, split.Same("restarted database", "Restart the database"))
}

func TestProfilesAreSums(t *testing.T) {
	named := func(name, description string) incident.Profile {
		return incident.Incident{Title: name, Description: description, Labels: map[string]string{incident.NameLabel: name}}.Profile()
	}
	a, b := named("DiskFull", "volume data is full"), named("disk_full", "no space left on device")
	require.Equal(t, a.Signature, b.Signature)
	assert.Equal(t, a.Plus(b).Terms, b.Plus(a).Terms)
	assert.Equal(t, a, a.Plus(b).Minus(b))
	assert.Empty(t, a.Minus(a).Terms)
}

func TestSignatureIgnoresWhatVaries(t *testing.T) {
	signature := func(title string) incident.Signature { return incident.Alert{Title: title}.Profile().Signature }
	assert.Equal(t, signature("Disk 91% full on db01"), signature("disk full on db07 (97%)"))
	assert.NotEqual(t, signature("HTTP 502 from gateway"), signature("HTTP 504 from gateway"))
	assert.NotEqual(t, signature("12345"), signature("67890"))
}

func TestAsOfHidesWhatCameLater(t *testing.T) {
	in := incident.Incident{
		OpenedAt: start, ResolvedAt: start.Add(time.Hour), Status: incident.Resolved, RootCause: "a leak",
		Actions: []incident.Verdict{{Action: "Restart", At: start.Add(time.Minute)}, {Action: "Patch", Worked: true}},
	}
	midway := in.AsOf(start.Add(30 * time.Minute))
	assert.Equal(t, incident.Incident{OpenedAt: start, Status: incident.Open, Actions: in.Actions[:1]}, midway)
	revisions := in.Revisions()
	require.Len(t, revisions, 3)
	assert.Empty(t, revisions[0].Incident.Actions)
	assert.Equal(t, in, revisions[2].Incident)
}

func TestConfidenceIsBounded(t *testing.T) {
	assert.InDelta(t, 1.1, incident.Fact{Confidence: 1}.Adjusted(true), 1e-9)
	assert.InDelta(t, 0.95, incident.Fact{Confidence: 1}.Adjusted(false), 1e-9)
	assert.InDelta(t, incident.MaxConfidence, incident.Fact{Confidence: 1.95}.Adjusted(true), 1e-9)
	assert.InDelta(t, incident.MinConfidence, incident.Fact{Confidence: 0.1}.Adjusted(false), 1e-9)
	assert.InDelta(t, 1, incident.Fact{Confidence: 1, Pinned: true}.Adjusted(false), 1e-9)
}
