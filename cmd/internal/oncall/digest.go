package oncall

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"dejavu/analyzer"
	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/memory"
)

// digestAuthor is credited with findings, so that a digest never becomes the command that a person's undo retracts.
const digestAuthor = "dejavu digest"

// A Digest is what the whole history says. A section is nil when its phase failed.
type Digest struct {
	Bank string    `json:"bank"`
	Demo bool      `json:"demo"`
	At   time.Time `json:"at"`
	// Since bounds what counts as lately. All else reads the whole of History.
	Since time.Time `json:"since"`
	// Zone is where days and hours are told.
	Zone       string               `json:"zone"`
	History    patterns.Span        `json:"history"`
	Operations *patterns.Operations `json:"operations,omitempty"`
	Patterns   *patterns.Patterns   `json:"patterns,omitempty"`
	Health     *patterns.Health     `json:"health,omitempty"`
	Review     *Backlog             `json:"review,omitempty"`
	Phases     []Phase              `json:"phases"`
	Warnings   []string             `json:"warnings"`
}

// A Backlog is what waits for review.
type Backlog struct {
	// Findings counts the proposed rules, archives and merges, of which First holds five.
	Findings int       `json:"findings"`
	First    []Pending `json:"first"`
	// Verdicts counts the proposed verdicts.
	Verdicts int `json:"verdicts"`
}

// A Phase is one part of a digest's run.
type Phase struct {
	Name         string `json:"name"`
	Milliseconds int64  `json:"ms"`
	Error        string `json:"error,omitempty"`
}

// Failed returns the names of the phases that failed.
func (g *Digest) Failed() (names []string) {
	for _, phase := range g.Phases {
		if phase.Error != "" {
			names = append(names, phase.Name)
		}
	}
	return names
}

// Digest reads the whole history, proposes what it finds for review, and logs the run.
// It fails only if the history cannot be read; any other phase that fails is named in [Digest.Phases].
func (d *Desk) Digest(ctx context.Context, since time.Time) (Digest, error) {
	zone := d.Config.Zone(time.UTC)
	g := Digest{Bank: d.Bank(), Demo: d.Demo(), At: d.Now().In(zone).Truncate(time.Second), Since: since.In(zone).Truncate(time.Second), Zone: zone.String(), Warnings: []string{}}
	err := d.digest(ctx, &g, patterns.Options{Zone: zone})
	if logErr := d.logDigest(g); logErr != nil {
		g.Warnings = append(g.Warnings, fmt.Sprintf("this run is not logged: %v", logErr))
	}
	return g, err
}

func (d *Desk) digest(ctx context.Context, g *Digest, opts patterns.Options) error {
	var (
		incidents []incident.Incident
		facts     []incident.Fact
		backlog   Backlog
	)
	read := task{"read", func() (err error) {
		if incidents, backlog.Verdicts, err = d.outlines(ctx); err != nil {
			return err
		}
		return d.Store.View(ctx, func(r *memory.Reader) error {
			opts.Actions, facts = r.ActionRules(), r.Facts()
			return nil
		})
	}}
	kinds := task{"kinds", func() error { // without them, each wording is a kind of its own
		return d.Store.View(ctx, func(r *memory.Reader) error {
			for _, kind := range analyzer.Kinds(r) {
				opts.Kinds = append(opts.Kinds, kind.Profiles)
			}
			return nil
		})
	}}
	if err := g.run(read, kinds)[0]; err != nil {
		return err
	}
	history := sync.OnceValue(func() *patterns.History { return patterns.New(incidents, opts) })
	g.run(
		task{"operations", func() error {
			g.History, g.Operations = history().Span(), new(history().Operations(g.Since))
			return nil
		}},
		task{"patterns", func() error { g.Patterns = new(history().Patterns()); return nil }},
		task{"health", func() error { g.Health = new(history().Health(facts)); return nil }},
	)
	g.run(task{"proposals", func() error {
		findings := slices.Concat(patterns.Archives(facts), history().Merges())
		if g.Patterns != nil {
			findings = append(findings, g.Patterns.Rules()...)
		}
		if err := d.propose(ctx, findings, &backlog); err != nil {
			return err
		}
		g.Review = &backlog
		return nil
	}})
	return ctx.Err()
}

// A task is the work of one phase.
type task struct {
	name string
	work func() error
}

// run does some tasks side by side, notes each as a phase, and returns how each ended.
func (g *Digest) run(tasks ...task) []error {
	phases, errs := make([]Phase, len(tasks)), make([]error, len(tasks))
	var running sync.WaitGroup
	for i, t := range tasks {
		running.Go(func() {
			start := time.Now()
			errs[i] = t.do()
			if phases[i] = (Phase{Name: t.name, Milliseconds: time.Since(start).Milliseconds()}); errs[i] != nil {
				phases[i].Error = errs[i].Error()
			}
		})
	}
	running.Wait()
	g.Phases = append(g.Phases, phases...)
	return errs
}

// do turns a panic into an error, so that it fails only its own phase.
func (t task) do() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	return t.work()
}

// outlines returns every incident without its prose, which is most of its size, and the number of
// undecided proposals in that. Decoding is most of a digest's work, so a few readers share it.
func (d *Desk) outlines(ctx context.Context) (incidents []incident.Incident, proposals int, err error) {
	var keys []incident.Key
	if err := d.Store.View(ctx, func(r *memory.Reader) error { keys = r.Keys(); return nil }); err != nil {
		return nil, 0, err
	}
	incidents = make([]incident.Incident, len(keys))
	errs := make([]error, min(4, runtime.GOMAXPROCS(0)))
	var readers sync.WaitGroup
	var waiting atomic.Int64
	for reader := range errs {
		readers.Go(func() {
			for from := reader * readBatch; from < len(keys) && errs[reader] == nil; from += len(errs) * readBatch {
				errs[reader] = d.Store.View(ctx, func(r *memory.Reader) error {
					for i := from; i < min(len(keys), from+readBatch); i++ {
						in, _ := r.Incident(keys[i])
						if in.Key == keys[i] { // it may have been forgotten or joined to another since
							waiting.Add(int64(len(undecided(in))))
							in.Description, in.Notes, in.Proposed, in.Episodes = "", nil, nil, nil
							incidents[i] = in
						}
					}
					return nil
				})
			}
		})
	}
	readers.Wait()
	return slices.DeleteFunc(incidents, func(in incident.Incident) bool { return in.Key.IsZero() }), int(waiting.Load()), cmp.Or(errs...)
}

// propose records the findings that are new, and adds all that await a decision to the backlog.
func (d *Desk) propose(ctx context.Context, findings []incident.Finding, backlog *Backlog) error {
	if len(findings) > 0 {
		err := d.Store.Update(ctx, &memory.Command{Author: digestAuthor}, func(w *memory.Writer) error {
			for _, finding := range findings {
				w.ProposeFinding(finding)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return d.Store.View(ctx, func(r *memory.Reader) error {
		const shown = 5
		pending := pendingFindings(r)
		backlog.Findings, backlog.First = len(pending), append([]Pending{}, pending[:min(len(pending), shown)]...)
		return nil
	})
}
