package oncall

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/incident"
	"dejavu/memory"
)

// A shift is a desk at an empty bank, with a clock that the test moves.
type shift struct {
	*Desk
	t   *testing.T
	now time.Time
}

func newShift(t *testing.T) *shift {
	t.Helper()
	t.Parallel()
	return anotherShift(t)
}

func anotherShift(t *testing.T) *shift {
	t.Helper()
	s := &shift{t: t, now: time.Date(2026, 12, 20, 3, 0, 0, 0, time.UTC)}
	var err error
	s.Desk, err = Open(t.Context(), config.Config{Home: t.TempDir(), Bank: config.DefaultBank, Author: "sre-1"}, func() time.Time { return s.now })
	require.NoError(t, err)
	return s
}

func (s *shift) wait(d time.Duration) { s.now = s.now.Add(d) }

// page investigates alerts that have one answer.
func (s *shift) page(alerts ...incident.Alert) Answer {
	s.t.Helper()
	answers, err := s.Investigate(s.t.Context(), Inquiry{Alerts: alerts})
	require.NoError(s.t, err)
	require.Len(s.t, answers, 1)
	return answers[0]
}

func (s *shift) report(outcome incident.Outcome, action string) Receipt {
	s.t.Helper()
	receipt, err := s.Verdict(s.t.Context(), Report{Outcome: outcome, Action: action})
	require.NoError(s.t, err)
	return receipt
}

func (s *shift) current() incident.Incident {
	s.t.Helper()
	timeline, err := s.Show(s.t.Context(), "")
	require.NoError(s.t, err)
	return timeline.Incident
}

// lived records past backlogs, in each of which the last action worked and those before it failed.
func (s *shift) lived(incidents ...[]string) {
	s.t.Helper()
	for _, actions := range incidents {
		s.page(backlog("ledger", "prod"))
		for _, action := range actions[:len(actions)-1] {
			s.report(incident.Failed, action)
		}
		s.report(incident.Worked, actions[len(actions)-1])
		s.wait(3 * day)
	}
}

func backlog(service, environment string) incident.Alert {
	return incident.Alert{Title: "Queue backlog growing", Service: service, Status: incident.Firing, Labels: map[string]string{"env": environment}}
}

func expiry() incident.Alert {
	return incident.Alert{Title: "TLS certificate expired", Service: "ledger", Status: incident.Firing}
}

// episode returns a backlog alert with an identity and a start.
func episode(identity string, start time.Time) incident.Alert {
	alert := backlog("ledger", "prod")
	alert.Identity, alert.StartedAt = identity, start
	return alert
}

func numbered(a Answer) (steps []string) {
	for _, step := range a.Steps() {
		steps = append(steps, fmt.Sprint(*step.Number, " ", step.Action))
	}
	return steps
}

func TestAKnownEpisodeGoesToItsIncident(t *testing.T) {
	s := newShift(t)
	first, second := episode("pod-a", s.now), episode("pod-b", s.now)
	opened := s.page(first, second)
	assert.Len(t, s.current().Episodes, 2)

	s.wait(3 * day)
	assert.Equal(t, opened.Key, s.page(second).Key, "however long it has been open")
	s.report(incident.Worked, "Restart consumers")
	s.wait(3 * day)
	again := s.page(first)
	assert.Equal(t, opened.Key, again.Key)
	assert.Equal(t, incident.Resolved, again.Status)
	assert.Equal(t, Opened, s.page(episode("pod-a", s.now)).Effect, "another start is another episode")
}

func TestIncidentsThatShareAnEpisodeAreOne(t *testing.T) {
	mine, theirs := newShift(t), anotherShift(t)
	start := mine.now
	mine.page(episode("pod-a", start))
	mine.page(episode("pod-c", start))
	mine.report(incident.Failed, "Purge queue")
	theirs.page(episode("pod-b", start))
	theirs.page(episode("pod-c", start))
	theirs.report(incident.Worked, "Restart consumers")
	require.NotEqual(t, mine.current().Key, theirs.current().Key)

	for event, err := range theirs.Events(t.Context()) {
		require.NoError(t, err)
		_, err = mine.Store.Receive(t.Context(), []memory.Event{event})
		require.NoError(t, err)
	}
	all, _, err := mine.List(t.Context(), memory.Filter{}, 10)
	require.NoError(t, err)
	assert.Len(t, all, 1)
	assert.Len(t, mine.current().Actions, 2)
	assert.Len(t, mine.current().Episodes, 3)
}

