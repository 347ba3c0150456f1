package prose_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
	"dejavu/incident/prose"
)

// noted returns an incident whose notes are the parts of text between bars.
func noted(status incident.Status, text string) incident.Incident {
	in := incident.Incident{Status: status}
	for note := range strings.SplitSeq(text, " | ") {
		in.Notes = append(in.Notes, incident.Note{Text: note})
	}
	return in
}

// brief marks each action with + for worked, - for failed and ! for made it worse.
func brief(proposals []incident.Proposal) []string {
	marks := map[incident.Outcome]string{incident.Worked: "+", incident.Failed: "-", incident.Worse: "!"}
	var lines []string
	for _, p := range proposals {
		lines = append(lines, marks[p.Verdict().Outcome()]+p.Action)
	}
	return lines
}

func requireWellFormed(t *testing.T, proposals []incident.Proposal) {
	t.Helper()
	require.LessOrEqual(t, len(proposals), 6)
	for _, p := range proposals {
		require.NotEmpty(t, p.Action)
		require.NotEmpty(t, p.Quote)
		require.NotContains(t, p.Action+p.Quote, "\n")
		require.LessOrEqual(t, utf8.RuneCountInString(p.Quote), incident.MaxQuote)
	}
}

func TestProposeFromNotes(t *testing.T) {
	for _, tt := range [][2]string{
		{"Fixed by rolling back the 14:00 deploy.", "+Roll back 14:00 deploy"},
		{"We mitigated the incident by sharding the hot table.", "+Shard hot table"},
		{"Resolved by a rollback of the proxy config", "+Roll back proxy config"},
		{"Bumping the memory limit to 2Gi did the trick", "+Bump memory limit to 2Gi"},
		{"The fix was to renew the wildcard certificate.", "+Renew wildcard certificate"},
		{"We rolled the release back, which fixed it.", "+Roll back release"},
		{"Errors stopped after we disabled the `new_cart` flag.", "+Disable new_cart flag"},
		{"The node (web-3) was cordoned and drained | all green", "+Cordon and drain node"},
		{"Queue purged | consumers are healthy again", "+Purge queue"},
		{"worker is hung, restarting it | service is back up", "+Restart worker"},
		{"stopping the gateway | starting it again | alerts cleared", "+Stop and start gateway"},
		{"Logins kept failing until the session store was flushed. | Recovered", "+Flush session store"},
		{"bounced the pod and it's fine now", "+Bounce pod"},
		{"sre-1 drains the canary | error ratio back below its threshold", "+Drain canary"},
		{"We failed the database over to the replica, restoring service.", "+Fail over database to the replica"},
		{"Rollback to v2.3.0 started | error rates return to normal", "+Roll back to v2.3.0"},
		{"Resolution: add index on orders.user_id", "+Add index on orders.user_id"},
		{"Resolution: Increased the pool size from 20 to 50", "+Increase pool size from 20 to 50"},
		{"Resolution: Restart the exporter", "+Restart exporter"},
		{"Resolution: cleared /var/log and restarted nginx", "+Restart nginx, +Clear /var/log"},
		{"**Tried**\n\n- Restarted redis, no luck\n\n## Next steps\n\n- Replaced redis, fixed", "-Restart redis"},

		{"Restarted the pods. This did not help.", "-Restart pods"},
		{"restarted the pods but it didn’t help", "-Restart pods"},
		{"Restarting the pods had no effect", "-Restart pods"},
		{"Flushed the cache | still seeing 500s", "-Flush cache"},
		{"Errors persisted even after restarting the broker", "-Restart broker"},
		{"A restart of the brokers did not alleviate the lag.", "-Restart brokers"},
		{"Despite adding more replicas, latency remained high.", "-Add more replicas"},
		{"Neither restarting the app nor flushing redis helped.", "-Restart app, -Flush redis"},
		{"Scaling up the cluster gave only temporary relief.", "-Scale up cluster"},
		{"Database failover failed", "-Fail over database"},
		{"We scaled up the workers, which only made it worse", "!Scale up workers"},
		{"Restarted the broker and it recovered, but the errors came back", "-Restart broker"},
		{"Tried draining the node | Rebooted the node | back to normal", "+Reboot node, -Drain node"},
		{"Restarted the api, no change | Restarted the api | that fixed it", "+Restart api"},
		{"Restarted the api, didn't work. Rolled back the config and errors stopped.", "+Roll back config, -Restart api"},
		{"Rebooted the node but it didn't come back", "-Reboot node"},
		{"Errors began | Reverted the patch | Deployed to staging, all good", "+Revert patch"},
		{"Rotated the key | recovered | Deleted the old dashboards", "+Rotate key"},
	} {
		got := prose.Propose(noted(incident.Open, tt[0]))
		assert.Equal(t, tt[1], strings.Join(brief(got), ", "), tt[0])
	}
}

func TestARelapseIsAFailure(t *testing.T) {
	for _, news := range []string{
		"timeouts came straight back", "the alerts came roaring back", "came right back", "it came straight back", "but it came back",
		"errors are back", "the 502s keep coming back", "the error rate is back up", "nope",
		"same errors", "same 503 errors as before", "getting the same timeouts", "same thing", "errors resumed",
		"back to 100% errors in a minute", "back to crashing", "cpu back at 99%", "back to square one", "the disk filled up again",
		"no dice", "no joy", "no good", "no better", "didn't do anything", "it didn't last", "no change in the error rate",
	} {
		for _, joint := range []string{", ", ". ", " | "} {
			text := "Restarted the mailer" + joint + news
			assert.Equal(t, []string{"-Restart mailer"}, brief(prose.Propose(noted(incident.Resolved, text))), text)
		}
	}
}

