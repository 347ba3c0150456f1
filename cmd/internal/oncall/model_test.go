package oncall

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/modeltest"
	"dejavu/incident"
	"dejavu/memory"
)

const (
	chatSettings      = "model: {url: URL, name: chat}"
	embeddingSettings = "model: {url: URL, embedding: {name: embed}}"
	bothSettings      = "model: {url: URL, name: chat, embedding: {name: embed}}"
	unwordedAlert     = "cannot get a database handle"
)

// modelDesk returns a desk with a small history. URL in the settings stands for the endpoint.
func modelDesk(t *testing.T, settings string, reply func(modeltest.Request) string) (*Desk, *modeltest.Server) {
	server := modeltest.New(reply)
	t.Cleanup(server.Close)
	env := map[string]string{"DEJAVU_HOME": t.TempDir(), "MODEL_KEY": "correct-horse-battery"}
	require.NoError(t, os.WriteFile(filepath.Join(env["DEJAVU_HOME"], "config.yaml"), []byte(strings.ReplaceAll(settings, "URL", server.URL)), 0o600))
	cfg, err := config.Load(func(name string) string { return env[name] })
	require.NoError(t, err)
	d, err := Open(t.Context(), cfg, time.Now)
	require.NoError(t, err)
	opened := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	storeForModel(t, d,
		incident.Incident{ID: "INC-1", Title: "Connection pool exhausted", OpenedAt: opened, Actions: []incident.Verdict{
			{Action: "Restart the service"}, {Action: "Raise the limit", Worked: true},
		}},
		incident.Incident{ID: "INC-2", Title: "Connection pool exhausted", OpenedAt: opened.AddDate(0, 0, 1)},
		incident.Incident{ID: "INC-3", Title: "Disk full", OpenedAt: opened})
	return d, server
}

func storeForModel(t *testing.T, d *Desk, incidents ...incident.Incident) {
	require.NoError(t, d.update(t.Context(), time.Time{}, func(w *memory.Writer) error { w.Import(incidents); return nil }))
}

func obliging(req modeltest.Request) string {
	if req.Task() == "reflection" {
		return `{"reason":"Both are about the pool.","incident":"past-1","same_trouble":"no","first_action_risky":true,"escalate":false}`
	}
	return `{"situation":"The service is in trouble.","closest":"none","steps":[]}`
}

func plainAnswer(t *testing.T, d *Desk, title string) []Answer {
	answers, err := d.Investigate(t.Context(), Inquiry{Alerts: []incident.Alert{{Title: title, Status: incident.Firing}}})
	require.NoError(t, err)
	return answers
}

func enriched(t *testing.T, d *Desk, title string) Answer {
	answers := plainAnswer(t, d, title)
	d.Enrich(t.Context(), answers, false)
	return answers[0]
}

func embeddedTexts(server *modeltest.Server) (texts []string) {
	for _, req := range server.Take() {
		texts = append(texts, req.Input...)
	}
	return texts
}

func TestMeaningRelatesAndOnlyALinkCounts(t *testing.T) {
	d, _ := modelDesk(t, embeddingSettings, obliging)
	a := enriched(t, d, unwordedAlert)
	assert.Empty(t, a.Warnings)
	assert.Zero(t, a.MatchCount)
	assert.True(t, a.DoFirst[0].Generic)
	require.NotEmpty(t, a.Related)
	assert.Equal(t, []string{analyzer.SimilarInMeaning}, a.Related[0].Why)
	assert.Equal(t, &Opinion{Similar: []Similar{{
		Incident: "INC-2", Title: "Connection pool exhausted", Similarity: 1,
		Worked: []Cited{{"Raise the limit", "INC-1"}}, Failed: []Cited{{"Restart the service", "INC-1"}},
	}}}, a.Model)

	_, err := d.Link(t.Context(), a.Incident, "INC-2", incident.SameKind)
	require.NoError(t, err)
	a = enriched(t, d, unwordedAlert)
	assert.Equal(t, 2, a.MatchCount)
	assert.Equal(t, "Raise the limit", a.DoFirst[0].Action)
	assert.Nil(t, a.Model)
}

func TestMeaningDoesNotBringBackWhatAPersonKeptApart(t *testing.T) {
	d, _ := modelDesk(t, embeddingSettings, obliging)
	_, err := d.Link(t.Context(), enriched(t, d, unwordedAlert).Incident, "INC-2", incident.DifferentKind)
	require.NoError(t, err)
	assert.Nil(t, enriched(t, d, unwordedAlert).Model)
}

