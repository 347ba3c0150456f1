package memory

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"dejavu/incident"
)

// seed makes a property test repeatable and quick, unless the command line says otherwise.
func seed(t *testing.T, checks int) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": fmt.Sprint(checks), "rapid.nofailfile": "true"} {
		if !given[name] {
			require.NoError(t, flag.Lookup(name).Value.Set(value))
		}
	}
}

func TestAnyOrderOfArrivalGivesTheSameState(t *testing.T) {
	seed(t, 30)
	root, made := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		fresh := func() *bank {
			made++
			return bankIn(t, filepath.Join(root, fmt.Sprint(made)))
		}
		team := []*bank{fresh(), fresh(), fresh()}
		all := work(t, team)

		for _, b := range team {
			rebuilt := fresh()
			rebuilt.receive(b.events())
			require.Empty(t, read(b, (*Reader).digest).differences(read(rebuilt, (*Reader).digest)), "kept rows against rebuilt ones")
		}
		model := fresh()
		model.receive(all)
		for _, b := range []*bank{team[0], fresh()} {
			for batch := range slices.Chunk(rapid.Permutation(all).Draw(t, "order"), rapid.IntRange(3, 30).Draw(t, "batch")) {
				b.receive(batch)
			}
			require.Equal(t, read(model, observe), read(b, observe))
			byPosition := func(name string) bool { return name == "log" || name == "chains" || name == "subjects" }
			require.Empty(t, slices.DeleteFunc(read(b, (*Reader).digest).differences(read(model, (*Reader).digest)), byPosition))
		}
	})
}

// work has a team write, exchange logs and roll files back. It returns every version of every event.
func work(t *rapid.T, team []*bank) []Event {
	var all []Event
	saved := map[*bank][]byte{}
	for range rapid.IntRange(10, 40).Draw(t, "steps") {
		b := team[rapid.IntRange(0, len(team)-1).Draw(t, "bank")]
		switch step := rapid.IntRange(0, 11).Draw(t, "step"); {
		case step == 10:
			b.receive(team[rapid.IntRange(0, len(team)-1).Draw(t, "from")].events())
		case step == 11 && saved[b] == nil:
			saved[b], _ = os.ReadFile(b.Path())
		case step == 11: // the same file, older, so that its chain forks
			require.NoError(t, os.WriteFile(b.Path(), saved[b], 0o600))
		default:
			b.as(pick(t, "sre-1", "sre-2"), func(w *Writer) { command(t, w) })
		}
		for _, event := range b.events() {
			if !slices.ContainsFunc(all, func(e Event) bool { return e.PayloadHash == event.PayloadHash && len(e.Payload) == len(event.Payload) }) {
				all = append(all, event)
			}
		}
	}
	return all
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "pick") }

// command writes one random command, on so few subjects and words that they collide.
func command(t *rapid.T, w *Writer) {
	subject := func() incident.Key { return key(pick(t, "a", "b", "c", "d")) }
	title := pick(t, "Disk full", "disk FULL", "Pool exhausted", "!!!")
	episodes := []incident.Episode{{Identity: pick(t, "x", "y", "z"), Start: pick(t, time.Time{}, hour(-1)), End: pick(t, time.Time{}, hour(0))}}
	verdict := incident.NewVerdict(pick(t, "Restart", "Roll back"), pick(t, incident.Worked, incident.Failed, incident.Worse))
	note := incident.Note{Text: pick(t, "the replica swaps", "rotation was off")}
	proposal := incident.Proposal{Action: "Rotate logs", Quote: note.Text}
	service := pick(t, "", "api", "web")
	opens := func() {
		w.Open(subject(), incident.Alert{Title: title, Service: service, Labels: pick(t, nil, map[string]string{incident.NameLabel: "Full"})}, episodes)
	}
	imports := func() {
		w.Import([]incident.Incident{{
			Key: subject(), ID: pick(t, "", "T-1", "T-2"), Title: pick(t, title, ""), Service: service, OpenedAt: pick(t, hour(-2), hour(-3)),
			UpdatedAt: pick(t, time.Time{}, hour(1), hour(2)), Actions: []incident.Verdict{verdict}, Notes: []incident.Note{note},
			Episodes: pick(t, nil, episodes),
		}})
	}
	commands := []func(){
		opens, imports, opens, imports,
		func() { w.Verdict(subject(), verdict) },
		func() { _, _ = w.Undo() },
		func() { w.Join(subject(), episodes, []incident.Change{{Summary: "Tidy", Files: []string{"pool.go"}}}) },
		func() { w.Note(subject(), note.Text, []incident.Proposal{proposal}) },
		func() { w.Review(subject(), proposal, incident.Rejected) },
		func() { w.Resolve(subject(), "", "a leak", nil) },
		func() { w.Reopen(subject()) },
		func() { w.Edit(subject(), Edit{Title: &title, Service: &service}) },
		func() {
			w.Link(subject(), subject(), pick(t, incident.SameKind, incident.DifferentKind, incident.Duplicate))
		},
		func() { w.RuleOnAction("Restart", pick(t, "", "Roll back")) },
		func() { w.AddFact(key("fact"), NewFact{Text: note.Text}) },
		func() { w.ForgetNote(subject(), note) },
		func() { w.ForgetVerdict(subject(), verdict) },
		func() { w.Forget(subject()) },
	}
	for range pick(t, 1, 2, 3) {
		commands[rapid.IntRange(0, len(commands)-1).Draw(t, "command")]()
	}
}

