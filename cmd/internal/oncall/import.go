package oncall

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"dejavu/incident"
	"dejavu/incident/history"
	"dejavu/incident/prose"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// importBatch is how many incidents go into one transaction. It bounds memory,
// and how long a verdict in another terminal waits.
const importBatch = 3000

// A Source is a file or a folder that can be read more than once.
type Source struct {
	Path string
	// Name is shown instead of the path, if it is set.
	Name string
}

// An Import asks for histories or event logs to be stored.
type Import struct {
	Sources []Source
	history.Options
	// SkipBad leaves out malformed records. Otherwise the first one stops the import before anything is stored.
	SkipBad bool
	// Incident is the one to which notes belong, for a notes file that does not say.
	Incident string
	DryRun   bool
	// AskModel also has the configured model propose fixes from prose.
	AskModel bool
	// Asking hears the number of each text that the model is asked about. It may be nil.
	Asking func(number int)
	// Preview, in a dry run, receives each incident that would be stored.
	Preview func(incident.Incident) error
	// Progress hears how many records have been stored, and of how many. It hears zero while they are being checked.
	Progress func(done, total int)
}

// Imported counts what an import did, or in a dry run would do.
type Imported struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Skipped   int `json:"skipped"`
	// Skips says why.
	Skips []Skip `json:"skips"`
	// Proposals counts the fixes that were read from prose and wait for review.
	Proposals int `json:"proposals"`
	// Events and KnownEvents count the new and the old events of event logs.
	Events      int  `json:"events"`
	KnownEvents int  `json:"known_events"`
	DryRun      bool `json:"dry_run"`
}

// A Skip is one reason for which records were left out.
type Skip struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// First locates the first of them.
	First string `json:"first"`
}

func (t *Imported) skip(reason, where string) {
	const maxReasons = 20
	t.Skipped++
	if len(t.Skips) >= maxReasons {
		reason = "other reasons"
	}
	if i := slices.IndexFunc(t.Skips, func(s Skip) bool { return s.Reason == reason }); i >= 0 {
		t.Skips[i].Count++
	} else {
		t.Skips = append(t.Skips, Skip{reason, 1, where})
	}
}

// An importer carries out one [Import].
type importer struct {
	Import
	desk    *Desk
	command memory.Command
	tally   Imported
	total   int
	done    int
	// supplements wait until the incidents that they add to are in.
	supplements []history.Record
	// previewed holds the keys that a dry run would have added by now.
	previewed map[incident.Key]bool
}

// Import checks all the sources whole, and then stores what is new in them, in
// batches. If it is interrupted, running it again completes it.
func (d *Desk) Import(ctx context.Context, request Import) (Imported, error) {
	im := &importer{
		Import: request, desk: d, command: memory.Command{Author: d.Author},
		tally: Imported{Skips: []Skip{}, DryRun: request.DryRun}, previewed: map[incident.Key]bool{},
	}
	if im.Progress == nil {
		im.Progress = func(int, int) {}
	}
	if err := im.checkExtraction(); err != nil {
		return Imported{}, err
	}
	logs := slices.DeleteFunc(slices.Clone(request.Sources), func(s Source) bool { return !isEventLog(s.Path) })
	im.Sources = slices.DeleteFunc(slices.Clone(request.Sources), func(s Source) bool { return slices.Contains(logs, s) })

	few, err := im.check(ctx)
	if err == nil {
		err = im.checkLogs(ctx, logs)
	}
	if err != nil {
		return Imported{}, err
	}
	batches := im.readAhead(ctx)
	if im.total <= importBatch {
		batches = func(yield func([]history.Record, error) bool) { yield(im.withProposals(few), nil) }
	}
	for batch, err := range batches {
		if err == nil {
			err = im.store(ctx, batch)
		}
		if err != nil {
			return im.tally, err
		}
	}
	if err := im.storeSupplements(ctx); err != nil {
		return im.tally, err
	}
	if err := im.extract(ctx); err != nil {
		return im.tally, err
	}
	return im.tally, im.storeLogs(ctx, logs)
}

// records yields the records of all the histories.
func (im *importer) records(ctx context.Context, warn func(string)) iter.Seq2[history.Record, error] {
	return func(yield func(history.Record, error) bool) {
		for _, source := range im.Sources {
			opts := im.Options
			opts.Name, opts.Warn = source.Name, warn
			for record, err := range history.ReadFile(source.Path, opts) {
				if err != nil {
					err = InputError{err}
				} else {
					err = ctx.Err()
				}
				if !yield(record, err) || err != nil {
					return
				}
			}
		}
	}
}

