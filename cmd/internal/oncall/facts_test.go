package oncall

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func addFact(t *testing.T, d *Desk, text, service string) incident.Fact {
	t.Helper()
	fact, err := d.AddFact(t.Context(), Statement{Text: text, Service: service})
	require.NoError(t, err)
	return fact
}

func factsShown(t *testing.T, d *Desk, alert incident.Alert) (texts []string) {
	t.Helper()
	alert.Status = incident.Firing
	answers, err := d.Investigate(t.Context(), Inquiry{Alerts: []incident.Alert{alert}, DryRun: true})
	require.NoError(t, err)
	for _, fact := range answers[0].Facts {
		texts = append(texts, fact.Text)
	}
	return texts
}

func TestANearDuplicateFactIsRefused(t *testing.T) {
	d, _ := learningDesk(t)
	kept := addFact(t, d, "The pool size lives in the Helm values", "payments-api")
	for _, tt := range []struct {
		Statement
		refused bool
	}{
		{Statement{Text: "pool sizes live in helm values!", Service: "Payments API"}, true},
		{Statement{Text: "The pool size lives in the Helm values file"}, true},
		{Statement{Text: "The pool size lives in the Helm values", Service: "search-api"}, false},
		{Statement{Text: "The retry budget lives in the Helm values", Service: "payments-api"}, false},
		{Statement{Text: "The pool size lives in the Helm values", Force: true}, false},
	} {
		_, err := d.AddFact(t.Context(), tt.Statement)
		if !tt.refused {
			require.NoError(t, err, tt.Text)
			continue
		}
		require.ErrorContains(t, err, kept.ID, tt.Text)
		assert.True(t, IsInputError(err))
	}
}

func TestABadStatementIsRefused(t *testing.T) {
	d, _ := learningDesk(t)
	for want, s := range map[string]Statement{
		"needs some text":   {Text: " \x1b[2J\n"},
		"500 characters":    {Text: strings.Repeat("é", MaxFactLength+1)},
		`follow-up, not "r`: {Text: "Always restart", Type: incident.Rule},
	} {
		_, err := d.AddFact(t.Context(), s)
		require.ErrorContains(t, err, want)
	}
}

func TestWhichFactsShowInAdvice(t *testing.T) {
	pool := incident.Alert{Title: "Checkout 500s: DB connection pool exhausted, error rate high", Service: "payments-api"}
	for _, tt := range []struct {
		text, service string
		shown         bool
	}{
		{"Deploys are frozen in December", "payments-api", true},
		{"Deploys of payments-api are frozen", "", true},
		{"The pool size lives in the Helm values", "", true},
		{"The pool size lives in the Helm values", "search-api", false},
		{"Deploys are frozen in December", "", false},
		{"A high error rate on the wiki is harmless", "", false},
		{"The search API has its own on-call", "", false},
	} {
		d, _ := learningDesk(t)
		addFact(t, d, tt.text, tt.service)
		assert.Equal(t, tt.shown, len(factsShown(t, d, pool)) == 1, "%q for %q", tt.text, tt.service)
	}
}

func TestConfidenceOrdersFactsAndKeepsItsReasons(t *testing.T) {
	d, page := learningDesk(t)
	alert := incident.Alert{Title: "Mail bounces", Service: "mail"}
	var facts []incident.Fact
	for _, text := range []string{"Ask the vendor", "Logs are in the archive", "Owners sit upstairs", "Quotas reset nightly"} {
		facts = append(facts, addFact(t, d, text, "mail"))
	}
	used, passedOver, pinned := facts[3].ID, facts[0].ID, facts[1].ID
	_, err := d.PinFact(t.Context(), pinned, true)
	require.NoError(t, err)
	in := page(alert).Incident
	_, err = d.Verdict(t.Context(), Report{Outcome: incident.Worked, Action: "Flush queue", Used: []string{used}, Unused: []string{passedOver, pinned}})
	require.NoError(t, err)

	assert.Equal(t, []string{"Quotas reset nightly", "Logs are in the archive", "Owners sit upstairs"}, firstThenSorted(factsShown(t, d, alert)))
	for id, want := range map[string]string{
		used:        "added, used " + in + " 1.10",
		passedOver:  "added, passed over " + in + " 0.95",
		pinned:      "added, pinned, passed over " + in + " 1.00",
		facts[2].ID: "added",
	} {
		history, err := d.FactHistory(t.Context(), id)
		require.NoError(t, err)
		var steps []string
		for _, step := range history.Trail {
			if step.Incident != "" {
				step.What += fmt.Sprintf(" %s %.2f", step.Incident, step.Confidence)
			}
			steps = append(steps, step.What)
		}
		assert.Equal(t, want, strings.Join(steps, ", "))
	}
}

// firstThenSorted hides the order of facts that are trusted equally.
func firstThenSorted(texts []string) []string {
	slices.Sort(texts[1:])
	return texts
}
