package words

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"KubePodOOMKilled":                        "kube pod oom killed",
		"gRPC IPs on MySQL":                       "grpc ips on mysql",
		"Café Überlast ＡＰＩ":                       "cafe uberlast api",
		"ledger-worker-5c7b9d4f68-qwzrt crashed":  "ledger worker crashed",
		"web03 and db1 at 10.0.3.7:8080":          "web and db at",
		"commit 1a2b3c4d took 250ms":              "commit took",
		"HTTP 503 and 5xx, 500s":                  "http 503 and 5xx 500",
		"queue above 500, 404% or 1.503":          "queue above or",
		"exit code 137, ORA-00060, E11000":        "exit code 137 ora 00060 e11000",
		"CVE-2021-44228 in log4j on s3":           "cve 2021 44228 in log4j on s3",
		"see https://example.com/a/b for more":    "see for more",
		"node isn't ready, member is not healthy": "node not ready member is unhealthy",
		"数据库连接":                                   "数据 据库 库连 连接",
	} {
		assert.Equal(t, want, strings.Join(Split(text), " "), text)
	}
}

func TestTermsJoinFormsAndDropFiller(t *testing.T) {
	assert.Equal(t, Terms("database connection failure"), Terms("We are seeing DB conns failing in prod again"))
	assert.NotEqual(t, Terms("replica is up"), Terms("replica is down"))
}

func TestOneAction(t *testing.T) {
	for _, wordings := range [][]string{
		{"Restart connection pool", "restarted the connection pool", "bouncing conn pools", "connection pool restart"},
		{"Roll back the last deploy", "rolled the deploy back", "rollback deploy", "Reverted latest deployment"},
		{"Scale up workers", "scaled the workers up", "scale-out workers", "increase workers to 12", "scaled workers from 3 to 6"},
		{"Disable the cron job", "turned off cron job", "switched the cron job off"},
		{"Delete pod api-7d9f8b6c5d-x2k4q", "removed pod api-5c7b9d4f68-qw7rt"},
		{"Block 203.0.113.7", "banned 198.51.100.9"},
		{"Restart redis and nginx", "restarted nginx and redis"},
		{"Fail over from db-1 to db-2", "failed over to db-2 from db-1"},
		{"Re-run the migration", "reran migration"},
		{"重启服务", " 重启服务 "},
	} {
		for _, other := range wordings[1:] {
			assert.Equal(t, Action(wordings[0]), Action(other), "%q and %q", wordings[0], other)
		}
	}
}

func TestDifferentActions(t *testing.T) {
	for _, pair := range [][2]string{
		{"Scale up workers", "Scale down workers"},
		{"Scale from 3 to 6", "Scale from 6 to 3"},
		{"Scale workers to 0", "Scale workers to 10"},
		{"Set timeout to 5s", "Set timeout to 60s"},
		{"Enable the cache", "Disable the cache"},
		{"Turn on maintenance mode", "Turn off maintenance mode"},
		{"Block the ASN", "Unblock the ASN"},
		{"Restart redis", "Restart postgres"},
		{"Restart the primary", "Restart the replica"},
		{"Restart the node", "Do not restart the node"},
		{"Restart the node", "Don't restart the node"},
		{"Fail over from A to B", "Fail over from B to A"},
		{"Fail over to us-east-1", "Fail over to us-east-2"},
		{"Fail over the database", "Fail back the database"},
		{"Drain zone a", "Drain zone b"},
		{"Enable cache and disable queue", "Disable cache and enable queue"},
		{"Replace nginx with envoy", "Replace envoy with nginx"},
		{"Add a node", "Remove a node"},
		{"Clear cache", "Clear DNS cache"},
		{"???", "!!!"},
	} {
		assert.NotEqual(t, Action(pair[0]), Action(pair[1]), "%q and %q", pair[0], pair[1])
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"KubePodCrashLooping api-5c7b9d4f68-qw7rt 503", "scale from 3 to 6, then restart", "数据库 é isn't CVE-2021-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range Terms(text) {
			// The index ends a term with a zero byte, and a profile tells a pair by its space.
			assert.True(t, term != "" && !strings.ContainsAny(term, " \x00"), "%q", term)
			assert.True(t, utf8.ValidString(term) || !utf8.ValidString(text), "%q", term)
		}
		assert.Equal(t, Action(text), Action(" "+text+" "))
	})
}

func BenchmarkTerms(b *testing.B) {
	for b.Loop() {
		Terms("Pod payments/ledger-worker-5c7b9d4f68-qw7rt is in waiting state (reason: CrashLoopBackOff) on 10.42.0.17:8080")
	}
}
