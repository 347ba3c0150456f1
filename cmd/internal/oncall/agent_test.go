package oncall

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"dejavu/analyzer"
	"dejavu/incident"
)

func TestARemarkIsToldFromAnAlert(t *testing.T) {
	last := NewAnswer(analyzer.Advice{
		Alert:   incident.Alert{Title: "Checkout 500s: connection pool exhausted", Service: "payments-api"},
		DoFirst: []analyzer.Suggestion{{Action: "Roll back pool config"}},
		Avoid:   []analyzer.Suggestion{{Action: "Restart connection pool"}},
	})
	for want, texts := range map[Utterance][]string{
		Remark: {
			"that did not help", "That didn’t work.", "didnt help", "no luck", "Still failing", "what next?", "anything else?", "that worked, thanks",
			"it made things worse", "step 2 did not help", "the rollback did not help", "restarting the pool didn't fix it", "still seeing 500s on checkout",
			"I drained the node and it did not help", "ok, tried a failover", "no luck with the failover", "that failed", "it failed", "not working",
			"that did not help\nwhat should I do now?", "Draining the node did not help", "the rollback failed",
		},
		Unclear: {"Disk full on db-2, pruning did not help", "The nightly backup did not work"},
		NewAlert: {
			"Checkout 500s: connection pool exhausted", "pool exhausted again", "Login is not working", "Nightly export still running",
			"Help centre returns 404", "Worker queue is stuck", "Config change broke search", "数据库连接池耗尽", `{"title": "that did not help"}`, "?",
			"Login does not work", "Backup job failed", "No healthy upstream", "It is impossible to log in",
		},
	} {
		for _, text := range texts {
			assert.Equal(t, want, classify(text, &last), text)
		}
	}
	assert.Equal(t, Remark, classify("that did not help", nil))
	assert.Equal(t, NewAlert, classify("Disk full on db-2, pruning did not help", nil))
	assert.Equal(t, NewAlert, classify("We tried to deploy and the registry refused", nil))
}
