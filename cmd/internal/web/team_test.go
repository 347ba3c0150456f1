package web

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
	"dejavu/memory/postgres/pgtest"
)

const alertmanagerConfig = `
route: {receiver: dejavu, group_by: [alertname], group_wait: 0s, group_interval: 1s}
receivers:
  - name: dejavu
    webhook_configs:
      - url: %s/api/v1/alerts
        http_config: {authorization: {credentials: %s}}
`

// Alertmanager, PostgreSQL and Chromium are the real programs. Only Slack is simulated.
func TestFromAlertmanagerThroughABrowserToAnotherReplica(t *testing.T) {
	t.Parallel()
	manager, amtool := program(t, "prometheus-alertmanager", "alertmanager"), program(t, "amtool")
	remote, slack := pgtest.Start(t).Database(t).URL, startSlack(t)
	laptop := openDesk(t, config.Config{Home: t.TempDir(), Remote: remote}, time.Now)
	remember(t, laptop)
	_, err := laptop.Sync(t.Context(), "", nil)
	require.NoError(t, err)

	f := start(t, config.Config{Remote: remote, Maintenance: true, Serve: config.Serve{Token: token, SlackURL: slack.url}})
	managerURL := launch(t, `Listening on.*127\.0\.0\.1:(\d+)\s`, manager, "--web.listen-address=127.0.0.1:0", "--cluster.listen-address=",
		"--storage.path="+t.TempDir(), "--config.file="+write(t, fmt.Appendf(nil, alertmanagerConfig, f.URL(), token)))
	started := time.Now().Add(-time.Minute).UTC().Format(time.RFC3339)
	addAlert := func(flags ...string) {
		args := []string{"--alertmanager.url=" + managerURL, "alert", "add", "alertname=" + backlog, "service=ledger", "--start=" + started}
		out, err := exec.Command(amtool, append(args, flags...)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	addAlert("--annotation=description=" + strings.Repeat("unbroken", 40))
	b := startBrowser(t)
	require.Eventually(t, func() bool { return len(slack.posts()) > 0 }, patience, tick)
	assert.Contains(t, slack.posts()[0], fix+": worked 2/2")
	link := regexp.MustCompile(`<(http\S+/incidents/(\S+))\|`).FindStringSubmatch(slack.posts()[0])

	b.open(link[1])
	b.errors() // the console notes the 401 with which the form comes
	b.fill("name", "sre-2")
	b.fill("token", token+enter)
	b.fill("action", "Half a thought"+enter) // which must choose no outcome
	assert.Equal(t, phoneWidth, b.pageWidth(), "the page scrolls sideways")
	b.click(`//li[.//h3="` + blunder + `"]//button[.="Worked"]`)
	b.click(`//button[.="Undo"]`)
	b.click(`//main[not(.//button[.="Undo"])]//li[.//h3="` + fix + `"]//button[.="Worked"]`)
	b.find(`//h2[.="Fixed by"]`)
	assert.Empty(t, b.errors())
	verdicts := f.show(link[2]).Actions
	require.Len(t, verdicts, 1)
	assert.Equal(t, "sre-2", verdicts[0].By)

	addAlert("--end=" + time.Now().UTC().Format(time.RFC3339))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, err := laptop.Sync(t.Context(), "", nil)
		require.NoError(c, err)
		pulled, err := laptop.Show(t.Context(), link[2])
		require.NoError(c, err)
		require.Len(c, pulled.Episodes, 1)
		assert.NotZero(c, pulled.Episodes[0].End)
	}, patience, 100*time.Millisecond, "the server pushes by itself")
	answers, err := laptop.Investigate(t.Context(), oncall.Inquiry{Alerts: []incident.Alert{{Title: backlog, Service: "ledger", Status: incident.Firing}}})
	require.NoError(t, err)
	assert.Equal(t, []string{link[2], "OLD-2", "OLD-1"}, answers[0].DoFirst[0].WorkedIn)
	assert.Len(t, slack.posts(), 1)
}

func TestServersThatShareARemote(t *testing.T) {
	t.Parallel()
	database, slack := pgtest.Start(t).Database(t), startSlack(t)
	cfg := config.Config{Remote: database.URL, Maintenance: true, Serve: config.Serve{SlackURL: slack.url}}
	servers := []*fixture{start(t, cfg), start(t, cfg)}
	for _, f := range servers {
		require.Eventually(t, func() bool { return f.desk.Staleness() == nil }, patience, tick)
	}
	for i, f := range servers {
		assert.Equal(t, oncall.Opened, f.deliver(alertmanager(backlog, "ledger-0", "firing")).Effect, "server %d", i)
	}
	for _, f := range servers {
		f.awaitEmptyOutbox()
	}
	assert.Len(t, slack.posts(), 1, "both got the alert, and one posts")
	assert.Len(t, servers[1].incidents(), 1)

	database.CutAfter(0)
	id := servers[0].deliver(alertmanager("DiskFull", "ledger-0", "firing")).Incident
	servers[0].awaitEmptyOutbox()
	require.Len(t, slack.posts(), 2, "without the remote it posts all the same")
	assert.Contains(t, slack.posts()[1], "may be stale")
	assert.Contains(t, servers[0].get(incidentPath(id)).body, "may be stale")
	assert.NotContains(t, servers[0].logged.String()+slack.posts()[1], pgtest.Password)
}
