package redact_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident/redact"
)

const marker = "[redacted]"

// builtin is the nil Redactor.
var builtin *redact.Redactor

// random returns n characters that look like a token's body. Fake secrets are
// put together at run time, so that no scanner takes this file for a leak.
func random(n int) string { return strings.Repeat("aB3xK9mQ7z", n/10+1)[:n] }

func pem(edge, label string) string { return "-----" + edge + " " + label + " KEY-----" }

// leaks returns texts whose secrets stand between « and ».
func leaks() []string {
	awsID := "AK" + "IA" + strings.ToUpper(random(16))
	jwt := "ey" + "J" + random(20) + ".ey" + "J" + random(30) + "." + random(43)
	basic := base64.StdEncoding.EncodeToString([]byte("oncall:swordfish"))
	begin, end := pem("BEGIN", "RSA PRIVATE"), pem("END", "RSA PRIVATE")
	return []string{
		"denied for «" + awsID + "».",
		"«" + awsID + "," + random(19) + "/" + random(20) + "» leaked",
		"aws configure set aws_secret_access_key «" + random(40) + "»",
		"AWS_SECRET_ACCESS_KEY=«" + random(20) + "/+" + random(18) + "» aws s3 ls",
		"maps?x=«AI" + "za" + random(35) + "»&z=3",
		"«ya" + "29." + random(60) + "»",
		"AccountName=logs;AccountKey=«" + random(86) + "==»;EndpointSuffix=example.com",
		"https://example.com/c?sv=2024-01-01&sig=«" + random(40) + "%3D»&sp=r",
		"app uses «abc8" + "Q~" + random(34) + "» now",
		"«gh" + "p_" + random(36) + "»", "old-«gh" + "s_" + random(36) + "»", `a\n«gl` + "pat-" + random(20) + "»",
		"«github" + "_pat_" + random(60) + "»", "«xo" + "xb-1234-5678-" + random(24) + "»",
		"«sk" + "_live_" + random(24) + "»", "(«s" + "k-" + random(48) + "»)", "«s" + "k-proj-" + random(48) + "»",
		"POST https://hooks.slack" + ".com/services/«T000/B000/" + random(24) + "» failed",
		"https://discord" + ".com/api/webhooks/«123/" + random(60) + "»",
		"got «" + jwt + "».", "h=Bearer%20«" + jwt + "»", "cut «" + jwt[:40] + "»",
		`curl -H "Authorization: Bearer «abcdef»" example.com`, "sent bearer «" + random(12) + "» twice",
		"Authorization: Basic «" + basic + "»", "with Basic «" + basic + "»", `{"auth":"«` + basic + `»"}`,
		`{"Authorization": "Token «abc123»"}`, "Authorization: «" + random(30) + "»",
		"Cookie: «sid=abc; theme=dark»\nHost: example.com",
		"key:\n«" + begin + "\n" + random(64) + "\nAb==\n" + end + "»\nis bad",
		`{"private_key":"«` + begin + `\n` + random(64) + `\n` + end + `\n»"}`,
		"«" + begin + "\n" + random(64) + "\n" + random(7) + "»\nThen it crashed",
		"«" + begin + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n" + random(64) + "»…",
		"postgres://app:«hunter2»@db.example.com:5432/shop", "redis://:«p@ss/w#rd»@cache:6379/0",
		"smtp://me@example.com:«pw»@mail.example.com", "https://«" + random(32) + "»@example.com/1",
		"amqp://a:«one»@h1,amqp://b:«two»@h2", "dsn=app:«hunter2»@tcp(db:3306)/shop", "app:«hunter2»@db.example.com:5432/shop",
		"host=db password=«swordfish» sslmode=require", "Server=db;Pwd=«a;b&c»;Database=shop",
		"/login?user=a&password=«x»&next=/", "PGPASSWORD=«hunter2» psql", "export DB_PASS='«two words»'",
		"API_KEY_2=«abcdef»", "STRIPE_KEY=«" + random(24) + "»", `password = "«a\"b»" # prod`, "java -Ddb.password=«x1» -jar a",
		"token=«123e4567-e89b-12d3-a456-426614174000»", "password=«$ecr3t!»", "(password=«hunter2»)", `password="«cut short»`,
		"password: «swordfish»", "  password: «correct horse battery»\n  user: app", "user: a password: «swordfish» host: b",
		"client_secret: «swordfish»", "X-Api-Key: «abcdef»", "rejected token: «abc123def» at 10:00", "password:«hunter2»",
		`{"password":"«hunter2»","user":"a"}`, `{"password": «123456»}`, `"{\"apiKey\":\"«abcd»\"}"`, `:password => "«x»"`,
		`env["DB_PASSWORD"] = '«x»'`, "<password>«hunter2»</password>", `msg="bad password=«hunter2»" n=1`,
		"- name: DB_PASSWORD\n  value: «swordfish»", `{"name":"API_TOKEN","value":"«swordfish»"}`,
		"the password is «hunter2».", "ALTER USER a WITH PASSWORD '«swordfish»';", "CREATE USER a IDENTIFIED BY '«swordfish»'",
		"tool --password «swordfish» --verbose", "tool --api-key=«abcdef»", "tool -token '«a b c d»'",
		"mysql -u root -p«Secret» -P 3306 shop", "/usr/bin/mysqldump \\\n -p'«a b»' shop", "docker exec db mysql -p«Secret»",
		"curl -u a:«b» https://example.com", "curl -sSu 'a:«b c»' x", "curl --user=a:«b» x",
		"redis-cli -h cache -a «x1» ping", "sshpass -p «swordfish» ssh -p 22 host", "docker login -u a -p «swordfish»",
		"kubectl create secret generic db --from-literal=password=«swordfish»",
	}
}

