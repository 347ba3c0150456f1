package alerts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func readOne(t *testing.T, input string) incident.Alert {
	t.Helper()
	result, err := Read(strings.NewReader(input), Options{Now: testNow()})
	require.NoError(t, err)
	require.Len(t, result.Alerts, 1)
	return result.Alerts[0]
}

func TestBadInput(t *testing.T) {
	huge := strings.Repeat("x", maxRecord)
	nested := `{"title":"a"}`
	for range 6 {
		nested = fmt.Sprintf(`{"Type":"Notification","TopicArn":"t","Message":%q}`, nested)
	}
	for _, c := range []struct{ name, format, input, want string }{
		{"empty", "", " \r\n", "the input is empty"},
		{"binary", "", "\x7fELF\x02\x00\x00\x00\x01", "binary"},
		{"PDF", "", "%PDF-1.7", "pdftotext"},
		{"missing colon", "", "[{\"title\":\"é\"},\n {\"é\" \"b\"}]", "line 2, column 7"},
		{"cut short", "", "{\"title\":\"a\"}\n{\"title\":\n", "line 2, column 9: unexpected end"},
		{"under a comment", "", "// saved\n{,}", "line 2, column 2"},
		{"unquoted", "", "{title: a}", "line 1, column 2"},
		{"words after", "", `{"title":"a"} oops`, "line 1, column 15"},
		{"null", "", "null", "expected a JSON object"},
		{"numbers", "", "[1, 2]", "expected a JSON object"},
		{"no words", "", `{"a":1}`, "no field that reads as an alert"},
		{"decoration alone", "", "[FIRING:1]", "no title"},
		{"deep", "", strings.Repeat("[", maxDepth+1), "limit of 100 levels"},
		{"long record", "", `{"title":"` + huge + `"}`, "limit of 4 MiB"},
		{"long member", "", `{"alerts":[{"labels":{"a":"` + huge + `"}}]}`, "limit of 4 MiB"},
		{"long line", "", huge + "x", "limit of 4 MiB"},
		{"many alerts", "", strings.Repeat(`{"title":"a"}`, maxAlerts+1), "limit of 100000 alerts"},
		{"many envelopes", "", nested, "limit of 5 envelopes"},
		{"unknown format", "nagios", "a", "use one of alertmanager, amtool"},
		{"text for JSON", "sentry", "disk full", "not JSON"},
		{"another sender's JSON", "sentry", `{"title":"a"}`, "not in the sentry format"},
		{"another tool's text", "kubernetes", "disk full", "not in the kubernetes format"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := Read(strings.NewReader(c.input), Options{Format: c.format})
			require.ErrorContains(t, err, c.want)
			assert.Zero(t, result)
		})
	}
}

// endless counts the bytes that are read of an input without end.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = "y\n"[(e.read+i)%2]
	}
	e.read += len(p)
	return len(p), nil
}

func TestEndlessInputIsRefusedAtTheLimit(t *testing.T) {
	var input endless
	_, err := Read(&input, Options{})
	require.ErrorContains(t, err, "limit of 32 MiB")
	assert.Equal(t, MaxInput+1, input.read)
}

func TestAGroupMayExceedTheLimitOfOneRecord(t *testing.T) {
	member := `{"labels":{"alertname":"A"},"annotations":{"description":"` + strings.Repeat("x", maxRecord/2) + `"}}`
	result, err := Read(strings.NewReader(`{"alerts":[`+member+","+member+","+member+"]}"), Options{})
	require.NoError(t, err)
	assert.Len(t, result.Alerts, 3)
}

func TestNamingAFormatOverridesDetection(t *testing.T) {
	for _, c := range []struct{ format, input, title string }{
		{"text", `{"broken`, `{"broken`},
		{"text", "[FIRING:1] RelayDown", "[FIRING:1] RelayDown"},
		{"logs", "starting\nrelay refused", "relay refused"},
		{"datadog", `{"title":"[Warn] Queue is deep"}`, "Queue is deep"},
	} {
		result, err := Read(strings.NewReader(c.input), Options{Format: c.format})
		require.NoError(t, err)
		assert.Equal(t, c.title, result.Alerts[0].Title)
	}
}