func TestWhichIncidentANewAlertJoins(t *testing.T) {
	for name, c := range map[string]struct {
		alert incident.Alert
		after time.Duration
		want  Effect
	}{
		"the same trouble":    {backlog("Ledger", "production"), 23 * time.Hour, Rejoined},
		"a new episode of it": {episode("pod-z", time.Date(2026, 12, 20, 3, 30, 0, 0, time.UTC)), time.Hour, Rejoined},
		"after a quiet day":   {backlog("ledger", "prod"), 25 * time.Hour, Opened},
		"another service":     {backlog("billing", "prod"), 0, Opened},
		"another environment": {backlog("ledger", "staging"), 0, Opened},
		"another kind":        {expiry(), 0, Opened},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShift(t)
			first := s.page(backlog("ledger", "prod"))
			s.wait(c.after)
			second := s.page(c.alert)
			assert.Equal(t, c.want, second.Effect)
			assert.Equal(t, c.want == Rejoined, first.Key == second.Key)
		})
	}
}

func TestEachTouchKeepsAnIncidentOpenToAlerts(t *testing.T) {
	s := newShift(t)
	s.page(backlog("ledger", "prod"))
	s.wait(20 * time.Hour)
	s.report(incident.Failed, "Purge queue")
	for range 2 {
		s.wait(20 * time.Hour)
		assert.Equal(t, Rejoined, s.page(backlog("ledger", "prod")).Effect)
	}
	s.report(incident.Worked, "Restart consumers")
	assert.Equal(t, Opened, s.page(backlog("ledger", "prod")).Effect, "a resolved incident takes no new alert")
}

func TestTheCurrentIncidentIsLocal(t *testing.T) {
	s := newShift(t)
	terminal := func(author, id string) Seat {
		seat := newTerminalSeat(s.Store.Dir(), author)
		seat.own = filepath.Join(filepath.Dir(seat.own), author+id)
		return seat
	}
	s.Seat = terminal("sre-1", "left")
	left := s.page(backlog("ledger", "prod"))
	s.Seat = terminal("sre-1", "right")
	right := s.page(expiry())

	s.Seat = terminal("sre-1", "new")
	assert.Equal(t, right.Key, s.current().Key, "a new terminal takes the user's latest")
	s.Seat = terminal("sre-1", "left")
	assert.Equal(t, left.Key, s.report(incident.Failed, "Purge queue").Key)
	for _, s.Seat = range []Seat{terminal("sre-2", "left"), &Conversation{}} {
		_, err := s.Verdict(t.Context(), Report{Outcome: incident.Worked, Number: 1})
		require.ErrorAs(t, err, &WhichError{})
	}
}

func TestVerdictAsksWhichIncident(t *testing.T) {
	for name, c := range map[string]struct {
		then       func(*shift)
		candidates int
	}{
		"after a day's silence": {func(s *shift) { s.wait(day + time.Minute) }, 1},
		"after several answers": {func(s *shift) {
			_, err := s.Investigate(s.t.Context(), Inquiry{Alerts: []incident.Alert{backlog("ledger", "prod"), expiry()}})
			require.NoError(s.t, err)
		}, 2},
		"after an answer that has no incident": {func(s *shift) {
			s.page(incident.Alert{Title: "Disk full", Status: incident.Recovered})
		}, 1},
		"after undoing the last investigate": {func(s *shift) {
			s.page(expiry())
			_, err := s.Undo(s.t.Context())
			require.NoError(s.t, err)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShift(t)
			first := s.page(backlog("ledger", "prod"))
			c.then(s)
			var which WhichError
			_, err := s.Verdict(t.Context(), Report{Outcome: incident.Worked, Number: 1})
			require.ErrorAs(t, err, &which)
			assert.Len(t, which.Candidates, c.candidates)
			assert.Contains(t, err.Error(), first.Incident)
			assert.False(t, s.IsCurrent(first.Key))

			_, err = s.Verdict(t.Context(), Report{Incident: first.Incident, Outcome: incident.Worked, Number: 1})
			require.NoError(t, err)
		})
	}
}

func TestAnActionKeepsItsNumber(t *testing.T) {
	s := newShift(t)
	restart := []string{"Restart consumers"}
	s.lived(restart, restart, restart, restart, restart, []string{"Add partitions"}, []string{"Add partitions"}, []string{"Restart consumers", "Skip poison message"})
	require.Equal(t, []string{"1 Restart consumers", "2 Add partitions", "3 Skip poison message"}, numbered(s.page(backlog("ledger", "prod"))))

	receipt := s.report(incident.Failed, "")
	assert.Equal(t, "Restart consumers", receipt.Action, "a bare verdict takes the first untried suggestion")
	reordered := []string{"3 Skip poison message", "2 Add partitions"}
	assert.Equal(t, reordered, numbered(*receipt.Next))
	assert.Equal(t, reordered, numbered(s.page(backlog("ledger", "prod"))))

	for number, want := range map[int]string{1: "Restart consumers", 2: "Add partitions"} {
		receipt, err := s.Verdict(t.Context(), Report{Outcome: incident.Failed, Number: number})
		require.NoError(t, err)
		assert.Equal(t, want, receipt.Action)
	}
	assert.Equal(t, 3, s.report(incident.Worked, "skipped the poison message").Suggested)
}

