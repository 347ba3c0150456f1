//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// private is a word that is its own stem, so that the index holds it as it is.
const private = "zqxjk"

func testForget(t *testing.T, r *rig) {
	r.must("import", r.history(30))
	source := r.file("source.json", strings.ReplaceAll(`[
		{"id": "WHOLE", "title": "Account @a locked", "service": "@a", "actions": [{"action": "Unlock @a", "worked": true}]},
		{"id": "PART", "title": "Login slow", "notes": [{"text": "harmless"}, {"text": "Restarting @b fixed it."}],
		 "actions": [{"action": "Reboot", "worked": false}, {"action": "Page @c", "worked": true}]}]`, "@", private))
	r.must("import", source)
	r.must("note", "Rolling back "+private+"d fixed it.", "--incident", "T-1")
	r.must("verdict", "--failed", "Flush", "--cmd", "flush "+private+"e", "--incident", "T-1")
	assert.Contains(t, r.must("investigate", "Login slow"), private+"c", "another incident now has it on offer")
	var fact struct{ ID string }
	require.NoError(t, json.Unmarshal([]byte(r.must("fact", "add", "Ask "+private+"f first", "--json")), &fact))

	oldLog := r.file("old.jsonl", r.must("export", "--events"))
	oldExport := r.file("old.json", r.must("export"))
	require.NoError(t, r.store().Backup(t.Context()))
	r.setStoreBytes(r.storeBytes()[:os.Getpagesize()*30])
	r.must("doctor", "--repair")
	require.NoError(t, os.CopyFS(filepath.Join(r.store().Dir(), "cache"), os.DirFS(filepath.Join(r.store().Dir(), "backups"))))

	for i, target := range []string{"WHOLE", "PART --note 2", "PART --verdict 2", "T-1 --note 1", "T-1 --verdict 2", fact.ID} {
		text := fmt.Sprintf("%s%c", private, 'a'+i)
		require.GreaterOrEqual(t, len(r.holders(text)), 2, target)
		assert.NotContains(t, r.must(strings.Fields("forget --yes "+target)...), private)
		assert.Empty(t, r.holders(text), target)
	}
	assert.NotContains(t, r.must("doctor"), "warning")

	want := r.must("export")
	for _, old := range []string{oldLog, oldExport, source} {
		r.must("import", old)
		assert.Empty(t, r.holders(private), filepath.Base(old))
	}
	r.setStoreBytes(nil)
	r.must("doctor", "--repair")
	r.must("import", oldLog)
	assert.Empty(t, r.holders(private), "after a restore")
	assert.Equal(t, want, r.must("export"))
}

func testRedaction(t *testing.T, r *rig) {
	require.NoError(t, os.MkdirAll(r.home, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(r.home, "config.yaml"), []byte("redact: ['ticket-[a-z]+']\n"), 0o600))
	const harmless = "4f2a9c1e8b7d6a5f4e3d2c1b0a9f8e7d6c5b4a39 ORA-12541"
	secrets := harmless + " " + strings.Join([]string{
		"AKIA" + strings.ToUpper(private) + "00000000000",
		"Bearer " + private + "0123456789abcdefABCDEF",
		"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJvbmNhbGwifQ." + private + "0123456789abcdefABCDEF",
		"-----BEGIN PRIVATE KEY----- " + private + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC -----END PRIVATE KEY-----",
		"postgres://app:" + private + "@db.example/app",
		"password=" + private,
		"--password " + private,
		"ticket-" + private,
	}, " ")
	fill := strings.NewReplacer("@", secrets).Replace
	r.env = []string{"DEJAVU_AUTHOR=ticket-" + private}
	r.must("import", r.history(3))

	for _, way := range []struct {
		stdin string
		args  []string
	}{
		{"", []string{"investigate", "Login failing @", "--service", "@"}},
		{"", []string{"verdict", "--failed", "Reboot @", "--note", "@", "--cmd", "@"}},
		{"", []string{"note", "Restarting @ fixed it."}},
		{"", []string{"edit", "--title", "Other @", "--description", "@", "--service", "@", "--severity", "@", "--label", "dsn=@"}},
		{"", []string{"resolve", "--cause", "@"}},
		{"", []string{"fact", "add", "Mind @", "--service", "@"}},
		{"ERROR cannot connect: @\n  at main.go:12 @\n", []string{"investigate"}},
		{`{"alerts": [{"status": "firing", "generatorURL": "https://app:` + private + `\u0040graphs.example",
			"labels": {"alertname": "Down", "dsn": "@", "db_password": "` + private + `"},
			"annotations": {"summary": "@", "description": "@", "runbook_url": "@"}}]}`, []string{"investigate", "-"}},
		{`{"id": "@", "title": "@", "description": "@", "service": "@", "severity": "@", "url": "@", "runbook": "@", "root_cause": "@",
			"labels": {"@": "@"}, "files": ["@"], "changes": [{"summary": "@", "ref": "@", "files": ["@"]}],
			"actions": [{"action": "@", "worked": true, "note": "@", "command": "@", "by": "@"}], "notes": [{"text": "@", "by": "@"}],
			"proposed": [{"action": "Rotate", "worked": true, "quote": "password=` + private + `"}]}`, []string{"import", "-"}},
		{`{"title": "Native @", "identity": "@", "files": ["@"], "changes": [{"summary": "@"}]}`, []string{"investigate", "-"}},
		{"title,description,root cause\nSheet @,@,@\n", []string{"import", "-", "--format", "csv"}},
		{"", []string{"import", r.file("postmortem.md", fill("# Outage @\n\n## Root cause\n\n@\n\n## Resolution\n\nWe restarted @ and it recovered.\n"))}},
	} {
		var args []string
		for _, arg := range way.args {
			args = append(args, fill(arg))
		}
		result := r.pipe(fill(way.stdin), args...)
		assert.Zero(t, result.code, "%q: %s", way.args, result.stderr)
		assert.NotContains(t, strings.ToLower(result.stdout+result.stderr), private, "%q", way.args)
		require.Empty(t, r.holders(private), "%q", way.args)
	}
	assert.Contains(t, r.must("export"), harmless)
}