func TestLongTextsAreCutAtAWord(t *testing.T) {
	title := strings.Repeat("délai ", 49) + "dépassé ici"
	alert := readOne(t, fmt.Sprintf(`{"title":%q,"description":%q}`, title, strings.Repeat("word ", 2000)))
	assert.Equal(t, strings.TrimSpace(strings.Repeat("délai ", 49)), alert.Title)
	assert.Equal(t, "dépassé ici\n"+strings.TrimSpace(strings.Repeat("word ", 797)), alert.Description)

	alert = readOne(t, strings.Repeat("障", maxTitle+2))
	assert.Equal(t, strings.Repeat("障", maxTitle), alert.Title)
	assert.Equal(t, "障障", alert.Description)
}

func TestTerminalEscapesAreDropped(t *testing.T) {
	alert := readOne(t, `{"title":"\u001b[31mred\u001b[0m \u001b]0;name\u0007alert\u202e","labels":{"a":"b\r\nc\u009b"}}`)
	assert.Equal(t, "red alert", alert.Title)
	assert.Equal(t, map[string]string{"a": "b c"}, alert.Labels)
}

func TestATitleIsFoundInsideWhatSurroundsIt(t *testing.T) {
	for _, input := range []string{
		`{"Title":"Mail is late","labels":{"alertname":"A"}}`,
		`{"signal":"Mail is late","labels":{"alertname":"A"}}`,
		`{"alerts":[{"title":"Mail is late","labels":{"alertname":"A"}}]}`,
		"```json\n{\"title\":\"Mail is late\"}\n```",
		`"Mail is late"`,
		"// exported\n{\n\u00a0\u00a0\"title\": \"Mail\u00a0is late\"\n}",
		"$ cat alert.txt\nMail is late",
	} {
		assert.Equal(t, "Mail is late", readOne(t, input).Title, input)
	}
}

func TestOneAlertIsTheSameByEveryRoute(t *testing.T) {
	const listed = "Labels:\n - alertname = Backlog\n - service = mailer\nAnnotations:\n - summary = Mail is late\n"
	want := readOne(t, `{"alerts":[{"labels":{"alertname":"Backlog","service":"mailer"},"annotations":{"summary":"Mail is late"}}]}`)
	assert.Equal(t, want, readOne(t, "[FIRING:1] Backlog (mailer)\n"+listed))
	for _, input := range []string{
		fmt.Sprintf(`{"event_action":"trigger","payload":{"summary":"[FIRING:1] Backlog (mailer)","custom_details":{"firing":%q}}}`, listed),
		fmt.Sprintf(`{"alias":"a","message":"[FIRING:1] Backlog (mailer)","description":%q}`, listed),
	} {
		got := readOne(t, input)
		got.Identity = want.Identity
		assert.Equal(t, want, got)
	}
}

func TestFingerprint(t *testing.T) {
	// 64-bit FNV-1a of "a\xff1\xffb\xff2\xff".
	assert.Equal(t, "1cc37fac8a64ae01", fingerprint(labels{"b": "2", "a": "1"}))
}

func TestANameIsTakenFromATitleOnlyBeyondDoubt(t *testing.T) {
	for title, name := range map[string]string{
		"[FIRING:3] MailQueueBacklog mail (page)":         "MailQueueBacklog",
		":fire: [firing:1] TargetDown: mx-1":              "TargetDown",
		"[FIRING:1] mail (HighLatency page)":              "HighLatency",
		"[Prometheus]: [RESOLVED] TLSCertExpiring":        "TLSCertExpiring",
		"RESOLVED: RelayDown":                             "RelayDown",
		"[Alerting] Mail queue depth":                     "Mail queue depth",
		"[Triggered] Checkout 5xx rate":                   "Checkout 5xx rate",
		"[FIRING:1] CloudFront errors prod":               "",
		"[FIRING:1] Pod restarts (CrashLoopBackOff)":      "",
		"[FIRING:1] DatasourceNoData mail":                "",
		"[Triggered] Disk is full on db-1":                "",
		"[Warn] something a script printed":               "",
		`ALARM: "a-name-that-was-cut..." in EU (Ireland)`: "",
		"MailQueueBacklog again":                          "",
	} {
		assert.Equal(t, name, readOne(t, title).Name(), title)
	}
}

