package memory

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestWhichTitleWins(t *testing.T) {
	subject := key("a")
	imports := func(title string, updated time.Time, status incident.Status) func(*Writer) {
		return func(w *Writer) {
			w.Import([]incident.Incident{{Key: subject, Title: title, UpdatedAt: updated, Status: status}})
		}
	}
	edits := func(title string) func(*Writer) { return func(w *Writer) { w.Edit(subject, Edit{Title: &title}) } }
	opens := func(w *Writer) { w.Open(subject, incident.Alert{Title: "loser"}, nil) }
	var undated time.Time

	for name, steps := range map[string][]func(*Writer){
		"a person beats a later import":     {imports("loser", hour(1), ""), edits("winner"), imports("other", hour(9), "")},
		"the newer record, arriving last":   {imports("loser", hour(1), ""), imports("winner", hour(2), "")},
		"the newer record, arriving first":  {imports("winner", hour(2), ""), imports("loser", hour(1), "")},
		"a dated record beats an undated":   {imports("winner", hour(1), ""), imports("loser", undated, "")},
		"a resolved record beats an open":   {imports("winner", undated, incident.Resolved), imports("loser", undated, incident.Open)},
		"between equal records, the clock":  {imports("loser", hour(1), ""), imports("winner", hour(1), "")},
		"between people, the clock":         {opens, edits("other"), edits("winner")},
		"an import beats the alert":         {opens, imports("winner", undated, "")},
		"an import beats a later alert too": {imports("winner", undated, ""), opens},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t)
			for _, step := range steps {
				b.write(step)
			}
			assert.Equal(t, "winner", b.get(subject).Title)
		})
	}
}

func TestALaterEditWinsOnAMachineWithASlowClock(t *testing.T) {
	fast, slow := newBank(t), newBank(t)
	fast.now = hour(1000)
	fast.write(func(w *Writer) {
		w.Open(key("a"), incident.Alert{Title: "Disk full"}, nil)
		w.Edit(key("a"), Edit{Severity: new("SEV3")})
	})
	slow.receive(fast.events())
	slow.write(func(w *Writer) { w.Edit(key("a"), Edit{Severity: new("SEV1")}) })
	fast.receive(slow.events())
	assert.Equal(t, "SEV1", fast.get(key("a")).Severity)
}

func TestStatus(t *testing.T) {
	subject, firing := key("a"), incident.Episode{Identity: "disk", Start: hour(-1)}
	clears := func(w *Writer) {
		w.Join(subject, []incident.Episode{{Identity: "disk", Start: hour(-1), End: hour(0)}}, nil)
	}
	resolves := func(w *Writer) { w.Resolve(subject, incident.SelfHealed, "", nil) }
	reopens := func(w *Writer) { w.Reopen(subject) }
	for name, tc := range map[string]struct {
		steps      []func(*Writer)
		status     incident.Status
		resolution incident.Resolution
		unattended bool
	}{
		"a mere look-up":          {nil, incident.Open, "", true},
		"noted":                   {[]func(*Writer){func(w *Writer) { w.Note(subject, "looking", nil) }}, incident.Open, "", false},
		"resolved":                {[]func(*Writer){resolves}, incident.Resolved, incident.SelfHealed, false},
		"reopened":                {[]func(*Writer){resolves, reopens}, incident.Open, "", false},
		"all alerts cleared":      {[]func(*Writer){clears}, incident.Resolved, incident.Cleared, false},
		"reopened after clearing": {[]func(*Writer){clears, reopens}, incident.Open, "", false},
		"one alert of two cleared": {[]func(*Writer){clears, func(w *Writer) {
			w.Join(subject, []incident.Episode{{Identity: "inodes", Start: hour(0)}}, nil)
		}}, incident.Open, "", true},
		"a person resolved what the tracker has open": {[]func(*Writer){resolves, func(w *Writer) {
			w.Import([]incident.Incident{{Key: subject, Title: "Disk", Status: incident.Open, UpdatedAt: hour(9)}})
		}}, incident.Resolved, incident.SelfHealed, false},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t)
			b.write(func(w *Writer) { w.Open(subject, incident.Alert{Title: "Disk full"}, []incident.Episode{firing}) })
			for _, step := range tc.steps {
				b.write(step)
			}
			in := b.get(subject)
			assert.Equal(t, tc.status, in.Status)
			assert.Equal(t, tc.resolution, in.Resolution)
			assert.Equal(t, tc.unattended, in.Unattended)
			assert.Equal(t, tc.unattended, read(b, (*Reader).Census).Incidents == 0, "a look-up is no precedent")
		})
	}
}

