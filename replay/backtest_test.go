package replay_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
	"dejavu/replay"
	"dejavu/seed"
)

const (
	pool = "Connection pool exhausted"
	cert = "Certificate expired"
)

func ratio(count, of int) replay.Ratio { return replay.Ratio{Count: count, Of: of} }

func TestBacktestCounts(t *testing.T) {
	restart, rollback := "Restart connection pool", "Roll back pool config"
	duplicate := resolved(8, pool, worked(rollback))
	duplicate.Links = []incident.Link{{To: resolved(3, pool).ImportKey(), Relation: incident.Duplicate}}
	result := backtest(t, replay.Of([]incident.Incident{
		resolved(1, pool, failed(restart), worked(rollback)),                         // new; the playbook says restart
		resolved(2, pool, failed("restarted the connection pool"), worked(rollback)), // right, and warned
		resolved(3, pool, failed(rollback), worked(restart)),                         // wrong both ways
		resolved(4, cert, worked("Renew certificate")),                               // new
		resolved(5, cert, worked("Renewed the certificate")),                         // right
		resolved(6, cert),                      // recognised, with nothing to judge by
		resolved(7, cert, failed("Reload it")), // no fix
		duplicate,
		{Title: "Queue stuck"},
		{Title: pool, OpenedAt: hour(9), Unattended: true},
	}))

	assert.Equal(t, 7, result.Incidents)
	assert.Equal(t, replay.Skipped{Undated: 1, Duplicates: 1, Lookups: 1}, result.Skipped)
	assert.Equal(t, replay.Scores{
		Recognised: ratio(5, 7),
		Dejavu:     replay.Score{FirstFix: ratio(2, 5), FirstFixRecognised: ratio(2, 3), FirstFailed: ratio(2, 6), Warned: ratio(1, 4), FixAvoided: ratio(1, 5)},
		Generic:    replay.Score{FirstFix: ratio(1, 5), FirstFixRecognised: ratio(1, 3), FirstFailed: ratio(2, 6), Warned: ratio(0, 4), FixAvoided: ratio(0, 5)},
		Commonest:  replay.Score{FirstFix: ratio(1, 5), FirstFixRecognised: ratio(1, 3), FirstFailed: ratio(1, 6), Warned: ratio(0, 4), FixAvoided: ratio(0, 5)},
	}, result.Scores)
}

func TestBacktestKnowsOnlyWhatCameBefore(t *testing.T) {
	slow := resolved(1, cert, worked("Swap the bundle"))
	slow.ResolvedAt = hour(3)
	twin := resolved(1, cert)
	twin.ID = "twin"

	result := backtest(t, replay.Of([]incident.Incident{slow, twin, resolved(2, cert, worked("Swap the bundle"))}))
	assert.Equal(t, ratio(1, 3), result.Recognised, "two that open together do not know each other")
	assert.Equal(t, ratio(0, 2), result.Dejavu.FirstFix)
	assert.Equal(t, ratio(0, 2), result.Commonest.FirstFix)
}

func TestBacktestObeysAMergeFromWhenItWasMade(t *testing.T) {
	history := []incident.Incident{
		resolved(1, cert, worked("Swap the bundle")), resolved(2, cert, worked("Run the rotation job")),
		resolved(3, pool, worked("Add capacity")), resolved(5, "Queue stuck", worked("Swap the bundle")),
	}
	commonestWasRight := func(mergedAt time.Time) int {
		rule := incident.ActionRule{Action: "Run the rotation job", Into: "Swap the bundle", At: mergedAt}
		return backtest(t, replay.Of(history, rule)).Commonest.FirstFix.Count
	}
	assert.Equal(t, 1, commonestWasRight(hour(6)), "hindsight knows that the second was fixed as the first was")
	assert.Equal(t, 2, commonestWasRight(hour(4)), "and by the last, the two count as one")
}

func TestLaterIncidentsDoNotAlterTheCurve(t *testing.T) {
	for n := range uint64(10) {
		d := newDice(n)
		var history []incident.Incident
		for at := range 30 {
			history = append(history, resolved(at, d.alert().Title, d.verdict(), d.verdict()))
		}
		cut := 1 + d.IntN(29)
		assert.Equal(t, backtest(t, replay.Of(history[:cut])).Curve, backtest(t, replay.Of(history)).Curve[:cut], "seed %d", n)
	}
}

func TestTheCurveIsAMovingShare(t *testing.T) {
	var history []incident.Incident
	for at := range 200 {
		history = append(history, resolved(at, cert, worked("Swap the bundle")))
	}
	result := backtest(t, replay.Of(history))
	require.Len(t, result.Curve, 60)
	assert.Equal(t, 20, result.Span)
	assert.Equal(t, ratio(2, 3), result.Curve[0].Dejavu.FirstFix)
	last := result.Curve[59]
	assert.Equal(t, ratio(20, 20), last.Dejavu.FirstFix)
	assert.Equal(t, 200, last.Incidents)
	assert.Equal(t, hour(199), last.At)
}

func TestBacktestOfABankIsThatOfItsIncidents(t *testing.T) {
	assert.Equal(t, backtest(t, replay.Of(seed.History())), backtest(t, read(t, newBank(t, imported(seed.History()...)))))
}

func TestBacktestOfNothing(t *testing.T) {
	assert.Equal(t, replay.Backtest{Curve: []replay.Point{}, Span: replay.Enough}, backtest(t, read(t, newBank(t))))
}

func TestBacktestReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reports [][2]int
	_, err := replay.Of(seed.History()).Backtest(ctx, func(done, total int) {
		if reports = append(reports, [2]int{done, total}); done == 2 {
			cancel()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, [][2]int{{1, 32}, {2, 32}}, reports[:2])
	assert.Less(t, len(reports), 10)
}

// BenchmarkBacktest walks 1,000 incidents of a few kinds, so that each question tallies hundreds.
func BenchmarkBacktest(b *testing.B) {
	d := newDice(1)
	var incidents []incident.Incident
	for at := range 1000 {
		incidents = append(incidents, resolved(at, d.alert().Title, d.verdict(), d.verdict()))
	}
	for b.Loop() {
		_, err := replay.Of(incidents).Backtest(b.Context(), nil)
		require.NoError(b, err)
	}
}