// check reads everything once and sorts out what will not be stored.
// It returns the incidents, if they are few enough to need no second reading.
func (im *importer) check(ctx context.Context) ([]history.Record, error) {
	var few []history.Record
	for record, err := range im.records(ctx, im.Warn) {
		switch {
		case err != nil:
			return nil, err
		case record.Bad != nil && !im.SkipBad:
			return nil, Invalid("%s: %w; nothing was imported (--skip-bad leaves such records out)", record.Where, record.Bad)
		case record.Bad != nil:
			im.tally.skip(im.desk.Redactor.Text(record.Bad.Error()), record.Where)
		case record.Skipped != "":
			im.tally.skip(record.Skipped, record.Where)
		case record.Supplement:
			im.supplements = append(im.supplements, record)
		default:
			if im.total++; im.total <= importBatch {
				few = append(few, record)
			} else if few = nil; im.total%importBatch == 0 {
				im.Progress(0, im.total)
			}
		}
	}
	return few, im.placeSupplements(ctx)
}

// readAhead reads the incidents again, one batch ahead of whoever stores them.
func (im *importer) readAhead(ctx context.Context) iter.Seq2[[]history.Record, error] {
	return func(yield func([]history.Record, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		batches := make(chan []history.Record)
		var failure error
		go func() {
			defer close(batches)
			var batch []history.Record
			for record, err := range im.records(ctx, nil) {
				if failure = err; err != nil {
					return
				}
				if record.Bad == nil && record.Skipped == "" && !record.Supplement {
					if batch = append(batch, record); len(batch) == importBatch {
						batches <- im.withProposals(batch)
						batch = nil
					}
				}
			}
			batches <- im.withProposals(batch)
		}()
		defer func() {
			cancel()
			for range batches { //nolint:revive // lets the reader finish
			}
		}()
		for batch := range batches {
			if !yield(batch, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}

// withProposals reads fixes out of the prose of the records that say nothing about them.
// Secrets go first, lest a quote cut one short of being recognised.
func (im *importer) withProposals(batch []history.Record) []history.Record {
	for i := range batch {
		in := &batch[i].Incident
		if batch[i].Document == "" && len(in.Actions)+len(in.Proposed) == 0 && (in.Key.IsZero() || in.Source != "") {
			told := *in
			told.Notes = redact.Copy(im.desk.Redactor, in.Notes)
			in.Proposed = prose.Propose(told)
		}
	}
	return batch
}

func (im *importer) store(ctx context.Context, batch []history.Record) error {
	if len(batch) == 0 {
		return nil
	}
	incidents := make([]incident.Incident, len(batch))
	for i, record := range batch {
		incidents[i] = record.Incident
	}
	effects, err := im.apply(ctx, incidents)
	if err != nil {
		if im.done > 0 {
			err = fmt.Errorf("%w; the first %d records are in, and importing again adds the rest", err, im.done)
		}
		return err
	}
	for i, effect := range effects {
		switch effect {
		case memory.Added:
			im.tally.Added++
			im.tally.Proposals += len(undecided(incidents[i]))
		case memory.Updated:
			im.tally.Updated++
		case memory.Unchanged:
			im.tally.Unchanged++
		case memory.WasForgotten:
			im.tally.skip("it was forgotten", batch[i].Where)
		}
	}
	im.done += len(batch)
	im.Progress(min(im.done, im.total), im.total)
	return nil
}

func (im *importer) apply(ctx context.Context, incidents []incident.Incident) (effects []memory.Effect, err error) {
	if !im.DryRun {
		err = im.desk.Store.Update(ctx, &im.command, func(w *memory.Writer) error {
			effects = w.Import(incidents)
			return nil
		})
		return effects, err
	}
	err = im.desk.Store.View(ctx, func(r *memory.Reader) error {
		for i, in := range incidents {
			var effect memory.Effect
			if incidents[i], effect = im.desk.Store.Preview(r, in); effect == memory.Added && im.previewed[incidents[i].Key] {
				effect = memory.Updated
			}
			effects, im.previewed[incidents[i].Key] = append(effects, effect), true
		}
		return nil
	})
	for i := 0; err == nil && im.Preview != nil && i < len(incidents); i++ {
		if effects[i] == memory.Added || effects[i] == memory.Updated {
			err = im.Preview(incidents[i])
		}
	}
	return effects, err
}