// An observation is all that a caller can learn from a bank.
type observation struct {
	Incidents   []incident.Incident
	Facts       []incident.Fact
	Corrections incident.Corrections
	Services    []string
	Recalled    []string
	Log         []Event
}

func observe(r *Reader) observation {
	o := observation{Incidents: r.List(Filter{}, 100), Facts: r.Facts(), Corrections: r.Corrections(), Services: r.Services()}
	for _, term := range incident.Terms("disk full pool exhausted restart replica leak api") {
		for posting := range r.Postings(term) {
			profile := r.Profile(posting.Profile)
			found := fmt.Append(nil, term, r.Spread(term), posting.Place, profile, r.Census().Lengths[posting.Profile])
			for _, shelf := range []incident.Shelf{incident.Judged, incident.Unjudged, incident.Harmful} {
				for _, precedent := range r.Precedents([]incident.Signature{profile.Signature}, shelf, 100) {
					found = fmt.Append(found, shelf, *precedent)
				}
			}
			o.Recalled = append(o.Recalled, string(found))
		}
	}
	slices.Sort(o.Recalled)
	for _, head := range r.Heads() {
		for link := range r.Chain(head.Origin, 1) {
			event, _ := r.Event(link)
			o.Log = append(o.Log, event)
		}
	}
	return o
}

// foreign returns the first event of another origin.
func foreign(eventType string, subject incident.Key, body string) Event {
	payload := append(make([]byte, saltSize), body...)
	return Event{Origin: incident.NewKey(), Seq: 1, Clock: 1, Type: eventType, Subject: subject, PayloadHash: sha256.Sum256(payload), Payload: payload}
}

func TestEventsThatCannotBeReadAreKeptAndSkipped(t *testing.T) {
	b, record := newBank(t), history(1)[0]
	b.load(record)
	before := b.find("T-0")
	strangers := []Event{
		foreign("incident.escalated", before.Key, `{"at":"2031-01-01T00:00:00Z","text":"to the vendor","level":2}`),
		foreign("weather.changed", key("sky"), `not JSON`),
		foreign(judged, before.Key, `{"text":"a verdict without one"}`),
		foreign(imported, key("other"), `{"record":7}`),
	}
	assert.Equal(t, len(strangers), b.receive(strangers))
	assert.Zero(t, b.receive(strangers))
	assert.Equal(t, strangers, b.events()[1:])
	assert.Equal(t, before, b.find("T-0"))
	assert.Equal(t, []string{"T-0"}, b.list(Filter{}))
}

func TestABadEventFailsItsWholeBatch(t *testing.T) {
	for name, spoil := range map[string]func(*Event){
		"another payload": func(e *Event) { e.Payload[saltSize] = '[' },
		"no origin":       func(e *Event) { e.Origin = incident.Key{} },
		"no previous":     func(e *Event) { e.Seq = 2 },
	} {
		b, bad := newBank(t), foreign(noted, key("a"), `{}`)
		spoil(&bad)
		_, err := b.Receive(t.Context(), []Event{foreign(noted, key("a"), `{}`), bad})
		require.ErrorIs(t, err, ErrBadEvent, name)
		assert.Empty(t, b.events(), name)
	}
}

func TestACopyOfTheFileWritesUnderItsOwnOrigin(t *testing.T) {
	original, clone := newBank(t), newBank(t)
	original.load(history(1)...)
	require.NoError(t, os.CopyFS(clone.dir, os.DirFS(original.dir)))
	for _, b := range []*bank{original, clone} {
		b.write(func(w *Writer) { w.AddFact(incident.NewKey(), NewFact{Text: "true"}) })
	}
	assert.Len(t, read(original, (*Reader).Heads), 1)
	assert.Len(t, read(clone, (*Reader).Heads), 2)
}