func TestABareVerdictDoesNotGuess(t *testing.T) {
	s := newShift(t)
	bare := Report{Outcome: incident.Worked}
	s.page(backlog("ledger", "prod"))
	_, err := s.Verdict(t.Context(), bare)
	require.ErrorContains(t, err, "is generic")
	s.report(incident.Worked, "Restart consumers")
	_, err = s.Verdict(t.Context(), bare)
	require.ErrorContains(t, err, `already resolved by "Restart consumers"`)
	assert.Len(t, s.current().Actions, 1)
}

func TestAnActionCountsOnceByItsLastVerdict(t *testing.T) {
	s := newShift(t)
	s.lived([]string{"Restart consumers", "restarted the consumers", "Restart consumers"})
	advice := s.page(backlog("ledger", "prod"))
	assert.Equal(t, [2]int{1, 1}, [2]int{advice.DoFirst[0].Worked, advice.DoFirst[0].Tried})
	assert.Empty(t, advice.Avoid)
	timeline, err := s.Show(t.Context(), advice.Matches[0].ID)
	require.NoError(t, err)
	assert.Len(t, timeline.Actions, 3, "the timeline keeps every try")
}

func TestTakingBackTheFixReopens(t *testing.T) {
	s := newShift(t)
	s.page(backlog("ledger", "prod"))
	s.report(incident.Worked, "Restart consumers")
	assert.False(t, s.report(incident.Failed, "Purge queue").Reopened)
	receipt := s.report(incident.Failed, "Restart consumers")
	assert.True(t, receipt.Reopened)
	assert.Equal(t, incident.Open, receipt.Status)
}

func TestMitigatedCountsAsWorkedAndWorseAsFailed(t *testing.T) {
	s := newShift(t)
	s.page(backlog("ledger", "prod"))
	s.report(incident.Worse, "Purge queue")
	receipt, err := s.Verdict(t.Context(), Report{Outcome: incident.Mitigated, Action: "Shed load", Commands: []string{"drain a", "drain b"}})
	require.NoError(t, err)
	assert.Equal(t, incident.Open, receipt.Status)

	advice := s.page(backlog("ledger", "staging"))
	require.Len(t, advice.DoFirst, 1, "several commands are one action")
	shed := advice.DoFirst[0]
	assert.Equal(t, [3]int{1, 1, 1}, [3]int{shed.Worked, shed.Tried, shed.Mitigated})
	assert.Equal(t, "drain a\ndrain b", shed.Command.Text)
	require.Len(t, advice.Avoid, 1)
	assert.Equal(t, []string{receipt.Incident}, advice.Avoid[0].WorseIn)
}

func TestWritingDownTheNextMorning(t *testing.T) {
	s := newShift(t)
	paged, fixed := s.now, s.now.Add(40*time.Minute)
	s.wait(6 * time.Hour)
	_, err := s.Investigate(t.Context(), Inquiry{Alerts: []incident.Alert{expiry()}, At: paged})
	require.NoError(t, err)
	_, err = s.Verdict(t.Context(), Report{Outcome: incident.Worked, Action: "Renew certificate", At: fixed})
	require.NoError(t, err)
	in := s.current()
	assert.Equal(t, []time.Time{paged, fixed, fixed}, []time.Time{in.OpenedAt, in.Actions[0].At, in.ResolvedAt})
}

func TestAnOpenIncidentIsNotItsOwnPrecedent(t *testing.T) {
	s := newShift(t)
	alert := episode("pod-a", s.now)
	s.page(alert)
	s.report(incident.Mitigated, "Shed load")
	open := s.page(alert)
	assert.False(t, open.Known)
	assert.Zero(t, open.Remembered)

	s.report(incident.Worked, "Restart consumers")
	fixed := s.page(alert)
	assert.Equal(t, [2]int{1, 1}, [2]int{fixed.MatchCount, fixed.Remembered}, "once fixed, it is")
}

func TestALookUpIsNoPrecedent(t *testing.T) {
	s := newShift(t)
	s.page(backlog("ledger", "prod"))
	s.wait(2 * day)
	assert.False(t, s.page(backlog("ledger", "prod")).Known)

	_, err := s.Note(t.Context(), Occasion{}, "the consumers are idle")
	require.NoError(t, err)
	s.wait(2 * day)
	assert.Equal(t, 1, s.page(backlog("ledger", "prod")).MatchCount, "one that someone followed up is")
}
