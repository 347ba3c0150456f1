package model

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func reflection(reason, incident, same string) string {
	return fmt.Sprintf(`{"reason":%q,"incident":%q,"same_trouble":%q,"first_action_risky":true,"escalate":false,"model":"other","match_count":9}`,
		reason, incident, same)
}

func TestOnlyACloseCallIsReflectedOn(t *testing.T) {
	client, e := onLoopback(t, Options{}, says(reflection("Both have slow queries", "past-3", "yes")))
	advice := poolAdvice()
	got, err := client.Reflect(t.Context(), advice)
	require.NoError(t, err)
	assert.Nil(t, got)
	assert.Empty(t, e.seen())

	advice.Borderline = true
	got, err = client.Reflect(t.Context(), advice)
	require.NoError(t, err)
	assert.Equal(t, &Reflection{Model: "main", SameTrouble: Same, Incident: "INC-0007", FirstActionRisky: true, Reason: "Both have slow queries."}, got)
}

func TestAReflectionOutsideTheFactsIsDiscarded(t *testing.T) {
	advice := poolAdvice()
	advice.Borderline = true
	for _, reply := range []string{
		reflection("Both are slow.", "INC-9999", "yes"),
		reflection("Both are slow.", "none", "yes"),
		reflection("Both are slow.", "past-1", "definitely"),
		reflection("It is like INC-9999.", "past-1", "no"),
		reflection("Restart the connection pool.", "past-1", "no"),
	} {
		client, _ := onLoopback(t, Options{}, says(reply))
		got, err := client.Reflect(t.Context(), advice)
		require.ErrorIs(t, err, ErrDiscarded, reply)
		assert.Nil(t, got)
	}
}
