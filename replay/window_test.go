package replay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/memory"
	"dejavu/replay"
	"dejavu/seed"
)

func TestAWindowAdvisesAsABankDoes(t *testing.T) {
	for n := range uint64(25) {
		d := newDice(n)
		events, _ := d.story(nil, 0, 20)
		store := newBank(t, events...)
		whole, _ := read(t, store).Window(replay.All)

		require.NoError(t, store.View(t.Context(), func(bank *memory.Reader) error {
			var revised replay.Window // takes every revision in turn, as a backtest does
			for _, key := range bank.Keys() {
				for _, revision := range bank.Revisions(key) {
					revised.Put(revision.Incident)
				}
			}
			for _, rule := range bank.ActionRules() {
				revised.Rule(rule)
			}
			for range 4 {
				q := d.question()
				want := asJSON(t, analyzer.Advise(bank, q))
				require.Equal(t, want, asJSON(t, analyzer.Advise(whole, q)), "seed %d", n)
				require.Equal(t, want, asJSON(t, analyzer.Advise(&revised, q)), "seed %d", n)
			}
			return nil
		}))
	}
}

func TestNothingLaterAltersAWindowOfABank(t *testing.T) {
	for n := range uint64(40) {
		d := newDice(n)
		events, keys := d.story(nil, 0, 16)
		store := newBank(t, events...)
		size, q := 1+d.IntN(5), d.question()
		before := read(t, store).Replay(q, size, replay.All)
		require.False(t, before[0].Until.IsZero(), "seed %d", n)

		// The incidents that had opened when the window ends get more said of them, from one second later on.
		opened := int(before[0].Until.Sub(hour(0)).Hours()) + 1
		var later []event
		for i := range 20 {
			later = append(later, d.followUp(keys[:opened], before[0].Until.Add(time.Second+time.Duration(i)*time.Hour)))
		}
		more, _ := d.story(keys, 16, 20)
		record(t, store, append(later, more...)...)

		after := read(t, store).Replay(q, size, replay.All)
		require.Equal(t, asJSON(t, before[0]), asJSON(t, after[0]), "seed %d", n)
		require.NotEqual(t, asJSON(t, before[1].Advice), asJSON(t, after[1].Advice), "seed %d altered nothing", n)
	}
}

func TestNothingLaterAltersAWindowOfTheDemo(t *testing.T) {
	for n := range uint64(40) {
		d := newDice(n)
		size, q := d.IntN(31), d.question()
		before := replay.Of(seed.History()).Replay(q, size, replay.All)

		later := before[0].Until.Add(time.Second)
		history := seed.History()[:size+1+d.IntN(32-size)]
		for i := range history {
			in, verdict := &history[i], d.verdict()
			if i >= size {
				alert := d.alert()
				in.Title, in.Description, in.Labels, in.Actions = alert.Title, alert.Description, alert.Labels, nil
			}
			verdict.At = later
			in.Actions = append(in.Actions, verdict)
			in.Notes = append(in.Notes, incident.Note{At: later, Text: d.alert().Description})
			in.Links = append(in.Links, incident.Link{At: later, To: pick(d, history).ImportKey(), Relation: incident.SameKind})
		}
		after := replay.Of(history, incident.ActionRule{Action: d.action(), Into: d.action(), At: later}).Replay(q, size, replay.All)
		require.Equal(t, asJSON(t, before[0]), asJSON(t, after[0]), "seed %d", n)
		require.NotEqual(t, asJSON(t, before[1].Advice), asJSON(t, after[1].Advice), "seed %d altered nothing", n)
	}
}