func TestEachTitleIsEmbeddedOnceForEachModel(t *testing.T) {
	d, server := modelDesk(t, embeddingSettings, obliging)
	all := []string{unwordedAlert, "Connection pool exhausted", "Disk full"}
	enriched(t, d, unwordedAlert)
	assert.ElementsMatch(t, all, embeddedTexts(server))
	enriched(t, d, unwordedAlert)
	assert.Equal(t, all[:1], embeddedTexts(server))

	files, err := filepath.Glob(filepath.Join(d.vectorsDir(), "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	data, err := os.ReadFile(files[0])
	require.NoError(t, err)
	assert.NotContains(t, string(data), "pool")
	data[20] ^= 1
	require.NoError(t, os.WriteFile(files[0], data, 0o600))
	assert.NotNil(t, enriched(t, d, unwordedAlert).Model)
	assert.ElementsMatch(t, all, embeddedTexts(server), "after damage")

	d.Config.Model.Embedding.Name = "another"
	enriched(t, d, unwordedAlert)
	assert.ElementsMatch(t, all, embeddedTexts(server), "with another model")
}

func TestEmbeddingResumesAndUsesWhatItHas(t *testing.T) {
	var allowed atomic.Int32
	d, server := modelDesk(t, embeddingSettings, func(modeltest.Request) string {
		if allowed.Add(-1) < 0 {
			return modeltest.Busy
		}
		return ""
	})
	for i := range 40 {
		storeForModel(t, d, incident.Incident{Title: fmt.Sprint("Pool ", i), Labels: map[string]string{incident.NameLabel: fmt.Sprint("Rule", i)}})
	}
	allowed.Store(2)
	a := enriched(t, d, unwordedAlert)
	assert.Equal(t, []string{
		"no full recall by meaning: 10 of 42 titles are left for next time (embed: HTTP 429, 3 times); the answer stands without it",
	}, a.Warnings)
	assert.NotNil(t, a.Model)

	server.Take()
	allowed.Store(2)
	assert.Empty(t, enriched(t, d, unwordedAlert).Warnings)
	assert.Len(t, embeddedTexts(server), 1+10)
}

func TestAFirmAnswerAsksNoModel(t *testing.T) {
	d, server := modelDesk(t, bothSettings, obliging)
	assert.Nil(t, enriched(t, d, "Connection pool exhausted").Model)
	assert.Empty(t, server.Take())
}

func TestAModelOnlyAdds(t *testing.T) {
	d, _ := modelDesk(t, chatSettings, obliging)
	answers := plainAnswer(t, d, "Connection pool exhausted")
	answers[0].Borderline = true
	want := answers[0]
	assert.Empty(t, d.Enrich(t.Context(), answers, true))

	require.NotNil(t, answers[0].Model)
	assert.Equal(t, "INC-2", answers[0].Model.Reflection.Incident)
	assert.Contains(t, answers[0].Model.Briefing.Text, `Start with "Raise the limit" (worked 1/1)`)
	answers[0].Model = nil
	assert.Equal(t, want, answers[0])
}

func TestAnyFailureOfAModelCostsOneWarning(t *testing.T) {
	const invention = `{"situation":"This is INC-99 again.","closest":"none","steps":[]}`
	for _, tt := range []struct{ settings, reply, want string }{
		{bothSettings, modeltest.Busy, "embed: HTTP 429, 3 times; no briefing: chat: HTTP 429, 3 times"},
		{"model: {url: URL, name: chat, deadline: 20ms}", modeltest.Hang, "no answer within the deadline"},
		{chatSettings, "Certainly!", "not the JSON that was asked for"},
		{chatSettings, invention, `cites "INC-99"`},
		{"", "", "set model.url and model.name"},
		{"model: {url: URL, name: chat, timeout: 10}", "", "model.timeout must be a time such as 15s"},
		{"model: {url: URL, name: chat, key_env: hush}", "", "set the environment variable that model.key_env names"},
		{"model: {url: localhost, name: chat}", "", "must start with http"},
		{"model: {url: URL, embedding: {name: embed, min_similarity: 50}}", "", "between 0 and 1"},
	} {
		d, _ := modelDesk(t, tt.settings, func(modeltest.Request) string { return tt.reply })
		answers := plainAnswer(t, d, unwordedAlert)
		want := answers[0]
		warning := d.Enrich(t.Context(), answers, true)
		assert.Contains(t, warning, tt.want)
		assert.NotContains(t, warning, "hush")
		want.Warnings = []string{warning}
		assert.Equal(t, want, answers[0])
	}
}

func TestTheBankIsFreeWhileAModelIsAsked(t *testing.T) {
	var d *Desk
	d, server := modelDesk(t, bothSettings, func(req modeltest.Request) string {
		if d.update(t.Context(), time.Time{}, func(*memory.Writer) error { return nil }) != nil {
			return modeltest.Busy // which shows as a warning
		}
		return obliging(req)
	})
	assert.Empty(t, d.Enrich(t.Context(), plainAnswer(t, d, unwordedAlert), true))
	assert.Len(t, server.Take(), 3)
}

func TestAKeyGoesOnlyToItsOwnURL(t *testing.T) {
	for embedding, want := range map[string]string{"{name: embed}": "Bearer correct-horse-battery", "{name: embed, url: URL/other}": ""} {
		d, server := modelDesk(t, "model: {url: URL, key_env: MODEL_KEY, embedding: "+embedding+"}", obliging)
		enriched(t, d, unwordedAlert)
		assert.Equal(t, want, server.Take()[0].Authorization)
	}
}
