package seed

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
	"dejavu/incident/redact"
)

// precedents returns the incidents that fired the same rule as a scenario.
func precedents(t *testing.T, name string) []incident.Incident {
	t.Helper()
	scenario, err := Find(name)
	require.NoError(t, err)
	return slices.DeleteFunc(History(), func(in incident.Incident) bool { return in.Alert().Name() != scenario.Alert.Name() })
}

// stories returns, by id, how each incident went.
func stories(incidents []incident.Incident) map[string][]string {
	told := map[string][]string{}
	for _, in := range incidents {
		for _, verdict := range in.Actions {
			told[in.ID] = append(told[in.ID], verdict.Action+": "+string(verdict.Outcome()))
		}
		if in.Resolution != "" {
			told[in.ID] = append(told[in.ID], string(in.Resolution))
		}
	}
	return told
}

func TestHistoryIsWholeAndInOrder(t *testing.T) {
	history := History()
	require.Len(t, history, 32)
	previous := time.Date(2026, time.August, 14, 0, 0, 0, 0, time.UTC)
	for i, in := range history {
		assert.Equal(t, fmt.Sprintf("INC-%04d", i+1), in.ID)
		assert.NotContains(t, []string{in.Title, in.Description, in.Service, in.Severity, in.RootCause, in.Labels["env"]}, "", in.ID)
		assert.False(t, in.WantsVerdict(), in.ID)
		timeline := []time.Time{previous}
		for _, change := range in.Changes {
			timeline = append(timeline, change.At)
		}
		timeline = append(timeline, in.OpenedAt)
		for _, verdict := range in.Actions {
			timeline = append(timeline, verdict.At)
		}
		assert.True(t, slices.IsSortedFunc(append(timeline, in.ResolvedAt), time.Time.Compare), in.ID)
		previous = in.ResolvedAt
	}
	for _, scenario := range Scenarios() {
		assert.WithinRange(t, scenario.Alert.StartedAt, previous, previous.AddDate(0, 0, 7), scenario.Name)
	}
}

func TestHistoryLosesNothingOnTheWayIn(t *testing.T) {
	encoded, err := json.Marshal(redact.Copy(nil, History()))
	require.NoError(t, err)
	assert.JSONEq(t, string(historyJSON), string(encoded))
}

func TestPlantedKinds(t *testing.T) {
	const (
		restart, rollback = "Restart connection pool: failed", "Roll back pool config: "
		limit, block      = "Per-IP rate limit: failed", "Block ASN at WAF: "
	)
	for name, want := range map[string]map[string][]string{
		"checkout_500s": {
			"INC-0004": {restart, rollback + "worked"},
			"INC-0009": {restart, rollback + "worked"},
			"INC-0014": {restart, rollback + "failed", "Patch connection leak: worked"},
			"INC-0020": {restart, rollback + "worked"},
		},
		"credential_stuffing": {
			"INC-0002": {limit, block + "worked"},
			"INC-0010": {limit, block + "worked"},
			"INC-0018": {limit, block + "failed", "Require CAPTCHA on login: worked"},
			"INC-0030": {block + "worked"},
		},
		"consumer_lag": {
			"INC-0007": {"Restart consumers: failed", "Scale up consumers: worked"},
			"INC-0016": {"Scale up consumers: worse", "Skip poison message: worked"},
			"INC-0023": {"Restarted the consumers: failed", "Scale up consumers: worked"},
			"INC-0031": {"Scaled up the consumers: worked"},
		},
		"replica_lag": {
			"INC-0003": {"self-healed"},
			"INC-0012": {"self-healed"},
			"INC-0021": {"Cancel long-running query: worked"},
			"INC-0032": {"self-healed"},
		},
		"disk_full": {
			"INC-0001": {"Delete old log files: failed", "Drop inactive replication slot: worked"},
			"INC-0017": {"Deleted the old log files: failed", "Drop inactive replication slot: worked"},
			"INC-0029": {"Expand volume: worked"},
		},
		"dns_failure": {},
	} {
		assert.Equal(t, want, stories(precedents(t, name)), name)
	}
}

func TestPoolFileChangedBeforeThreeOutagesAndTheScenario(t *testing.T) {
	var preceded []string
	for _, in := range History() {
		if slices.ContainsFunc(in.Changes, func(c incident.Change) bool { return slices.Contains(c.Files, "db/pool.py") }) {
			preceded = append(preceded, in.ID)
			assert.Equal(t, "payments-api", in.Service)
			assert.Equal(t, "helm rollback payments-api", in.Actions[1].Command)
		}
	}
	assert.Equal(t, []string{"INC-0004", "INC-0009", "INC-0020"}, preceded)
	assert.Equal(t, "saturated again within a minute", History()[19].Actions[0].Note)

	alert := Scenarios()[0].Alert
	require.Len(t, alert.Changes, 1)
	assert.Equal(t, "Tidy db config", alert.Changes[0].Summary)
	assert.Equal(t, []string{"db/pool.py"}, alert.Changes[0].Files)
	assert.Equal(t, 3*time.Hour, alert.StartedAt.Sub(alert.Changes[0].At))
}

func TestOnlyAttacksKeepToATimetable(t *testing.T) {
	var attacks, onTuesdayEvening int
	var outagesByDay [7]int
	var outagesBySixHours [4]int
	for _, in := range History() {
		day, hour := in.OpenedAt.Weekday(), in.OpenedAt.Hour()
		if in.Labels["type"] == "outage" {
			outagesByDay[day]++
			outagesBySixHours[hour/6]++
			continue
		}
		assert.Equal(t, "attack", in.Labels["type"], in.ID)
		attacks++
		if day == time.Tuesday && 18 <= hour && hour < 23 {
			onTuesdayEvening++
		}
	}
	assert.Equal(t, 10, attacks)
	assert.Equal(t, 8, onTuesdayEvening)
	assert.LessOrEqual(t, slices.Max(outagesByDay[:])-slices.Min(outagesByDay[:]), 1)
	assert.LessOrEqual(t, slices.Max(outagesBySixHours[:])-slices.Min(outagesBySixHours[:]), 1)
}

func TestFindListsTheNames(t *testing.T) {
	_, err := Find("checkout")
	require.EqualError(t, err, `unknown scenario "checkout": choose one of `+
		"checkout_500s, credential_stuffing, consumer_lag, replica_lag, disk_full, dns_failure")
}
