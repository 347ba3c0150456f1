package oncall

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"

	"dejavu/memory"
)

// maxEventLine allows for the largest record, in base64, and its envelope.
const maxEventLine = 32 << 20

// isEventLog reports whether a file is what `dejavu export --events` writes.
func isEventLog(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false // the history reader says why
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 1024)
	n, _ := io.ReadFull(file, start)
	return bytes.Contains(start[:n], []byte(`"event"`)) && bytes.Contains(start[:n], []byte(`"origin"`)) && bytes.Contains(start[:n], []byte(`"previous"`))
}

// events yields a log's events, each verified. With SkipBad, onBad hears of the lines that are left out.
func (im *importer) events(log Source, onBad func(reason, where string)) iter.Seq2[memory.Event, error] {
	return func(yield func(memory.Event, error) bool) {
		name := cmp.Or(log.Name, log.Path)
		file, err := os.Open(log.Path)
		if err != nil {
			yield(memory.Event{}, InputError{err})
			return
		}
		defer func() { _ = file.Close() }()
		lines := bufio.NewScanner(file)
		lines.Buffer(nil, maxEventLine)
		for number := 1; lines.Scan(); number++ {
			line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
			if len(line) == 0 {
				continue
			}
			var event memory.Event
			switch err := json.Unmarshal(line, &event); {
			case err != nil && im.SkipBad:
				onBad(err.Error(), fmt.Sprintf("%s line %d", name, number))
			case err != nil:
				yield(event, Invalid("%s line %d: %w; nothing was imported (--skip-bad leaves such lines out)", name, number, err))
				return
			case !yield(event, nil):
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(memory.Event{}, Invalid("%s: %w", name, err))
		}
	}
}

func (im *importer) checkLogs(ctx context.Context, logs []Source) error {
	for _, log := range logs {
		for _, err := range im.events(log, im.tally.skip) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (im *importer) storeLogs(ctx context.Context, logs []Source) error {
	var batch []memory.Event
	for _, log := range logs {
		for event, err := range im.events(log, func(string, string) {}) {
			if err != nil {
				return err
			}
			if batch = append(batch, event); len(batch) == importBatch {
				if err := im.storeEvents(ctx, batch); err != nil {
					return err
				}
				batch = nil
			}
		}
	}
	return im.storeEvents(ctx, batch)
}

func (im *importer) storeEvents(ctx context.Context, batch []memory.Event) (err error) {
	if len(batch) == 0 {
		return nil
	}
	added := 0
	if im.DryRun {
		err = im.desk.Store.View(ctx, func(r *memory.Reader) error {
			for _, event := range batch {
				if _, known := r.Event(memory.Link{Origin: event.Origin, Seq: event.Seq, Hash: event.Hash()}); !known {
					added++
				}
			}
			return nil
		})
	} else {
		added, err = im.desk.Store.Receive(ctx, batch)
	}
	if err == nil {
		im.tally.Events += added
		im.tally.KnownEvents += len(batch) - added
	}
	return err
}