func harmless() []string {
	const hash = "9fceb02d0ae598e95dc970b74767f19372d61af8"
	return []string{
		"", "reverted " + hash, "key=" + hash, "ORA-01017 SQLSTATE[28P01] 0x80070005 ERR_TOKEN_EXPIRED",
		"session_id=123e4567-e89b-12d3-a456-426614174000", "fingerprint:51ca0746290cf961",
		"example.com/app:1.2@sha256:" + hash + hash[:24], "docker-pullable://nginx:1.25@sha256:" + hash,
		`password authentication failed for user "app"`, "token expired", "invalid token: expired", "secret: not found",
		"token: expired", "password: required", "Access denied for user 'a'@'h' (using password: YES)",
		"failed to get token: context deadline exceeded", "refresh token: oauth2: cannot fetch", "bad token: 401 Unauthorized",
		"bad token: ERR_401_EXPIRED", "Unexpected token: '<'", `secret "db-creds" not found`, "open /etc/passwd: device busy",
		"could not sync secret: prod/db-creds-v2", "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-Ab12Cd",
		"kubectl get secret db-creds", "kubectl get secret db-creds-v2 -o yaml", "mkdir -p x", "ssh -p 22 host", "docker run -p 80:80 -u 1:1 x",
		"mysql -u root -p shop", "mysql -e 'select 1'; cp -pr a b", "mysql --port=3306", "curl -u oncall https://example.com",
		"max_tokens=400", "secret_name=tls-cert", "secretName: tls-cert", "token_ttl=3600", "ms_per_token=35", "pass=12 fail=0",
		"password=$PASSWORD", `--password "${DB_PASSWORD}"`, "mysql -p$MYSQL_PWD", "token: {{ .Values.token }}", "TOKEN=$(cat file)",
		"postgres://app:$PASSWORD@db:5432/shop", "Authorization: Bearer $TOKEN", "password=<your password>", "password=****",
		"password= user=app", "password=&user=app", `{"password":""}`, `{"secret":{"name":"a"}}`, "automountServiceAccountToken: false",
		"S3Error(Key=Reports/daily/2026-01-02/Summary)", "alert_key=CheckoutErrorsAbove5Percent", `secret.key = (unset)\r\n`,
		"--password-file /run/pw", "the --password flag is gone", "psql --no-password shop", "PWD=/srv/app", "proxy_pass http://app1;",
		"--- PASS: TestLogin2 (0.01s)", "Bearer token missing", "basic authentication failed", "authorization: denied",
		"https://example.com:8443/users/a@example.com", "http://[2001:db8::1]:80/a@b", "ssh://git@example.com:22/a.git",
		"git@example.com:team/app.git", "mailto:oncall@example.com", "dial auth-token:8080", "task-runner-7d9f8b6c5d-x2x4z",
		"sk-learn-worker-7d9f8b6c5d-x2x4z", "ASIA-PACIFIC is down", "-----BEGIN CERTIFICATE-----", "数据库连接池耗尽 👩‍💻 naïve",
	}
}

