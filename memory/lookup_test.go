package memory

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func TestFind(t *testing.T) {
	b := newBank(t)
	for _, record := range []incident.Incident{
		{ID: "INC-1"}, {ID: "INC-10"}, {ID: "INC-11"}, {ID: "OPS-77"}, {ID: "ab"}, {ID: "AB"}, {ID: "42", Source: "jira"}, {ID: "42", Source: "github"},
	} {
		record.Title = "Disk full"
		b.load(record)
	}
	for _, tc := range []struct {
		typed, want string
		err         error
	}{
		{typed: "INC-1", want: "INC-1"}, {typed: "inc-10", want: "INC-10"}, {typed: "1", want: "INC-1"}, {typed: "op", want: "OPS-77"},
		{typed: "ab", want: "ab"}, {typed: "AB", want: "AB"},
		{typed: incident.KeyOf("id", "jira", "42").String(), want: "42"},
		{typed: "INC-", err: ErrAmbiguous}, {typed: "42", err: ErrAmbiguous}, {typed: "Ab", err: ErrAmbiguous},
		{typed: "", err: ErrNotFound}, {typed: "INC-2", err: ErrNotFound}, {typed: strings.Repeat("x", 40000), err: ErrNotFound},
	} {
		require.NoError(t, b.View(t.Context(), func(r *Reader) error {
			in, err := r.Find(tc.typed)
			require.ErrorIs(t, err, tc.err, "%.20s", tc.typed)
			assert.Equal(t, tc.want, in.ID)
			return nil
		}))
	}
}

func TestList(t *testing.T) {
	b := newBank(t)
	b.load(history(6)...)
	b.load(incident.Incident{
		ID: "OPEN", Title: "Replica lagging", Status: incident.Open, OpenedAt: hour(0), Notes: []incident.Note{{Text: "host 10.0.0.7 swaps"}},
	})
	for name, tc := range map[string]struct {
		filter Filter
		want   []string
	}{
		"all, newest first":  {Filter{}, []string{"OPEN", "T-5", "T-4", "T-3", "T-2", "T-1", "T-0"}},
		"another inflection": {Filter{Text: "connections"}, []string{"T-4", "T-0"}},
		"every word":         {Filter{Text: "disk certificate"}, nil},
		"a word of a note":   {Filter{Text: "swapping"}, []string{"OPEN"}},
		"an address":         {Filter{Text: "10.0.0.7"}, []string{"OPEN"}},
		"a service":          {Filter{Service: "Service 1"}, []string{"T-4", "T-1"}},
		"words and service":  {Filter{Text: "disk", Service: "service-2"}, []string{"T-5"}},
		"open":               {Filter{Status: incident.Open}, []string{"OPEN"}},
		"wanting a verdict":  {Filter{WantsVerdict: true}, []string{"OPEN"}},
		"a span of time":     {Filter{Since: hour(-4), Until: hour(-2)}, []string{"T-3", "T-2"}},
	} {
		assert.Equal(t, tc.want, b.list(tc.filter), name)
	}
}

func TestAWriterSeesPastTheRowsThatItDeleted(t *testing.T) {
	const total = 600
	for _, kept := range []int{0, 1} {
		b, records := newBank(t), history(total)
		b.load(records...)
		b.write(func(w *Writer) {
			for _, record := range records[kept:] {
				w.Forget(record.ImportKey())
			}
			assert.Len(t, w.List(Filter{}, total), kept)
		})
	}
}

func TestOpenIncidents(t *testing.T) {
	b := newBank(t)
	for _, name := range []string{"stale", "first", "second"} {
		b.write(func(w *Writer) {
			w.Open(key(name), incident.Alert{Title: name, Service: "api"}, []incident.Episode{{Identity: "disk"}})
		})
	}
	since := b.get(key("first")).OpenedAt
	b.write(func(w *Writer) { w.Note(key("first"), "still at it", nil) })
	require.NoError(t, b.View(t.Context(), func(r *Reader) error {
		open := slices.Collect(r.OpenOn("api", since))
		require.Len(t, open, 2)
		assert.Equal(t, "first", open[0].Title)
		assert.Empty(t, slices.Collect(r.OpenOn("web", since)))
		last, _ := r.ByIdentity("disk")
		assert.Equal(t, "first", last.Title)
		return nil
	}))
}

func TestFacts(t *testing.T) {
	b, subject := newBank(t), key("fact")
	b.write(func(w *Writer) {
		w.AddFact(subject, NewFact{Type: incident.PlainFact, Text: "Failover takes 5 minutes"})
	})
	b.write(func(w *Writer) {
		w.MarkFact(subject, incident.Archived)
		w.SupersedeFact(subject, "Failover takes 2 minutes")
		w.UseFact(subject, key("a"), false)
		w.UseFact(subject, key("a"), true)
		w.PinFact(subject, true)
		w.UseFact(subject, key("b"), false)
	})
	require.NoError(t, b.View(t.Context(), func(r *Reader) error {
		fact, err := r.FindFact(strings.ToLower(subject.Short()[:3]))
		require.NoError(t, err)
		assert.Equal(t, "Failover takes 2 minutes", fact.Text)
		assert.Equal(t, incident.Live, fact.Status)
		assert.Equal(t, []string{"Failover takes 5 minutes"}, texts(fact.Superseded))
		assert.InDelta(t, 1.1, fact.Confidence, 1e-9, "the last word for an incident counts, and a pin stops the fall")
		_, err = r.FindFact("")
		assert.ErrorIs(t, err, ErrNotFound)
		return nil
	}))
	b.write(func(w *Writer) { w.Forget(subject) })
	assert.Empty(t, read(b, (*Reader).Facts))
}

func TestAFindingIsProposedOnce(t *testing.T) {
	b := newBank(t)
	finding := incident.Finding{Key: key("finding"), Type: incident.RuleFinding, Text: "Mondays", Evidence: []incident.Key{key("a")}}
	b.write(func(w *Writer) {
		assert.True(t, w.ProposeFinding(finding))
		w.ReviewFinding(finding.Key, incident.Rejected)
		assert.False(t, w.ProposeFinding(finding))
	})
	finding.Decision = incident.Rejected
	assert.Equal(t, []incident.Finding{finding}, read(b, (*Reader).Findings))
}
