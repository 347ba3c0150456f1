package memory

import (
	"slices"
	"strings"

	"dejavu/incident"
)

// Forget erases every payload of an incident or a fact, past and future. It cannot be undone.
// The text lingers in the file's free pages and in backups until [Store.Scrub] has run.
func (w *Writer) Forget(key incident.Key) {
	for _, subject := range w.members(key) {
		w.append(forgotten, subject, payload{})
	}
	w.index.settle()
}

// ForgetNote erases one note of an incident, and the proposals that quote it, as [Writer.Forget] does.
func (w *Writer) ForgetNote(key incident.Key, note incident.Note) {
	w.erase(key, noteDigest(note), func(e *entry) bool {
		return e.Type == noted && e.says.Text == note.Text ||
			e.Type == proposed && slices.ContainsFunc(e.says.Proposals, func(p incident.Proposal) bool { return quotes(p.Quote, note.Text) })
	})
}

// ForgetVerdict erases one verdict of an incident as [Writer.Forget] does.
func (w *Writer) ForgetVerdict(key incident.Key, verdict incident.Verdict) {
	digest := verdictDigest(verdict)
	w.erase(key, digest, func(e *entry) bool {
		return e.Type == judged && verdictDigest(*e.says.Verdict) == digest ||
			e.Type == proposed && slices.ContainsFunc(e.says.Proposals, func(p incident.Proposal) bool { return p.Action == verdict.Action })
	})
}

// erase erases the events that hold one item. An import that holds it is written
// again without it, and so are the imports after that one, which must still overrule it.
func (w *Writer) erase(key incident.Key, digest string, holds func(*entry) bool) {
	stripped := func(e *entry) incident.Incident { return withoutErased(*e.says.Record, []string{digest}) }
	isHit := func(e *entry) bool {
		return e.says != nil && (holds(e) || e.Type == imported && !sameJSON(stripped(e), *e.says.Record))
	}
	members := w.members(key)
	imports := importsInOrder(w.story(members...))
	if first := slices.IndexFunc(imports, isHit); first >= 0 {
		for _, e := range imports[first:] {
			w.append(imported, e.Subject, payload{Record: new(stripped(e))})
		}
	}
	for _, subject := range members {
		var hashes []Hash
		for _, e := range w.entries(subject) {
			if isHit(e) {
				hashes = append(hashes, e.hash)
			}
		}
		w.append(erased, subject, payload{Events: hashes, Digests: []string{digest}})
	}
	w.index.settle()
}

// Forgotten reports whether a subject was erased for good.
func (r *Reader) Forgotten(key incident.Key) bool { return readTombstones(r.entries(key)).all }

// Erases returns what an event erases: all the other payloads of its subject,
// or those of the listed events. Most erase nothing.
func (e Event) Erases() (all bool, events []Hash) {
	if e.Type != forgotten && e.Type != erased {
		return false, nil
	}
	t := readTombstones([]*entry{newEntry(e, 0)})
	return t.all, t.events
}

// Erasable reports whether a tombstone can erase the event's payload. Those of
// tombstones and retractions hold no text, and must stay for every replica to obey them.
func (e Event) Erasable() bool { return !e.isBookkeeping() }

// tombstones says which of a subject's payloads must not be kept.
type tombstones struct {
	all    bool
	events []Hash
}

func readTombstones(entries []*entry) tombstones {
	var t tombstones
	for _, e := range entries {
		t.all = t.all || e.Type == forgotten
		if e.Type == erased && e.says != nil {
			t.events = append(t.events, e.says.Events...)
		}
	}
	return t
}

func (t tombstones) cover(e *entry) bool {
	return e.Erasable() && (t.all || slices.Contains(t.events, e.hash))
}

// applyTombstones erases what a subject's tombstones cover, whichever arrived first.
func (w *Writer) applyTombstones(subject incident.Key) {
	t := readTombstones(w.entries(subject))
	for _, e := range w.entries(subject) {
		if e.Payload != nil && t.cover(e) {
			w.replacePayload(subject, e.position, nil)
			w.markUnscrubbed()
		}
	}
}

func (w *Writer) replacePayload(subject incident.Key, at Position, body []byte) {
	w.index.touch(subject)
	for _, e := range w.entries(subject) {
		if e.position == at {
			e.Payload = body
			*e = *newEntry(e.Event, at)
			w.tables[logTable].put(at.key(), e.encode())
		}
	}
}

func noteDigest(note incident.Note) string { return incident.Digest("note\x00" + note.Text) }

func verdictDigest(v incident.Verdict) string {
	return incident.Digest(strings.Join([]string{"verdict", v.Action, string(v.Outcome()), v.Note, v.Command}, "\x00"))
}

// erasedDigests returns the digests of the notes and verdicts that no import may bring back.
func erasedDigests(story []*entry) []string {
	var digests []string
	for _, e := range story {
		if e.Type == erased {
			digests = append(digests, e.says.Digests...)
		}
	}
	return digests
}

// withoutErased returns a record without the notes and verdicts that have the digests.
// When a note goes, so do the proposals that share a run of words with it.
func withoutErased(record incident.Incident, digests []string) incident.Incident {
	if len(digests) == 0 {
		return record
	}
	record.Actions = slices.DeleteFunc(slices.Clone(record.Actions), func(v incident.Verdict) bool {
		return slices.Contains(digests, verdictDigest(v))
	})
	record.Notes = slices.DeleteFunc(slices.Clone(record.Notes), func(note incident.Note) bool {
		gone := slices.Contains(digests, noteDigest(note))
		if gone {
			record.Proposed = slices.DeleteFunc(slices.Clone(record.Proposed), func(p incident.Proposal) bool {
				return quotes(p.Quote, note.Text)
			})
		}
		return gone
	})
	return record
}

// quotes reports whether a quote has three terms in a row from a text, or all of the shorter of the two.
func quotes(quote, text string) bool {
	quoted, source := incident.Terms(quote), incident.Terms(text)
	run := max(1, min(3, len(quoted), len(source)))
	for i := 0; i+run <= len(quoted); i++ {
		for j := 0; j+run <= len(source); j++ {
			if slices.Equal(quoted[i:i+run], source[j:j+run]) {
				return true
			}
		}
	}
	return false
}
