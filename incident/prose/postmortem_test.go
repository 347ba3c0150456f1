package prose_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
	"dejavu/incident/prose"
)

const body = "\n## Summary\n\nLogins failed for an hour.\n\n## Root cause\n\nA certificate expired.\n"

func read(t *testing.T, name, text string) incident.Incident {
	t.Helper()
	in, err := prose.Postmortem(name, []byte(text))
	require.NoError(t, err)
	return in
}

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return string(text)
}

func TestPostmortemTemplates(t *testing.T) {
	for _, tt := range []struct {
		file, title, id, service, severity, opened, resolved, description, cause string
		notes                                                                    int
		proposed                                                                 []string
	}{
		{
			file: "sections.md", title: "Search returns empty pages", id: "212", service: "search-api", severity: "SEV2",
			opened: "2024-03-09T23:31:00Z", resolved: "2024-03-10T00:22:00Z", notes: 7,
			description: "Search returned empty pages for 51 minutes while the index servers ran out of file handles. About a third of queries failed.",
			cause:       "A handle leaked on every query that had no results.",
			proposed:    []string{"+Raise file handle limit", "+Direct traffic to the spare cluster", "-Restart index servers"},
		},
		{
			file: "front-matter.md", title: "Checkout times out", id: "INC-77", service: "checkout", severity: "1",
			opened: "2023-11-14T09:05:00+01:00", resolved: "2023-11-14T09:50:00+01:00", notes: 4,
			description: "On 14 November 2023 checkout timed out for most customers, because the orders database ran out of connections.",
			cause:       "On 14 November 2023 checkout timed out for most customers, because the orders database ran out of connections.",
			proposed:    []string{"+Kill idle transactions", "+Restart connection pooler pgbouncer-2", "!Scale web tier to 40 pods"},
		},
		{
			file: "times-as-headings.md", title: "Builds hang", description: "Builds hung for an hour.",
			opened: "2022-06-02T16:02:00-07:00", resolved: "2022-06-02T16:55:00-07:00", notes: 4,
			proposed: []string{"+Fail over registry to the standby", "-Flush build cache"},
		},
	} {
		t.Run(tt.file, func(t *testing.T) {
			in := read(t, tt.file, fixture(t, tt.file))
			assert.Equal(t, []string{tt.title, tt.id, tt.service, tt.severity}, []string{in.Title, in.ID, in.Service, in.Severity})
			assert.Equal(t, tt.opened, in.OpenedAt.Format(time.RFC3339))
			assert.Equal(t, tt.resolved, in.ResolvedAt.Format(time.RFC3339))
			assert.Equal(t, tt.description, in.Description)
			assert.Equal(t, tt.cause, in.RootCause)
			assert.Len(t, in.Notes, tt.notes)
			assert.Equal(t, incident.Resolved, in.Status)
			assert.Equal(t, tt.proposed, brief(in.Proposed))
		})
	}
}

func TestPostmortemTitleAndID(t *testing.T) {
	for _, tt := range []struct{ name, head, title, id string }{
		{"a.md", "# Postmortem: Logins fail", "Logins fail", ""},
		{"a.md", "# Incident report for the login outage on May 4, 2021", "login outage", ""},
		{"a.md", "# 2021-05-04 - OPS-12 - Logins fail (postmortem)", "Logins fail", "OPS-12"},
		{"a.md", "# 🔥 [INC-9] Logins fail", "Logins fail", "INC-9"},
		{"a.md", "# Logins fail\n\n| Incident ID | 2021-LOGIN-3 |\n|-|-|", "Logins fail", "2021-LOGIN-3"},
		{"a.md", "# Logins fail\n\nIncident ID: INC-XXX", "Logins fail", ""},
		{"a.md", "# Logins fail\n\nID: 2021-05-04", "Logins fail", ""},
		{"a.md", "# EC2: instances unreachable", "EC2: instances unreachable", ""},
		{"a.md", "# CVE-2021-1234: logins bypassed", "CVE-2021-1234: logins bypassed", ""},
		{"a.md", "# Email template breaks logins\n\nDate: 2021-05-04", "Email template breaks logins", ""},
		{"a.md", "+++\ntitle = \"Logins fail\"\n+++", "Logins fail", ""},
		{"a.md", "---\ntitle: Logins: all fail\n---", "Logins: all fail", ""},
		{"OPS-12 - Logins fail.md", "# Logins fail", "Logins fail", ""},
		{"2021-05-04-logins-fail.md", "# Postmortem", "logins fail", ""},
		{`docs\2021-05-04-logins-fail\index.md`, "", "logins fail", ""},
	} {
		in := read(t, tt.name, tt.head+"\n"+body)
		assert.Equal(t, []string{tt.title, tt.id}, []string{in.Title, in.ID}, tt.head)
	}
}

