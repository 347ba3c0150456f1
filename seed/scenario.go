package seed

import (
	"fmt"
	"strings"
	"time"

	"dejavu/incident"
)

// DefaultScenario names the scenario that is shown when none is asked for.
const DefaultScenario = "checkout_500s"

// A Scenario is an alert that fires shortly after the demo history ends.
type Scenario struct {
	Name string
	// About says in one line what the scenario shows.
	About string
	Alert incident.Alert
}

// Find returns the scenario of that name. Its error lists the names that exist.
func Find(name string) (Scenario, error) {
	var names []string
	for _, scenario := range Scenarios() {
		if scenario.Name == name {
			return scenario, nil
		}
		names = append(names, scenario.Name)
	}
	return Scenario{}, fmt.Errorf("unknown scenario %q: choose one of %s", name, strings.Join(names, ", "))
}

// Scenarios returns every scenario, the default first. The caller owns the result.
func Scenarios() []Scenario {
	checkoutStart := december(17, 14, 10)
	return []Scenario{{
		Name:  DefaultScenario,
		About: "the obvious fix has failed every time, and a recent change looks familiar",
		Alert: incident.Alert{
			Title:       "Checkout 500s: DB connection pool exhausted (payments-api)",
			Description: "POST /checkout returns 500. sqlalchemy.exc.TimeoutError: QueuePool limit of size 5 overflow 0 reached, connection timed out, timeout 30.",
			Service:     "payments-api", Severity: "SEV1", Labels: labels("DBPoolExhausted"),
			Status: incident.Firing, StartedAt: checkoutStart,
			Changes: []incident.Change{{
				Summary: "Tidy db config", Files: []string{"db/pool.py"}, At: checkoutStart.Add(-3 * time.Hour), Ref: "7c41e9a",
			}},
		},
	}, {
		Name:  "credential_stuffing",
		About: "an attack that rate limits have never stopped",
		Alert: incident.Alert{
			Title:       "Credential stuffing: failed logins spiking (auth-service)",
			Description: "Failed logins at 30 times the baseline. POST /login returns 401 for distinct usernames, from rotating addresses in AS64516.",
			Service:     "auth-service", Severity: "SEV2", Labels: labels("CredentialStuffing"),
			Status: incident.Firing, StartedAt: december(22, 19, 50),
		},
	}, {
		Name:  "consumer_lag",
		About: "the usual fix once made things worse",
		Alert: incident.Alert{
			Title:       "Kafka consumer lag growing on orders topic (order-worker)",
			Description: "Consumer group order-worker is 140,000 messages behind on topic orders.",
			Service:     "order-worker", Severity: "SEV2", Labels: labels("KafkaConsumerLag"),
			Status: incident.Firing, StartedAt: december(18, 9, 20),
		},
	}, {
		Name:  "replica_lag",
		About: "it usually clears by itself",
		Alert: incident.Alert{
			Title:       "Replication lag high on reporting-db replica",
			Description: "The replica is 360 s behind the primary.",
			Service:     "reporting-db", Severity: "SEV3", Labels: labels("ReplicationLagHigh"),
			Status: incident.Firing, StartedAt: december(19, 3, 5),
		},
	}, {
		Name:  "disk_full",
		About: "two different fixes have worked, and the quick one never has",
		Alert: incident.Alert{
			Title:       "Disk almost full on orders-db: WAL volume at 92%",
			Description: "/var/lib/postgresql/wal is 92% full and growing.",
			Service:     "orders-db", Severity: "SEV2", Labels: labels("DiskAlmostFull"),
			Status: incident.Firing, StartedAt: december(20, 5, 40),
		},
	}, {
		Name:  "dns_failure",
		About: "never seen before, so the advice is generic and says so",
		Alert: incident.Alert{
			Title:       "DNS lookups failing with SERVFAIL (shipping-api)",
			Description: "dial tcp: lookup carriers.example.com on 192.0.2.53:53: server misbehaving",
			Service:     "shipping-api", Severity: "SEV2", Labels: labels("DNSLookupErrors"),
			Status: incident.Firing, StartedAt: december(21, 16, 30),
		},
	}}
}

func december(day, hour, minute int) time.Time {
	return time.Date(2026, time.December, day, hour, minute, 0, 0, time.UTC)
}

func labels(alertName string) map[string]string {
	return map[string]string{incident.NameLabel: alertName, "env": "prod"}
}
