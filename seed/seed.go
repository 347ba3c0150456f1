// Package seed holds the demo: the history of an invented online shop, and
// alerts to ask about it. None of it happened.
//
// The [History] has kinds of incident that recur, look-alikes that must not
// match them, and a pattern to find: eight of its ten attacks begin on a
// Tuesday evening. Each of the [Scenarios] brings out one sort of advice.
package seed

import (
	_ "embed"
	"encoding/json"

	"dejavu/incident"
)

//go:embed history.json
var historyJSON []byte

// History returns the 32 demo incidents, oldest first. The caller owns the result.
func History() []incident.Incident {
	var history []incident.Incident
	if err := json.Unmarshal(historyJSON, &history); err != nil {
		panic("seed: the embedded history is broken: " + err.Error())
	}
	return history
}
