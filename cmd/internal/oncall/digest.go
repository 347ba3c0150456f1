package oncall

import (
	"context"
	"fmt"
	"slices"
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
		history *patterns.History
		facts   []incident.Fact
		backlog Backlog
	)
	_ = g.run("kinds", func() error { // without them, each wording is a kind of its own
		return d.Store.View(ctx, func(r *memory.Reader) error {
			for _, kind := range analyzer.Kinds(r) {
				opts.Kinds = append(opts.Kinds, kind.Profiles)
			}
			return nil
		})
	})
	if err := g.run("history", func() error {
		err := d.Store.View(ctx, func(r *memory.Reader) error {
			opts.Actions, facts = r.ActionRules(), r.Facts()
			return nil
		})
		if err != nil {
			return err
		}
		incidents, err := d.outlines(ctx, &backlog)
		history = patterns.New(incidents, opts)
		return err
	}); err != nil {
		return err
	}
	g.History = history.Span()
	_ = g.run("operations", func() error { g.Operations = new(history.Operations(g.Since)); return nil })
	_ = g.run("patterns", func() error { g.Patterns = new(history.Patterns()); return nil })
	_ = g.run("health", func() error { g.Health = new(history.Health(facts)); return nil })
	_ = g.run("proposals", func() error {
		findings := slices.Concat(patterns.Archives(facts), history.Merges())
		if g.Patterns != nil {
			findings = append(findings, g.Patterns.Rules()...)
		}
		if err := d.propose(ctx, findings, &backlog); err != nil {
			return err
		}
		g.Review = &backlog
		return nil
	})
	return ctx.Err()
}

// run times a phase and notes how it ended. Even a panic fails only that phase.
func (g *Digest) run(name string, work func() error) (err error) {
	start := time.Now()
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
		phase := Phase{Name: name, Milliseconds: time.Since(start).Milliseconds()}
		if err != nil {
			phase.Error = err.Error()
		}
		g.Phases = append(g.Phases, phase)
	}()
	return work()
}

// outlines returns every incident without its prose, which is most of its size, and counts the proposals in that.
func (d *Desk) outlines(ctx context.Context, backlog *Backlog) ([]incident.Incident, error) {
	var incidents []incident.Incident
	for in, err := range d.Incidents(ctx) {
		if err != nil {
			return nil, err
		}
		backlog.Verdicts += len(undecided(in))
		in.Description, in.Notes, in.Proposed, in.Episodes = "", nil, nil, nil
		incidents = append(incidents, in)
	}
	return incidents, nil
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
