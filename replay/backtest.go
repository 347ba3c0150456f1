package replay

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
)

// Enough is the number of cases below which a share says little.
const Enough = 10

const (
	// maxPoints bounds the length of a learning curve.
	maxPoints = 60
	// maxWalkers bounds the goroutines of a backtest, as each builds its own window.
	maxWalkers = 4
)

// A Backtest says how advice would have fared on a history.
type Backtest struct {
	// Incidents is how many were asked about.
	Incidents int `json:"incidents"`
	// Skipped counts the others.
	Skipped Skipped `json:"skipped"`
	Scores
	// Curve is the learning curve. Each point scores the Span incidents up to it, or all so far if they are fewer.
	Curve []Point `json:"curve"`
	Span  int     `json:"span"`
}

// Skipped counts the incidents that a backtest does not ask about, by reason.
type Skipped struct {
	// Undated incidents have no place in time. They count as known from the start.
	Undated int `json:"undated"`
	// Duplicates repeat another incident's episode.
	Duplicates int `json:"duplicates"`
	// Lookups are those that nobody followed up.
	Lookups int `json:"lookups"`
}

// A Point is a place on the learning curve.
type Point struct {
	// Incidents is how many had been asked about, and At when the last of them opened.
	Incidents int       `json:"incidents"`
	At        time.Time `json:"at"`
	Scores
}

// Backtest asks about each incident in turn, knowing only what was known before
// it opened, and compares the answer with what was recorded in the end. After
// each it calls progress, if any, one call at a time. Its only error is the context's.
func (h *History) Backtest(ctx context.Context, progress func(done, total int)) (Backtest, error) {
	asked, skipped := h.askable()
	trials := make([]trial, len(asked))
	var (
		walkers sync.WaitGroup
		mu      sync.Mutex
		done    int
	)
	// Every walker passes through the same states, so their number does not alter the result.
	stride := min(runtime.GOMAXPROCS(0), maxWalkers)
	for own := range stride {
		walkers.Go(func() {
			known, actions := newPast(h), incident.NewActions(h.rules)
			for i := 0; i < len(asked) && ctx.Err() == nil; i++ {
				if known.advanceTo(asked[i].opened()); i%stride != own {
					continue
				}
				trials[i] = try(known, asked[i], actions)
				mu.Lock()
				if done++; progress != nil {
					progress(done, len(asked))
				}
				mu.Unlock()
			}
		})
	}
	walkers.Wait()
	if err := ctx.Err(); err != nil {
		return Backtest{}, err
	}
	span := max(Enough, len(trials)/10)
	return Backtest{Incidents: len(trials), Skipped: skipped, Scores: sum(trials), Curve: curve(trials, span), Span: span}, nil
}

// try asks each adviser about one incident, and tells actions apart as hindsight does to mark the answers.
func try(known *past, l life, actions *incident.Actions) trial {
	q := analyzer.Question{Alert: l.alert(), Now: l.opened()}
	advice := analyzer.Advise(&known.window, q)
	truth := hindsight{actions, actions.Outcomes(l.last().Actions), advice.Known}

	t := trial{l.opened(), Scores{Dejavu: truth.score(firstStep(advice), advice.Avoid)}}
	t.Recognised.count(advice.Known)
	if len(truth.outcomes) > 0 {
		t.Generic = truth.score(firstStep(analyzer.Advise(nil, q)), nil)
		t.Commonest = truth.score(known.commonestFix(), nil)
	}
	return t
}

func (h *History) askable() (asked []life, skipped Skipped) {
	for _, l := range h.lives {
		switch in := l.last(); {
		case in.Unattended:
			skipped.Lookups++
		case l.opened().IsZero():
			skipped.Undated++
		case isDuplicate(in):
			skipped.Duplicates++
		default:
			asked = append(asked, l)
		}
	}
	return asked, skipped
}

func isDuplicate(in *incident.Incident) bool {
	return slices.ContainsFunc(in.Links, func(link incident.Link) bool { return link.Relation == incident.Duplicate })
}

// alert returns what came in when the incident opened, without what an imported record learnt afterwards.
func (l life) alert() incident.Alert {
	alert := l[0].Incident.Alert()
	changes := alert.Changes
	alert.Files, alert.Changes = nil, nil
	for _, change := range changes {
		if change.Culprit = false; !change.At.After(l.opened()) {
			alert.Changes = append(alert.Changes, change)
		}
	}
	return alert
}

func curve(trials []trial, span int) []Point {
	points := make([]Point, min(len(trials), maxPoints))
	for i := range points {
		end := (i + 1) * len(trials) / len(points)
		points[i] = Point{Incidents: end, At: trials[end-1].at, Scores: sum(trials[max(0, end-span):end])}
	}
	return points
}