func TestLogHeadersAreStripped(t *testing.T) {
	for _, header := range []string{
		"2030-05-01T10:00:00.120Z ERROR ",
		"2030-05-01T10:00:00Z error: ",
		"2030-05-01 10:00:00,120 - app.db - ERROR - ",
		"2030-05-01 10:00:00.120 +00:00 [ERR] ",
		"2030-05-01 10:00:00.120 UTC [812] FATAL:  ",
		"2030/05/01 10:00:00 [error] 17#17: *991 ",
		"10:00:00.120 [exec-1] ERROR org.example.Pool - ",
		"E0501 10:00:00.120000       1 pool.go:138] ",
		"E, [2030-05-01T10:00:00.120 #12] ERROR -- : ",
		"[2030-05-01 10:00:00] production.ERROR: ",
		"[2030-05-01T10:00:00,120][WARN ][o.e.Pool] [node-a] ",
		"[Wed May 01 10:00:00.120000 2030] [proxy:error] [pid 12] ",
		"May  1 10:00:00 mx-1 kernel: [12345.678901] ",
		"1:M 01 May 2030 10:00:00.120 # ",
		"api_1  | 2030-05-01T10:00:00Z ERROR ",
		"[pod/api-0/api] 2030-05-01T10:00:00Z stderr F ",
		"\x1b[31m2030-05-01 10:00:00 ERR\x1b[0m ",
	} {
		alert := readOne(t, strings.Repeat(header+"pool is exhausted\n", 2))
		assert.Equal(t, incident.Alert{Title: "pool is exhausted", Status: incident.Firing}, alert, header)
	}
}

func TestAccessLogsKeepTheFailedRequests(t *testing.T) {
	const line = `192.0.2.1 - - [01/May/2030:10:00:00 +0000] "GET %s HTTP/1.1" %d 15 "-" "curl"` + "\n"
	alert := readOne(t, fmt.Sprintf(line+line+line, "/errors", 200, "/pay?card=1", 502, "/gone", 404))
	assert.Equal(t, "GET /pay 502", alert.Title)
	assert.Equal(t, "GET /gone 404", alert.Description)
}

// distinctLines returns n lines that differ in their letters, so that none folds into another.
func distinctLines(prefix string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintln(&lines, prefix, strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(i)))
	}
	return lines.String()
}

func TestALateErrorOutlivesManyWarnings(t *testing.T) {
	alert := readOne(t, distinctLines("WARN slow", 2*maxShapes)+"ERROR relay refused\n")
	assert.Equal(t, "relay refused", alert.Title)
}

func TestOnlyTheEndOfAVeryLongLogIsRead(t *testing.T) {
	input := "panic: long ago\n" + strings.Repeat("\n", maxLogLines) + "ERROR relay refused\n"
	result, err := Read(strings.NewReader(input), Options{Format: "logs"})
	require.NoError(t, err)
	assert.Equal(t, []incident.Alert{{Title: "relay refused", Status: incident.Firing}}, result.Alerts)
	assert.Equal(t, []string{"only the last 500000 lines of the log were read"}, result.Warnings)
}

func TestLongProseKeepsItsTitle(t *testing.T) {
	alert := readOne(t, "Mail arrives twice\n"+distinctLines("a retry failed for", 50))
	assert.Equal(t, "Mail arrives twice", alert.Title)
	assert.Equal(t, 49, strings.Count(alert.Description, "\n"))
}

func BenchmarkRead(b *testing.B) {
	for _, c := range []struct{ name, input string }{
		{"text", "Checkout 500s: DB connection pool exhausted (payments-api)"},
		{"native", `{"title":"QueueBacklog","service":"mailer","description":"9000 messages wait on mx-1","labels":{"alertname":"QueueBacklog","severity":"warning","pod":"mailer-0","namespace":"prod"}}`},
		{"webhook", examplesOf(b, "alertmanager")[0].input},
		{"log", strings.Repeat(examplesOf(b, "logs")[0].input, 2000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(c.input)))
			for b.Loop() {
				if _, err := Read(strings.NewReader(c.input), Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
