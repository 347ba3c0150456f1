package replay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
	"dejavu/replay"
	"dejavu/seed"
)

// hour returns a time so many hours into a made-up history.
func hour(n int) time.Time { return time.Date(2026, time.March, 1, n, 0, 0, 0, time.UTC) }

func worked(action string) incident.Verdict { return incident.NewVerdict(action, incident.Worked) }
func failed(action string) incident.Verdict { return incident.NewVerdict(action, incident.Failed) }

// resolved returns an incident that opens at an hour and is resolved half an hour later.
func resolved(at int, title string, verdicts ...incident.Verdict) incident.Incident {
	return incident.Incident{
		ID: fmt.Sprintf("T-%d", at), Title: title, Actions: verdicts,
		Status: incident.Resolved, OpenedAt: hour(at), ResolvedAt: hour(at).Add(30 * time.Minute),
	}
}

func ask(title string) analyzer.Question {
	return analyzer.Question{Alert: incident.Alert{Title: title}, Now: hour(1000)}
}

func scenario(t *testing.T, name string) analyzer.Question {
	t.Helper()
	found, err := seed.Find(name)
	require.NoError(t, err)
	return analyzer.Question{Alert: found.Alert, Now: found.Alert.StartedAt}
}

// An event is something written to a bank at a time.
type event struct {
	at    time.Time
	write func(*memory.Writer)
}

func imported(incidents ...incident.Incident) event {
	return event{hour(0), func(w *memory.Writer) { w.Import(incidents) }}
}

func newBank(t *testing.T, events ...event) *memory.Store {
	t.Helper()
	store := memory.New(t.TempDir(), memory.Options{})
	record(t, store, events...)
	return store
}

func record(t *testing.T, store *memory.Store, events ...event) {
	t.Helper()
	command := &memory.Command{Author: "oncall"}
	require.NoError(t, store.Update(t.Context(), command, func(w *memory.Writer) error {
		for _, e := range events {
			command.At = e.at
			e.write(w)
		}
		return nil
	}))
}

func read(t *testing.T, store *memory.Store) *replay.History {
	t.Helper()
	history, err := replay.Read(t.Context(), store, replay.All)
	require.NoError(t, err)
	return history
}

func backtest(t *testing.T, history *replay.History) replay.Backtest {
	t.Helper()
	result, err := history.Backtest(t.Context(), nil)
	require.NoError(t, err)
	return result
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	require.NoError(t, err)
	return string(text)
}

// dice makes up untidy history from the demo's alerts and actions. One seed always gives the same.
type dice struct {
	*rand.Rand
	demo []incident.Incident
}

func newDice(n uint64) dice { return dice{rand.New(rand.NewPCG(n, 0)), seed.History()} }

func pick[T any](d dice, items []T) T { return items[d.IntN(len(items))] }

// alert returns one of a few kinds, so that they recur. Half have no alert name.
func (d dice) alert() incident.Alert {
	alert := d.demo[pick(d, []int{3, 8, 13, 19, 1, 9, 17, 4, 10, 6, 15})].Alert()
	alert.StartedAt, alert.Changes = time.Time{}, nil
	if d.IntN(2) == 0 {
		alert.Labels = nil
	}
	return alert
}

// question asks for the explanation too, which shows every term's weight.
func (d dice) question() analyzer.Question {
	return analyzer.Question{Alert: d.alert(), Now: hour(1000), Explain: true}
}

func (d dice) action() string {
	return pick(d, []string{"Restart connection pool", "restarted the connection pool", "Roll back pool config", "Block ASN at WAF", "Drain the node", "Flush the cache"})
}

func (d dice) verdict() incident.Verdict {
	return incident.NewVerdict(d.action(), pick(d, []incident.Outcome{incident.Worked, incident.Worked, incident.Failed, incident.Failed, incident.Mitigated, incident.Worse}))
}

// opening starts an incident, by an import or by a look-up.
func (d dice) opening(key incident.Key, at time.Time) event {
	alert := d.alert()
	if d.IntN(2) == 0 {
		return event{at, func(w *memory.Writer) { w.Open(key, alert, nil) }}
	}
	in := incident.Incident{
		Key: key, Title: alert.Title, Description: alert.Description, Service: alert.Service, Labels: alert.Labels,
		OpenedAt: at, ResolvedAt: at.Add(time.Duration(d.IntN(150)) * time.Minute), Actions: []incident.Verdict{d.verdict(), d.verdict()},
	}
	return event{at, func(w *memory.Writer) { w.Import([]incident.Incident{in}) }}
}

// followUp is anything that a person may later say of some incidents.
func (d dice) followUp(keys []incident.Key, at time.Time) event {
	key, other, alert, verdict, action := pick(d, keys), pick(d, keys), d.alert(), d.verdict(), d.action()
	relation := pick(d, []incident.Relation{incident.SameKind, incident.DifferentKind, incident.Duplicate})
	proposals := []incident.Proposal{{Action: action, Worked: true, Quote: action + " helped."}}
	return event{at, pick(d, []func(*memory.Writer){
		func(w *memory.Writer) { w.Verdict(key, verdict) },
		func(w *memory.Writer) { w.Verdict(key, verdict); w.Resolve(key, "", "", nil) },
		func(w *memory.Writer) { w.Note(key, alert.Description, proposals) },
		func(w *memory.Writer) { w.Resolve(key, incident.SelfHealed, alert.Title, nil) },
		func(w *memory.Writer) { w.Reopen(key) },
		func(w *memory.Writer) { w.Edit(key, memory.Edit{Title: &alert.Title, Service: &alert.Service}) },
		func(w *memory.Writer) { w.Edit(key, memory.Edit{ResolvedAt: &at}) },
		func(w *memory.Writer) { w.Link(key, other, relation) },
		func(w *memory.Writer) { w.RuleOnAction(verdict.Action, action) },
		func(w *memory.Writer) { w.RuleOnAction(action, "") },
	})}
}

// story opens an incident every hour from one up to another, and follows up on these and on those of keys.
func (d dice) story(keys []incident.Key, from, to int) ([]event, []incident.Key) {
	var events []event
	for n := from; n < to; n++ {
		keys = append(keys, incident.KeyOf(fmt.Sprint(n)))
		events = append(events, d.opening(keys[len(keys)-1], hour(n)))
		for i := range d.IntN(4) {
			events = append(events, d.followUp(keys, hour(n).Add(time.Duration(1+i)*10*time.Minute)))
		}
	}
	return events, keys
}
