package oncall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dejavu/analyzer/model"
	"dejavu/incident"
	"dejavu/incident/history"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// maxDiscards is how many useless replies in a row show that the model is not up to the task.
const maxDiscards = 3

// An extractor has a model read the prose of the records that an import has stored.
type extractor struct {
	*importer
	client *model.Client
	// read holds the key of each incident that a model has read, and a receipt for each text.
	read map[string]bool
	// asked and unread count texts, and fault says why some are unread.
	asked, unread, discards int
	fault                   error
}

// checkExtraction refuses an import that asks for a model which the settings do not give.
func (im *importer) checkExtraction() error {
	if !im.AskModel {
		return nil
	}
	if _, err := im.desk.chatModel(); err != nil {
		return Invalid("--extract model needs a model: %w", err)
	}
	return nil
}

// extract adds a model's proposals to the incidents that have no verdict.
// A model that fails costs one warning, and importing again asks about the rest.
func (im *importer) extract(ctx context.Context) error {
	if !im.AskModel {
		return nil
	}
	warn := im.Warn
	if warn == nil {
		warn = func(string) {}
	}
	if im.DryRun {
		warn("a dry run does not ask the model")
		return nil
	}
	client, err := im.desk.chatModel()
	if err != nil {
		return err
	}
	e := &extractor{importer: im, client: client, read: map[string]bool{}}
	receipts, _ := os.ReadFile(e.receiptsPath()) // without them, the model is asked again
	for line := range strings.FieldsSeq(string(receipts)) {
		e.read[line] = true
	}
	if err := e.readAll(ctx); err != nil {
		return err
	}
	if e.unread > 0 {
		warn(fmt.Sprintf("the model left %d of the incidents unread, and importing again asks about those: %v", e.unread, e.fault))
	} else if e.fault != nil {
		warn(e.fault.Error())
	}
	return nil
}

func (e *extractor) readAll(ctx context.Context) error {
	for record, err := range e.records(ctx, nil) {
		if err == nil && record.Bad == nil && record.Skipped == "" && !record.Supplement {
			err = e.readOne(ctx, record)
		}
		if err != nil {
			return err
		}
	}
	for _, record := range e.supplements {
		if err := e.readOne(ctx, record); err != nil {
			return err
		}
	}
	return nil
}

func (e *extractor) readOne(ctx context.Context, record history.Record) error {
	if record.Document == "" && len(record.Incident.Notes) == 0 {
		return nil
	}
	told := redact.Copy(e.desk.Redactor, record.Incident)
	var in incident.Incident
	var exists bool
	if err := e.desk.Store.View(ctx, func(r *memory.Reader) error {
		in, exists = r.Incident(told.ImportKey())
		return nil
	}); err != nil || !exists || len(in.Actions) > 0 {
		return err
	}
	text, notes := proseOf(record.Document, told.Notes, in)
	switch {
	case text == "" || e.read[e.receipt(in, text)]:
		return nil
	case !e.read[in.Key.String()] && slices.ContainsFunc(in.Proposed, e.isOurs):
		e.keep(in, text) // it was read on another machine, or before the cache was emptied
		return nil
	}
	proposals, ok := e.ask(ctx, text)
	if !ok {
		e.unread++
		return ctx.Err()
	}
	proposals = slices.DeleteFunc(proposals, func(p incident.Proposal) bool {
		return slices.ContainsFunc(in.Proposed, func(known incident.Proposal) bool {
			return known.Worked == p.Worked && incident.ActionKey(known.Action) == incident.ActionKey(p.Action)
		})
	})
	if len(proposals) > 0 {
		// The notes go along so that forgetting one erases the proposals that quote it.
		if _, err := e.apply(ctx, []incident.Incident{{Key: in.Key, Notes: notes, Proposed: proposals}}); err != nil {
			return err
		}
		e.tally.Proposals += len(proposals)
		in.Proposed = append(in.Proposed, proposals...)
	}
	e.keep(in, text)
	return nil
}

// ask returns a text's proposals, unless the model fails or has been given up on.
func (e *extractor) ask(ctx context.Context, text string) ([]incident.Proposal, bool) {
	if e.discards >= maxDiscards {
		return nil, false
	}
	if e.asked++; e.Asking != nil {
		e.Asking(e.asked)
	}
	proposals, err := e.client.Extract(ctx, text)
	switch {
	case err == nil:
		e.discards = 0
		return proposals, true
	case isOutage(err):
		e.discards = maxDiscards
	default:
		e.discards++
	}
	e.fault = err
	return nil, false
}

// proseOf returns what there is to read about an incident, and the notes in it.
// A note that was forgotten is not sent, and so neither is a document that holds one.
func proseOf(document string, notes []incident.Note, in incident.Incident) (string, []incident.Note) {
	kept := slices.DeleteFunc(slices.Clone(notes), func(note incident.Note) bool {
		return !slices.ContainsFunc(in.Notes, func(stored incident.Note) bool { return stored.Text == note.Text })
	})
	if document != "" && len(kept) == len(notes) {
		return document, kept
	}
	var texts []string
	for _, note := range kept {
		texts = append(texts, note.Text)
	}
	return strings.Join(texts, "\n\n"), kept
}

// receipt is a hash of a text, the model and what the incident holds from that model.
// So a changed text or model is asked again, and so is an import that was undone.
func (e *extractor) receipt(in incident.Incident, text string) string {
	parts := []string{in.Key.String(), e.desk.Config.Model.Name, text}
	for _, proposal := range in.Proposed {
		if e.isOurs(proposal) {
			parts = append(parts, proposal.Digest())
		}
	}
	return incident.KeyOf(parts...).String()
}

func (e *extractor) isOurs(p incident.Proposal) bool {
	return p.By != "" && (p.By == e.desk.Config.Model.Name || p.By == e.desk.Config.Model.Fallback)
}

func (e *extractor) receiptsPath() string { return filepath.Join(e.desk.cacheDir(), "extracted") }

// keep writes a receipt down at once, so that an interrupted import resumes where it was.
func (e *extractor) keep(in incident.Incident, text string) {
	key, receipt := in.Key.String(), e.receipt(in, text)
	e.read[key], e.read[receipt] = true, true
	_ = os.MkdirAll(e.desk.cacheDir(), 0o700) // opening reports the failure
	file, err := os.OpenFile(e.receiptsPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		_, err = file.WriteString(key + " " + receipt + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		e.fault = cmp.Or(e.fault, fmt.Errorf("the next import will ask the model again: %w", err))
	}
}