func TestPostmortemDay(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"20210504_logins.md", body, "2021-05-04"},
		{"2021/05/04/logins.md", body, "2021-05-04"},
		{"2021-06-01.md", "Incident date: 4th May 2021\n" + body, "2021-05-04"},
		{"a.md", "### Date\n\nMay 4, 2021\n" + body, "2021-05-04"},
		{"a.md", "| Date | Severity | Lead |\n|-|-|-|\n| 2021-05-04 | high | oncall |\n" + body, "2021-05-04"},
		{"2021-01-03.md", "## Summary\n\nOn December 30 logins failed.", "2020-12-30"},
		{"a.md", "Date: 05/04/2021\n" + body, "0001-01-01"},
	} {
		in := read(t, tt.name, "# Logins fail\n\n"+tt.text)
		assert.Equal(t, tt.want, in.OpenedAt.Format(time.DateOnly), tt.text)
	}
}

func TestPostmortemKeys(t *testing.T) {
	key := func(name, text string) incident.Key { return read(t, name, text).ImportKey() }
	first := key("a.md", "# INC-7: Logins fail\nDate: 2021-05-04\n"+body)
	assert.Equal(t, first, key("b.md", "# INC-7: Logins fail\nDate: 2021-05-04\n"+body+"More."), "renamed and edited")
	assert.NotEqual(t, first, key("a.md", "# INC-7: Mail is late\nDate: 2021-05-04\n"+body), "id copied")
	assert.NotEqual(t, first, key("a.md", "# INC-7: Logins fail\nDate: 2021-07-01\n"+body), "id and title copied")
	assert.NotEqual(t, key("a.md", "# Logins fail\n"+body), key("a.md", "# Logins fail\n## Summary\nAgain.\n"+body), "undated")
}

func TestNotPostmortem(t *testing.T) {
	for name, text := range map[string]string{
		"empty.md":           "",
		"README.md":          "# Postmortems\n\nSince 2020-01-01 we write up every outage here.\n\n## Summary\n\nBe kind.",
		"index.md":           "# Incidents\n\n- 2021-05-04 [Logins fail](a.md)\n- 2021-06-01 [Mail is late](b.md)",
		"list.md":            "# Incidents\n\n- 2021-05-04 [Logins fail](a.md)\n- 2021-06-01 [Mail is late](b.md)",
		"template.md":        "# Outage of a service\n\n## Timeline\n\n- 2020-01-01 10:00 Alert fired\n- 10:20 Restarted the thing",
		"new.md":             "# [Incident title]\n\nDate: YYYY-MM-DD\n\n## Summary\n\nDescribe the outage.\n\n## Timeline\n\n- HH:MM event",
		"2021-05-04-todo.md": "# {{ title }}\n\n## Summary\n\nTBD\n\n## Root cause\n\nWhat broke?",
		"CONTRIBUTING.md":    "# How to contribute\n\nOpen an issue, then restart the tests.",
	} {
		_, err := prose.Postmortem(name, []byte(text))
		assert.ErrorIs(t, err, prose.ErrNotPostmortem, name)
	}
}

func FuzzPostmortem(f *testing.F) {
	for _, name := range []string{"sections.md", "front-matter.md", "times-as-headings.md"} {
		f.Add(name, fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		in, err := prose.Postmortem(name, []byte(text))
		if err != nil {
			require.ErrorIs(t, err, prose.ErrNotPostmortem)
			return
		}
		require.NotEmpty(t, in.Title)
		require.True(t, in.ResolvedAt.IsZero() || in.ResolvedAt.After(in.OpenedAt))
		requireWellFormed(t, in.Proposed)
	})
}
