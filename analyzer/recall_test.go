package analyzer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/incident"
)

func TestOneKindHoweverItArrives(t *testing.T) {
	wordings := []incident.Alert{
		paged("BrokerPartitionsOffline", "orders", "Broker 10.0.0.4:9092 has 12 partitions without a leader."),
		typed("Broker 10.9.1.1:9092 has 3 partitions without a leader. (orders)"),
		typed("paged for broker partitions offline on orders again"),
	}
	var m team
	m.had(paged("BrokerDiskFilling", "orders", "Broker 10.0.0.4:9092 will run out of disk."))
	for _, alert := range wordings {
		m.had(alert)
	}
	for _, alert := range wordings {
		advice := m.ask(alert)
		assert.ElementsMatch(t, []string{"T-2", "T-3", "T-4"}, ids(advice.Matches), alert.Title)
		assert.Equal(t, "orders", advice.Alert.Service)
		assert.NotEmpty(t, advice.Matches[0].Why)
	}
}

func TestRecognisesOrAbstains(t *testing.T) {
	for _, tc := range []struct {
		name     string
		old, now incident.Alert
		known    bool
	}{
		{"another pod", typed("pod api-7d9f8b6c5d-x2k4q is crash looping"), typed("Pod api-5c7b9d4f68-qw7rt CrashLooping"), true},
		{"a compound", typed("health check failing on the edge proxy"), typed("edge proxy healthcheck failing"), true},
		{"a short phrase", typed("Mail queue backlog growing on the relay"), typed("mail queue backlog"), true},
		{"no spaces", typed("数据库连接池耗尽"), typed("数据库连接池已耗尽"), true},
		{"a sibling without spaces", typed("对象存储读错误超过限制"), typed("对象存储写错误超过限制"), false},
		{"no words", typed("#4711"), typed("#4711"), true},
		{"the same name", paged("QueueStuck", "a", "one thing"), paged("queue_stuck", "b", "quite another"), true},
		{"another name", paged("CertExpiresSoon", "a", "certificate expires"), paged("CertExpiresToday", "a", "certificate expires"), false},
		{"a sibling", typed("object store read errors above limit"), typed("object store write errors above limit"), false},
		{"another status code", typed("gateway returns 502 to clients"), typed("gateway returns 429 to clients"), false},
		{"one shared word", typed("Nginx restarted"), typed("Nginx down"), false},
		{"only the service", incident.Alert{Title: "billing-api disk full", Service: "billing-api"}, typed("billing-api certificate expired"), false},
		{"only a log line", incident.Alert{Title: "Backup failed", Description: "connection reset by peer"}, incident.Alert{Title: "Login slow", Description: "connection reset by peer"}, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var m team
			m.had(tc.old, "+Fix it")
			advice := m.ask(tc.now)
			assert.Equal(t, tc.known, advice.Known, "%+v", advice.Explanation.Candidates)
			assert.Equal(t, tc.known, !advice.DoFirst[0].Generic, "a near miss is never counted")
		})
	}
}

func TestANearMissSaysWhy(t *testing.T) {
	var m team
	m.had(typed("object store read errors above limit"))
	advice := m.ask(typed("object store write errors above limit"))
	require.Len(t, advice.Related, 1)
	assert.Contains(t, advice.Related[0].Why, "says read for write")
	assert.Equal(t, "says read for write", advice.Explanation.Candidates[0].Reason)
	assert.True(t, advice.Borderline)
}

func TestServiceInTheText(t *testing.T) {
	var m team
	for _, service := range []string{"checkout", "Payments API", "gateway"} {
		m.had(incident.Alert{Title: "anything", Service: service})
	}
	for title, want := range map[string]string{
		"checkout errors (payments-api)":    "payments-api",
		"payments api is slow":              "payments-api",
		"store gateway is down on checkout": "checkout",
		"queue stuck (mail-worker)":         "mail-worker",
		"timeouts on billing-api":           "billing-api",
		"disk is (read-only)":               "",
	} {
		assert.Equal(t, want, analyzer.WithService(m.Services(), typed(title)).Service, title)
	}
}

func TestAnIncidentIsNoPrecedentForItself(t *testing.T) {
	var m team
	alert := typed("mail queue backlog")
	own := m.had(alert, "-Restart relay")
	assert.False(t, analyzer.Advise(&m, analyzer.Question{Alert: alert, Current: &own}).Known)

	m.had(alert, "+Flush queue")
	advice := analyzer.Advise(&m, analyzer.Question{Alert: alert, Current: &own})
	assert.Equal(t, []string{"T-2"}, ids(advice.Matches))
	assert.Empty(t, advice.Avoid)
}

func TestLinks(t *testing.T) {
	link := func(m *team, from, to incident.Incident, relation incident.Relation) {
		from.Links = []incident.Link{{To: to.Key, Relation: relation}}
		m.Put(from)
	}
	t.Run("same kind", func(t *testing.T) {
		var m team
		link(&m, m.had(typed("connection pool exhausted"), "+Roll back"), m.had(typed("cannot get a database handle")), incident.SameKind)
		for _, title := range []string{"connection pool exhausted", "cannot get a database handle"} {
			advice := m.ask(typed(title))
			assert.Equal(t, 2, advice.MatchCount)
			assert.Equal(t, "Roll back 1/1", record(advice.DoFirst))
		}
	})
	t.Run("different kinds", func(t *testing.T) {
		var m team
		a, b := m.had(typed("mail queue backlog growing")), m.had(typed("mail queue backlog growing overnight"))
		require.Equal(t, 2, m.ask(a.Alert()).MatchCount)
		link(&m, a, b, incident.DifferentKind)
		assert.Equal(t, []string{a.ID}, ids(m.ask(a.Alert()).Matches))
		assert.Equal(t, []string{b.ID}, ids(m.ask(b.Alert()).Matches))
	})
	t.Run("one episode", func(t *testing.T) {
		var m team
		a, b := m.had(typed("mail queue backlog"), "+Flush queue"), m.had(typed("no newsletters sent"), "-Restart relay", "+flushed the queue")
		link(&m, b, a, incident.Duplicate)
		advice := m.ask(b.Alert())
		assert.Equal(t, 1, advice.MatchCount)
		assert.Equal(t, "Flush queue 1/1", record(advice.DoFirst))
		assert.Equal(t, "Restart relay 0/1", record(advice.Avoid))
	})
}

func TestKinds(t *testing.T) {
	var m team
	m.had(typed("disk full"))
	m.had(typed("broker partitions offline"))
	m.had(paged("BrokerPartitionsOffline", "", "Partitions have no leader."))
	kinds := analyzer.Kinds(&m)
	require.Len(t, kinds, 2)
	assert.Equal(t, "BrokerPartitionsOffline", kinds[0].Title)
	assert.Equal(t, 2, kinds[0].Count)
	assert.True(t, analyzer.SameKind(&m, typed("broker partitions offline"), typed("Partitions have no leader")))
	assert.False(t, analyzer.SameKind(&m, typed("broker partitions offline"), typed("broker disk full")))
}
