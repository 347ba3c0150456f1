package redact_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dejavu/incident"
	"dejavu/incident/redact"
)

func record(secret string) incident.Incident {
	return incident.Incident{
		Key: incident.KeyOf("a"), OpenedAt: time.Date(2026, 8, 1, 0, 0, 0, 0, time.UTC),
		Title:   "login with password=" + secret,
		Labels:  map[string]string{"db_password": secret, "secret_name": "tls-cert", "token=" + secret: "seen", "key": "orders"},
		Changes: []incident.Change{{Files: []string{"db/pool.py", "a?token=" + secret}}},
		Actions: []incident.Verdict{{Action: "Flush", Worked: true, Command: "redis-cli -a " + secret}},
	}
}

func TestCopyRedactsEveryFieldAndKeepsItsInput(t *testing.T) {
	original := record("hunter2")
	assert.Equal(t, record(marker), redact.Copy(builtin, original))
	assert.Equal(t, record(marker), *redact.Copy(builtin, &original))
	assert.Equal(t, record("hunter2"), original)
	assert.Equal(t, record(marker), redact.Copy(builtin, record(marker)))
}

func TestCopyReachesEveryShape(t *testing.T) {
	type embedded struct{ Promoted string }
	type shapes struct {
		embedded
		Array   [1]string
		Loose   any
		Nothing *string
		Bytes   []byte
		private string
	}
	build := func(secret string) shapes {
		text := "password=" + secret
		return shapes{
			embedded: embedded{text}, Array: [1]string{text},
			Loose: map[string]any{"api_key": []string{secret}, "n": 1, "nil": nil, "deep": map[int]*string{1: &text}},
			Bytes: []byte("password=kept"), private: "password=kept",
		}
	}
	original := build("hunter2")
	assert.Equal(t, build(marker), redact.Copy(builtin, original))
	assert.Equal(t, build("hunter2"), original)
	assert.Nil(t, redact.Copy[any](builtin, nil))
}

func TestCopySettlesCollidingKeysTheSameWayEachTime(t *testing.T) {
	for range 20 {
		got := redact.Copy(builtin, map[string]string{"password=a": "first", "password=b": "last"})
		assert.Equal(t, map[string]string{"password=" + marker: "last"}, got)
	}
}

func BenchmarkCopyClean(b *testing.B) {
	in := incident.Incident{
		ID: "INC-0004", Title: "DB connection pool exhausted", Description: cleanText, Service: "payments-api",
		Labels:  map[string]string{"env": "prod", "alertname": "PoolExhausted"},
		Actions: []incident.Verdict{{Action: "Restart connection pool"}, {Action: "Roll back pool config", Worked: true}},
	}
	b.ReportAllocs()
	for b.Loop() {
		redact.Copy(builtin, in)
	}
}