func TestAReturnToHealthIsNoRelapse(t *testing.T) {
	for _, news := range []string{
		"the site came right back", "it came straight back up", "the status page is back", "errors are back to normal", "latency is back under 200ms",
		"the error rate is back to 0%", "we are back to 0.1% errors", "success rate is back to 100%", "mail is up again", "deliveries resumed", "usage fell to 40%",
		"all good now. Same error as in March",
	} {
		text := "Restarted the mailer, " + news
		assert.Equal(t, []string{"+Restart mailer"}, brief(prose.Propose(noted(incident.Open, text))), text)
	}
}

func TestANamedFixTakesTheCreditAlone(t *testing.T) {
	for _, fix := range []string{
		"Reverted the config; error rate normal", "Reverted the config | That fixed it", "Reverted the config. Errors stopped.",
		"Fixed by reverting the config", "Errors stopped after we reverted the config", "The fix was to revert the config | Recovered",
		"Resolution: Reverted the config", "Resolution: Reverted the config | Resolved",
	} {
		text := "Restarted the mailer | " + fix
		assert.Equal(t, []string{"+Revert config"}, brief(prose.Propose(noted(incident.Resolved, text))), text)
	}
	got := prose.Propose(noted(incident.Resolved, "Restarted the mailer, which helped | Fixed by reverting the config"))
	assert.ElementsMatch(t, []string{"+Restart mailer", "+Revert config"}, brief(got), "evidence of its own")
}

func TestProposeNothing(t *testing.T) {
	for _, text := range []string{
		"We are investigating. | A fix has been implemented and we are monitoring the results. | This incident has been resolved.",
		"We have applied a mitigation and service is restored.",
		"Updated the status page | Resolved",
		"Checked the logs and found that the pod was killed | recovered",
		"We should restart the broker | recovered",
		"Would restarting the broker fix it?",
		"Try restarting the broker",
		"We did not restart the broker | recovered",
		"Recovered without restarting the broker",
		"The outage was caused by removing the route. | Resolved",
		"Someone accidentally deleted the bucket | Resolved",
		"The index was dropped, causing timeouts | Resolved",
		"Suspended accounts are working again",
		"The pod restarted itself | Resolved",
		"Users tried to reset their passwords but got an error",
		"To prevent a recurrence we are replacing the balancer.",
		"Resolution: Won't Fix",
		"Resolution: Done",
	} {
		assert.Empty(t, brief(prose.Propose(noted(incident.Resolved, text))), text)
	}
}

func TestActionWithoutOutcomeNeedsAFixedIncident(t *testing.T) {
	in := noted(incident.Open, "restarted the broker")
	assert.Empty(t, prose.Propose(in))
	in.Status = incident.Resolved
	assert.Equal(t, []string{"+Restart broker"}, brief(prose.Propose(in)))
	in.Resolution = incident.SelfHealed
	assert.Empty(t, prose.Propose(in))
}

func TestProposeFromDescription(t *testing.T) {
	for _, tt := range [][2]string{
		{"The disk filled up. Fixed by pruning old images.", "+Prune old images"},
		{"We restarted the agent. That did not help.", "-Restart agent"},
		{"Disk full.\n\n## Resolution\n\nPruned old images.", "+Prune old images"},
		{"The pod was restarted and crashed again.", ""},
		{"This could be fixed by increasing the timeout.", ""},
		{"Increasing the timeout should fix it.", ""},
		{"Possible fix: increase the timeout.", ""},
		{"Fix: increase the timeout.", ""},
		{"Crash on save.\n\n## Suggested fix\n\nRemove the lock.", ""},
		{"Crash on save.\n\n## Fix\n\nRemove the lock.", ""},
	} {
		got := prose.Propose(incident.Incident{Description: tt[0]})
		assert.Equal(t, tt[1], strings.Join(brief(got), ", "), tt[0])
	}
}

func TestQuote(t *testing.T) {
	got := prose.Propose(noted(incident.Open, "Paged. We **restarted** [the pods](https://example.com) | No effect. Looking on."))
	require.Len(t, got, 1)
	assert.Equal(t, "We restarted the pods. No effect.", got[0].Quote)

	padding := strings.Repeat("überlänge ", 45)
	got = prose.Propose(noted(incident.Open, padding+"so we restarted the pods, "+padding+". It did not help."))
	require.Len(t, got, 1)
	requireWellFormed(t, got)
	assert.Regexp(t, `^….*we restarted the pods.*… It did not help\.$`, got[0].Quote)
}

func FuzzPropose(f *testing.F) {
	f.Add("Fixed by pruning old images.", "Tried draining the node (web-3), but no luck | rolled it back — recovered")
	f.Add("## Fix\n\n- A rollback of `x`", "Resolution: the cache was flushed and we stopped then started it again")
	f.Fuzz(func(t *testing.T, description, notes string) {
		in := noted(incident.Resolved, notes)
		in.Description = description
		got := prose.Propose(in)
		requireWellFormed(t, got)
		require.Equal(t, got, prose.Propose(in))
	})
}

func BenchmarkPropose(b *testing.B) {
	symptoms := strings.Repeat("Requests to the orders service time out when the queue is long. ", 9)
	for name, in := range map[string]incident.Incident{
		"symptoms":   {Description: symptoms + "It happens every morning."},
		"suggestion": {Description: symptoms + "A larger pool may fix it."},
		"outcome":    {Description: symptoms + "Fixed by raising the pool size."},
		"notes":      noted(incident.Resolved, "Paged for timeouts | Restarted the api, no change | Rolled back the config | Errors stopped"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				prose.Propose(in)
			}
		})
	}
}
