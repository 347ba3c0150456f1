package oncall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"dejavu/analyzer"
	"dejavu/cmd/internal/config"
	"dejavu/incident"
	"dejavu/incident/redact"
	"dejavu/memory"
	"dejavu/replay"
	"dejavu/seed"
)

const (
	// DefaultWindows are replayed when none are asked for.
	DefaultWindows = "0,5,20"
	maxWindows     = 100
)

// ParseWindows reads a list such as "0,5,all", and returns its sizes in order, each once.
func ParseWindows(list string) ([]int, error) {
	var sizes []int
	for word := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(word))
		if strings.TrimSpace(word) == "all" {
			size = replay.All
		} else if err != nil || size < 0 {
			return nil, Invalid("bad window %q: give numbers of incidents, such as %s or 0,10,all", word, DefaultWindows)
		}
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	if sizes = slices.Compact(sizes); len(sizes) > maxWindows {
		return nil, Invalid("%d windows are too many: the limit is %d", len(sizes), maxWindows)
	}
	return sizes, nil
}

// A ReplayRequest asks how the advice for some alerts changes as memory grows.
type ReplayRequest struct {
	// Windows is as [ParseWindows] returns it.
	Windows []int
	// Alerts are what to ask about. Without any it is the Scenario, and without
	// that the default scenario in the demo and the most frequent kind in a bank.
	Alerts   []incident.Alert
	Scenario string
	// Warnings are repeated in each answer.
	Warnings []string
}

// A Replay is the answers to one alert from growing windows of a history.
type Replay struct {
	Frames []Frame
	// FailingFix is what the whole history most says to avoid, or nil.
	FailingFix *analyzer.Suggestion
	// Total is the number of incidents in the whole history.
	Total int
	// Commonest is set when the alert was chosen as that of the most frequent kind.
	Commonest bool
}

// A Frame is the answer from one window.
type Frame struct {
	// Window is the number of incidents that it held, which is fewer than were asked for if it is Clamped.
	Window  int  `json:"window"`
	Clamped bool `json:"clamped"`
	Answer
	// RecommendsFailingFix is set when [Replay.FailingFix] is the first thing to try.
	// These two are hindsight, and stay out of the JSON so that nothing later can alter it.
	RecommendsFailingFix bool `json:"-"`
	WarnsOfFailingFix    bool `json:"-"`
}

// ReplayDemo replays the demo history. It needs no bank.
func ReplayDemo(cfg config.Config, now time.Time, request ReplayRequest) ([]Replay, error) {
	redactor, err := redact.New(cfg.Redact)
	if err != nil {
		return nil, Invalid("%s: %w", cfg.Path(), err)
	}
	if len(request.Alerts) == 0 {
		request.Scenario = cmp.Or(request.Scenario, seed.DefaultScenario)
	}
	if now, err = request.prepare(redactor, now); err != nil {
		return nil, err
	}
	history := replay.Of(seed.History())
	whole, _ := history.Window(replay.All)
	var replays []Replay
	for _, g := range groupAlerts(nil, request.Alerts, now) {
		replays = append(replays, newSubject(whole, g, now).replay(history, config.DemoBank, request))
	}
	return replays, nil
}

// Replay replays the bank's history, once for each kind and service among the alerts.
// It writes nothing. An empty bank has no most frequent kind, and so may give no replay.
func (d *Desk) Replay(ctx context.Context, request ReplayRequest) ([]Replay, error) {
	now, err := request.prepare(d.Redactor, d.Now())
	if err != nil {
		return nil, err
	}
	var subjects []subject
	commonest := len(request.Alerts) == 0
	err = d.Store.View(ctx, func(r *memory.Reader) error {
		if commonest {
			if alert, ok := replay.CommonestAlert(r); ok {
				request.Alerts = []incident.Alert{alert}
			}
		}
		for _, g := range groupAlerts(r, request.Alerts, now) {
			subjects = append(subjects, newSubject(r, g, now))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	history, err := replay.Read(ctx, d.Store, slices.Max(request.Windows))
	if err != nil {
		return nil, err
	}
	replays := make([]Replay, len(subjects))
	for i, s := range subjects {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		replays[i] = s.replay(history, d.Bank(), request)
		replays[i].Commonest = commonest
	}
	return replays, nil
}

// prepare redacts the alerts, or puts the scenario's in their place, and returns when they are asked about.
func (request *ReplayRequest) prepare(redactor *redact.Redactor, now time.Time) (time.Time, error) {
	if len(request.Alerts) > 0 || request.Scenario == "" {
		request.Alerts, request.Warnings = redact.Copy(redactor, request.Alerts), redact.Copy(redactor, request.Warnings)
		return now, nil
	}
	scenario, err := seed.Find(request.Scenario)
	if err != nil {
		return now, InputError{err}
	}
	request.Alerts = []incident.Alert{scenario.Alert}
	return scenario.Alert.StartedAt, nil
}

// A subject is a question, with what the whole history says of it.
type subject struct {
	question      analyzer.Question
	failing       *replay.FailingFix
	alerts, total int
}

func newSubject(whole analyzer.Memory, g group, now time.Time) subject {
	s := subject{question: analyzer.Question{Alert: g.lead(), Now: now}, alerts: len(g), total: whole.Census().Incidents}
	if failing, ok := replay.FindFailingFix(whole, s.question); ok {
		s.failing = &failing
	}
	return s
}

func (s subject) replay(history *replay.History, bank string, request ReplayRequest) Replay {
	result := Replay{Total: s.total}
	for i, seen := range history.Replay(s.question, request.Windows...) {
		asked := request.Windows[i]
		f := Frame{Window: seen.Window, Clamped: seen.Window < asked && asked != replay.All, Answer: NewAnswer(seen.Advice)}
		f.Bank, f.Demo, f.Remembered, f.Alerts = bank, bank == config.DemoBank, seen.Window, s.alerts
		f.Warnings = append(f.Warnings, request.Warnings...)
		if f.Clamped {
			f.Warnings = append(f.Warnings, fmt.Sprintf("window %d is past the end of the history, so it was clamped to %d", asked, seen.Window))
		}
		if s.failing != nil {
			result.FailingFix = &s.failing.Suggestion
			f.RecommendsFailingFix, f.WarnsOfFailingFix = s.failing.IsFirstIn(seen.Advice), s.failing.IsAvoidedIn(seen.Advice)
		}
		result.Frames = append(result.Frames, f)
	}
	return result
}
