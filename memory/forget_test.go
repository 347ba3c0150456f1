package memory

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

// private is a word that is its own stem, so that the index holds it as it is.
const private = "zqxjk"

func TestForgottenTextLeavesTheDisk(t *testing.T) {
	subject := key("a")
	note, verdict := incident.Note{Text: "The account of " + private + " was locked"}, incident.Verdict{Action: "Unlock", Note: private}
	quote := []incident.Proposal{{Action: "Unlock", Quote: note.Text}}
	record := incident.Incident{Key: subject, Title: "Disk almost full"}
	imports := func(change func(*incident.Incident)) func(*Writer) {
		next := record
		change(&next)
		return func(w *Writer) { w.Import([]incident.Incident{next}) }
	}
	forgetsAll := func(w *Writer) { w.Forget(subject) }
	forgetsNote := func(w *Writer) { w.ForgetNote(subject, note) }
	forgetsVerdict := func(w *Writer) { w.ForgetVerdict(subject, verdict) }

	for name, tc := range map[string]struct {
		record, forget func(*Writer)
		incidents      int
	}{
		"an incident": {imports(func(in *incident.Incident) {
			in.ID, in.Title, in.Service, in.Description = private, private, private, private
			in.Changes = []incident.Change{{Summary: private, Files: []string{private}}}
		}), forgetsAll, 40},
		"the title of a shared profile": {imports(func(in *incident.Incident) {
			in.Title, in.OpenedAt = "Disk almost full 10.9.8.7", hour(9)
			in.Description = private
		}), forgetsAll, 40},
		"a note":              {func(w *Writer) { w.Note(subject, note.Text, quote); w.Propose(subject, quote...) }, forgetsNote, 41},
		"an imported note":    {imports(func(in *incident.Incident) { in.Notes, in.Proposed = []incident.Note{note}, quote }), forgetsNote, 41},
		"a verdict":           {func(w *Writer) { w.Verdict(subject, verdict) }, forgetsVerdict, 41},
		"an imported verdict": {imports(func(in *incident.Incident) { in.Actions = []incident.Verdict{verdict} }), forgetsVerdict, 41},
		"a fact": {
			func(w *Writer) { w.AddFact(key("fact"), NewFact{Text: private}); w.SupersedeFact(key("fact"), "newer") },
			func(w *Writer) { w.Forget(key("fact")) }, 41,
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, replica := usedBank(t), newBank(t)
			b.load(record)
			b.write(tc.record)
			oldLog := b.events()
			replica.receive(oldLog)
			b.backUp()
			b.overwrite(b.bytes()[:os.Getpagesize()*20])
			b.repair()
			require.NoError(t, os.CopyFS(filepath.Join(b.dir, draftDir), os.DirFS(replica.dir)))
			require.GreaterOrEqual(t, len(b.holders(private)), 3)

			b.write(tc.forget)
			replica.receive(b.events())
			for _, b := range []*bank{b, replica} {
				require.True(t, read(b, (*Reader).NeedsScrub))
				require.NoError(t, b.Scrub(t.Context()))
				assert.False(t, read(b, (*Reader).NeedsScrub))
				assert.Empty(t, b.holders(private))
				assert.Empty(t, b.holders("10.9.8.7"))
				assert.Empty(t, b.check().Problems)
				assert.Len(t, b.list(Filter{}), tc.incidents)
			}

			b.receive(oldLog)
			assert.Empty(t, b.holders(private), "an old log brings nothing back")
			b.overwrite(nil)
			b.repair()
			b.receive(oldLog)
			assert.Empty(t, b.holders(private), "nor does it after a restore")
		})
	}
}

func TestAnImportDoesNotBringBackWhatWasForgotten(t *testing.T) {
	b, records := newBank(t), history(2)
	records[1].Notes = []incident.Note{{Text: private}, {Text: "harmless"}}
	b.load(records...)
	b.write(func(w *Writer) {
		w.Forget(records[0].ImportKey())
		w.ForgetNote(records[1].ImportKey(), records[1].Notes[0])
	})
	require.NoError(t, b.Scrub(t.Context()))

	assert.Equal(t, []Effect{WasForgotten, Unchanged}, b.load(records...))
	records[1].RootCause = "a leak"
	assert.Equal(t, []Effect{Updated}, b.load(records[1]))
	assert.Equal(t, []string{"harmless"}, texts(b.find("T-1").Notes))
	assert.Empty(t, b.holders(private))
}

func TestForgettingANoteChangesNothingElse(t *testing.T) {
	b := newBank(t)
	b.load(incident.Incident{ID: "T-1", Title: "A slip of the pen", Notes: []incident.Note{{Text: private}}})
	b.load(incident.Incident{ID: "T-1", Title: "Corrected"})
	want := b.find("T-1")
	b.write(func(w *Writer) { w.ForgetNote(want.Key, want.Notes[0]) })
	want.Notes = nil
	assert.Equal(t, want, b.find("T-1"))
}

func TestATombstoneErasesWhatArrivesAfterIt(t *testing.T) {
	source, b := newBank(t), newBank(t)
	source.load(incident.Incident{Key: key("a"), Title: private})
	oldLog := source.events()
	source.write(func(w *Writer) { w.Forget(key("a")) })

	b.receive(slices.Concat(source.events()[1:], oldLog))
	assert.Empty(t, b.holders(private))
}

func TestARepairBeforeTheScrubLeavesItDue(t *testing.T) {
	b := usedBank(t)
	b.load(incident.Incident{Key: key("a"), Title: private})
	b.backUp()
	b.write(func(w *Writer) { w.Forget(key("a")) })
	file := b.bytes()
	clear(file[:2*os.Getpagesize()])
	b.overwrite(file)

	b.repair()
	assert.Len(t, b.list(Filter{}), 40)
	require.True(t, read(b, (*Reader).NeedsScrub))
	require.NoError(t, b.Scrub(t.Context()))
	assert.Empty(t, b.holders(private))
}

func TestSecretsAreRedactedInEveryKindOfEvent(t *testing.T) {
	const secret = "password=" + private
	b, subject := newBank(t), key("a")
	changes := []incident.Change{{Summary: secret, Files: []string{secret}, Ref: secret}}
	b.as(secret, func(w *Writer) {
		w.Open(subject, incident.Alert{Title: secret, Labels: map[string]string{secret: secret, "db_password": private}}, []incident.Episode{{Identity: secret}})
		w.Join(subject, nil, changes)
		w.Verdict(subject, incident.Verdict{Action: secret, Note: secret, Command: secret})
		w.Note(subject, secret, []incident.Proposal{{Action: secret, Quote: secret}})
		w.Resolve(subject, "", secret, changes)
		w.Edit(subject, Edit{Description: new(secret), Files: &[]string{secret}})
		w.RuleOnAction(secret, secret)
		w.AddFact(key("fact"), NewFact{Text: secret, Service: secret})
		w.ProposeFinding(incident.Finding{Key: key("finding"), Text: secret, Evidence: []incident.Key{subject}})
		w.Import([]incident.Incident{{ID: secret, Title: secret, URL: secret, Notes: []incident.Note{{By: secret, Text: secret}}}})
	})
	assert.Empty(t, b.holders(private))
	assert.NotEmpty(t, b.holders("password=[redacted]"))
}