func TestImportEffects(t *testing.T) {
	record := history(1)[0]
	record.UpdatedAt = hour(5)
	changed := func(change func(*incident.Incident)) incident.Incident {
		next := record
		change(&next)
		return next
	}
	for name, tc := range map[string]struct {
		next incident.Incident
		want Effect
	}{
		"the same":                 {record, Unchanged},
		"another id":               {changed(func(in *incident.Incident) { in.ID = "T-9" }), Added},
		"the id of another source": {changed(func(in *incident.Incident) { in.Source = "jira" }), Added},
		"a new cause":              {changed(func(in *incident.Incident) { in.RootCause = "a leak" }), Updated},
		"fewer fields":             {changed(func(in *incident.Incident) { in.Description = "" }), Unchanged},
		"an older record":          {changed(func(in *incident.Incident) { in.Title, in.UpdatedAt = "Old", hour(1) }), Unchanged},
		"notes alone":              {incident.Incident{ID: record.ID, Notes: []incident.Note{{Text: "paged twice"}}}, Updated},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t)
			require.Equal(t, []Effect{Added}, b.load(record))
			assert.Equal(t, tc.want, read(b, func(r *Reader) Effect {
				_, effect := b.Preview(r, tc.next)
				return effect
			}))
			assert.Equal(t, []Effect{tc.want, Unchanged}, b.load(tc.next, tc.next))
			assert.Equal(t, tc.want == Unchanged, len(b.events()) == 1)
		})
	}
}

func TestImportingOwnExportChangesNothing(t *testing.T) {
	b := newBank(t)
	b.write(func(w *Writer) { w.Open(key("a"), incident.Alert{Title: "Disk full"}, nil) })
	b.write(func(w *Writer) {
		w.Verdict(key("a"), incident.NewVerdict("Delete old logs", incident.Worked))
		w.Note(key("a"), "rotation was off", nil)
		w.Resolve(key("a"), "", "no rotation", nil)
	})
	assert.Equal(t, []Effect{Unchanged}, b.load(b.get(key("a"))))
}

func TestIncidentsThatShareAnEpisodeAreOne(t *testing.T) {
	episode := incident.Episode{Identity: "disk", Start: hour(0)}
	here, there := newBank(t), newBank(t)
	for name, b := range map[string]*bank{"here": here, "there": there} {
		b.write(func(w *Writer) { w.Open(key(name), incident.Alert{Title: "Disk full"}, []incident.Episode{episode}) })
	}
	there.write(func(w *Writer) { w.Verdict(key("there"), incident.NewVerdict("Grow the volume", incident.Worked)) })
	here.receive(there.events())

	require.Len(t, here.list(Filter{}), 1)
	merged := here.find(shortID(key("here")))
	assert.Equal(t, merged, here.find(shortID(key("there"))), "both ids still work")
	assert.Len(t, merged.Actions, 1)
	assert.Equal(t, 1, read(here, (*Reader).Census).Incidents)
	assert.Equal(t, merged, read(here, func(r *Reader) incident.Incident {
		in, _ := r.ByEpisode(episode)
		return in
	}))
}

func TestRevisionsKnowOnlyThePast(t *testing.T) {
	b := newBank(t)
	b.write(func(w *Writer) { w.Open(key("a"), incident.Alert{Title: "Disk full"}, nil) })
	b.write(func(w *Writer) { w.Verdict(key("a"), incident.NewVerdict("Restart", incident.Failed)) })
	b.write(func(w *Writer) { w.Resolve(key("a"), "", "no rotation", nil) })
	b.write(func(w *Writer) { w.Edit(key("a"), Edit{Title: new("Logs filled the disk")}) })

	type known struct {
		title, cause string
		tries        int
	}
	var got []known
	for _, revision := range read(b, func(r *Reader) []incident.Revision { return r.Revisions(key("a")) }) {
		got = append(got, known{revision.Incident.Title, revision.Incident.RootCause, len(revision.Incident.Actions)})
	}
	assert.Equal(t, []known{
		{"Disk full", "", 0}, {"Disk full", "", 1}, {"Disk full", "no rotation", 1}, {"Logs filled the disk", "no rotation", 1},
	}, got)
}
