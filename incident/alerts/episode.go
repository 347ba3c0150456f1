package alerts

import (
	"time"

	"dejavu/incident"
)

// identity joins a family and a sender's id, so that two senders' ids cannot collide.
func identity(family, id string) string {
	if id == "" {
		return ""
	}
	return family + ":" + id
}

func statusOf(resolved bool) incident.AlertStatus {
	if resolved {
		return incident.Recovered
	}
	return incident.Firing
}

// changedAt dates a notification that says only when the state changed: that
// is the start of a firing alert and the end of a resolved one.
func changedAt(alert incident.Alert, at time.Time) incident.Alert {
	if alert.Status == incident.Recovered {
		alert.EndedAt = at
	} else {
		alert.StartedAt = at
	}
	return alert
}
