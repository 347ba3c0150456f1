package oncall_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory"
)

// simulatedAlert returns one of 400 kinds of alert, a few of them much commoner than the rest.
func simulatedAlert(random *rand.Rand) incident.Alert {
	parts := []string{"Broker", "Cache", "Proxy", "Index", "Relay", "Ledger", "Vault", "Router", "Store", "Worker",
		"Lag", "Saturated", "Restarting", "Unreachable", "Throttled", "Stale", "Leaking", "Rejecting", "Corrupt", "Flapping"}
	kind := int(random.ExpFloat64()*40) % 400
	system, part, fault := parts[kind%10], parts[kind/10%4], parts[10+kind/40]
	name := system + part + fault
	return incident.Alert{
		Title: name, Service: fmt.Sprint("service-", string(rune('a'+random.IntN(20)))), Status: incident.Firing,
		Description: fmt.Sprintf("The %s of %s on 10.0.%d.7 is %s.", part, system, random.IntN(255), fault),
		Labels:      map[string]string{incident.NameLabel: name},
	}
}

func simulatedHistory(b *testing.B, size int) oncall.Import {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "history.jsonl"))
	require.NoError(b, err)
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	for n := range size {
		alert := simulatedAlert(random)
		require.NoError(b, json.NewEncoder(out).Encode(incident.Incident{
			ID: fmt.Sprint("S-", n), OpenedAt: time.Unix(1.6e9+int64(n)*1500, 0).UTC(),
			Title: alert.Title, Service: alert.Service, Description: alert.Description, Labels: alert.Labels,
			Actions: []incident.Verdict{{Action: "Restart service"}, {Action: "Roll back the last deploy", Worked: true}},
		}))
	}
	require.NoError(b, out.Flush())
	require.NoError(b, file.Close())
	return oncall.Import{Sources: []oncall.Source{{Path: file.Name()}}}
}

func deskWith(b *testing.B, history oncall.Import) *oncall.Desk {
	b.Helper()
	desk, err := oncall.Open(b.Context(), config.Config{Home: b.TempDir(), Bank: config.DefaultBank, Author: "oncall"}, time.Now)
	require.NoError(b, err)
	_, err = desk.Import(b.Context(), history)
	require.NoError(b, err)
	return desk
}

func BenchmarkImport10000(b *testing.B) {
	history := simulatedHistory(b, 10_000)
	for b.Loop() {
		deskWith(b, history)
	}
}

// BenchmarkCommands shows that no everyday command grows with the bank.
func BenchmarkCommands(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		desk, random := deskWith(b, simulatedHistory(b, size)), rand.New(rand.NewPCG(2, 2))
		run := func(name string, command func() error) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, command())
				}
			})
		}
		run("investigate", func() error {
			_, err := desk.Investigate(b.Context(), oncall.Inquiry{Alerts: []incident.Alert{simulatedAlert(random)}, DryRun: true})
			return err
		})
		run("verdict", func() error {
			_, err := desk.Verdict(b.Context(), oncall.Report{Incident: fmt.Sprint("S-", random.IntN(size)), Outcome: incident.Worked, Action: "Clear cache"})
			return err
		})
		run("show", func() error {
			_, err := desk.Show(b.Context(), fmt.Sprint("S-", random.IntN(size)))
			return err
		})
		run("list", func() error {
			_, _, err := desk.List(b.Context(), memory.Filter{}, 50)
			return err
		})
	}
}