func TestTextHidesSecrets(t *testing.T) {
	for _, leak := range leaks() {
		var text, want strings.Builder
		for part := range strings.SplitSeq(leak, "»") {
			before, secret, found := strings.Cut(part, "«")
			text.WriteString(before + secret)
			want.WriteString(before)
			if found {
				want.WriteString(marker)
			}
		}
		assert.Equal(t, want.String(), builtin.Text(text.String()))
	}
}

func TestTextLeavesTheRestAloneForFree(t *testing.T) {
	for _, text := range harmless() {
		if assert.Equal(t, text, builtin.Text(text)) {
			assert.Zero(t, testing.AllocsPerRun(3, func() { builtin.Text(text) }), text)
		}
	}
}

func TestEscapesDoNotShieldASecret(t *testing.T) {
	assert.Equal(t, "password="+marker, builtin.Text("pass\x1b[1mword\x00=hunter2"))
}

func TestPatterns(t *testing.T) {
	tests := []struct{ pattern, text, want string }{
		{`acct-\d+`, "acct-1 and acct-22, password=x1", "[redacted] and [redacted], password=[redacted]"},
		{`(?i)red|act`, "Red password=x1", "[redacted] password=[redacted]"},
		{`z*`, "a zz b", "a [redacted] b"},
		{`pin \S+`, "pin password=x1 ok", "[redacted] ok"},
	}
	for _, test := range tests {
		r, err := redact.New([]string{test.pattern})
		require.NoError(t, err)
		assert.Equal(t, test.want, r.Text(test.text))
		assert.Equal(t, test.want, r.Text(test.want))
	}
	_, err := redact.New([]string{"fine", "(open"})
	require.ErrorContains(t, err, `redaction pattern "(open"`)
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\r\nc":                 "a\tb\nc",
		"\x1b[1;31mred\x1b[0m":      "red",
		"\u009b2Jclear":             "clear",
		"\x1b]0;title\atext":        "text",
		"\x1b]8;;http://x\x1b\\see": "see",
		"\x1bPq#0\u009cafter":       "after",
		"\x1b]never ends\nnext":     "never ends\nnext",
		"\x1b(Bset\x1bc\x1b":        "set",
		"a\x00\x7f\u0085\bb":        "ab",
		"a\u202egnp.exe\u2066":      "agnp.exe",
		"a\xff\xc2b\xc2\x00\x9b":    "ab",
		"é \ufffd שלום":             "é \ufffd שלום",
	} {
		assert.Equal(t, want, redact.Printable(text), "%q", text)
	}
}

func FuzzText(f *testing.F) {
	unmark := strings.NewReplacer("«", "", "»", "")
	for _, text := range append(leaks(), harmless()...) {
		f.Add(unmark.Replace(text))
	}
	f.Add("\x1b]8;;x\a\x1b[0m\u009b\xff")
	custom, err := redact.New([]string{`ed\]?\d`})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range []*redact.Redactor{builtin, custom} {
			got := r.Text(text)
			require.Equal(t, got, r.Text(got))
			require.True(t, utf8.ValidString(got))
			require.False(t, strings.ContainsFunc(got, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }))
		}
		require.NotContains(t, builtin.Text(text+"\n\ngh"+"p_"+random(37)), "p_"+random(37))
	})
}

const cleanText = "Checkout 500s: QueuePool limit of size 5 overflow 10 reached, connection timed out " +
	"on payments-api-7d9f8b6c5d-x2x4z, see https://grafana.example.com/d/pool?from=now-1h"

func BenchmarkText(b *testing.B) {
	for _, bench := range []struct{ name, text string }{
		{"clean", cleanText},
		{"secret", cleanText + " postgres://app:hunter2@db/shop"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(bench.text)))
			for b.Loop() {
				builtin.Text(bench.text)
			}
		})
	}
}

// BenchmarkRepetition shows that text made of near-secrets is still read in linear time.
func BenchmarkRepetition(b *testing.B) {
	for _, unit := range []string{"token:", "key=", "key=a,", "a://", "a@b:1", "sk-", "bearer ", "curl -u", "basic '", "password: a ", "-----BEGIN PRIVATE KEY ", "\x1b]"} {
		text := strings.Repeat(unit, 1<<18/len(unit))
		b.Run(redact.Printable(unit), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				builtin.Text(text)
			}
		})
	}
}
