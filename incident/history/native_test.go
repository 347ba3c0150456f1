package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryShapeGivesTheSameIncidents(t *testing.T) {
	const a, b = `{"id":"1","title":"Café down"}`, `{"id":"2","title":"Disk full"}`
	for name, content := range map[string]string{
		"lines":              a + "\n\n" + b,
		"lines with commas":  a + ",\n" + b + ",\n",
		"list":               "[" + a + "," + b + "]",
		"trailing comma":     "[\n" + a + ",\n" + b + ",\n]",
		"indented objects":   strings.ReplaceAll(a+b, ",", ",\n  "),
		"envelope":           `{"title":"Our log","incidents":[` + "\n" + a + ",\n" + b + `],"total":2}`,
		"pages":              `[{"data":[` + a + `]},{"result":` + b + `}]`,
		"fence and comment":  "```json\n// exported\n[" + a + "," + b + "]\n```\n",
		"key case":           `[{"ID":1,"Title":" Cafe\u0301\u00a0down "},{"Id":2.0,"TITLE":"\u001b[1mDisk\tfull"}]`,
		"yaml":               "# log\n- id: 1\n  title: Café down\n- {id: 2, title: Disk full}\n",
		"yaml documents":     "---\nid: 1\ntitle: Café down\n---\nid: 2\ntitle:\u00a0Disk full\n---\n",
		"yaml envelope":      "version: 1\nincidents:\n  - &a {id: 1, title: Café down}\n  - {<<: *a, id: 2, title: Disk full}\n",
		"csv":                "id,title\n1,Café down\n2,Disk full",
		"windows csv":        "sep=;\r\nID;Title;\r\n1;Caf\xe9 down;\r\n;;\r\n2;Disk full;\r\n",
		"tsv with empty tab": "\ufeffservice\tid\ttitle\n\t1\tCafé down\n\t2\tDisk full\n",
		"title and total":    "Incident log, 2026\n\nTitle , Incident # \n \"Café down\" , 1\nDisk full, 2\nTotal,3\n",
		"joined tables":      "id,title\n1,Café down\nid,title\n2,Disk full\n",
		"ids as incident":    "Incident,Description\n1,Café down\n2,Disk full\n",
	} {
		t.Run(name, func(t *testing.T) {
			got := readText(t, content, Options{})
			assert.JSONEq(t, `[{"id":"1","status":"resolved","title":"Café down"},{"id":"2","status":"resolved","title":"Disk full"}]`,
				asJSON(t, got.incidents(t)))
			assert.Empty(t, got.warnings)
		})
	}
}

func TestAliases(t *testing.T) {
	got := readText(t, `{"title":"Login attack","openedAt":"14 Feb 2026 12:00 +0100","status":"Closed","signal":"401s","type":"attack","asn":64500,
		"labels":{"shard":4,"hot":true,"to":["a"],"none":null},"resolution":"Blocked it.","notes":"Seen before.","files":"a.py, b.py",
		"prior_change":{"summary":"Tidy","files":["a.py"],"hours_before":"1.5"},
		"actions":[{"Action":"Limit","Worked":"No"},{"action":"Ban","outcome":"worse"},{"action":"Shed","mitigated":1},{"action":"Block","worked":"TRUE"}]}`,
		Options{})
	assert.JSONEq(t, `{"title":"Login attack","opened_at":"2026-02-14T11:00:00Z","status":"resolved","description":"401s",
		"labels":{"type":"attack","asn":"64500","shard":"4","hot":"true","to":"[\"a\"]"},"files":["a.py","b.py"],
		"notes":[{"text":"Seen before."},{"text":"Resolution: Blocked it."}],
		"changes":[{"summary":"Tidy","files":["a.py"],"at":"2026-02-14T09:30:00Z"}],
		"actions":[{"action":"Limit","worked":false},{"action":"Ban","worked":false,"worse":true},
			{"action":"Shed","worked":true,"mitigated":true},{"action":"Block","worked":true}]}`, asJSON(t, got.only(t)))
	assert.Empty(t, got.warnings)
}

func TestABadRecordNamesItsLineAndSparesTheOthers(t *testing.T) {
	const good = `{"title":"fine","id":%d}` + "\n"
	for record, want := range map[string]string{
		`{"description":"d"}`:     "no title",
		`{"name":"n","notes":[]}`: "no title",
		`{"title":" "}`:           "the title is empty",
		`{"title":{"a":1}}`:       "title should be text",
		`{"title":"a","title":1}`: "stands twice",
		`{"title":"t",}`:          "remove the comma",
		`{"title":"t","a":NaN}`:   "write null",
		`{"title":"t`:             "never closed",
		`{"title":"t","a":[`:      "never closed",
		`not json`:                "broken JSON",
		`42`:                      "not an incident",

		`{"title":"t","status":"purple"}`:                                           "write open or resolved",
		`{"title":"t","opened_at":"2026-02-30"}`:                                    "not a date",
		`{"title":"t","id":1.23457E+11}`:                                            "lost digits",
		`{"title":"t","actions":["Restart"]}`:                                       "has no outcome",
		`{"title":"t","actions":"Restart"}`:                                         "has no outcome",
		`{"title":"t","actions":[{"action":"a","worked":null}]}`:                    "has no outcome",
		`{"title":"t","actions":[{"action":"a","worked":"maybe"}]}`:                 `outcome "maybe"`,
		`{"title":"t","actions":[{"action":"a","worked":true,"outcome":"failed"}]}`: "both worked and failed",
		`{"title":"t","actions":[{"worked":true}]}`:                                 "no wording",
		`{"title":"t","prior_change":{"hours_before":"soon"}}`:                      "write a number",
	} {
		for position := range 3 {
			t.Run(fmt.Sprint(record, position), func(t *testing.T) {
				lines := []string{fmt.Sprintf(good, 1), fmt.Sprintf(good, 2), fmt.Sprintf(good, 3)}
				lines[position] = record + "\n"
				got := readText(t, strings.Join(lines, ""), Options{Format: "jsonl"})
				require.NoError(t, got.err)
				require.Len(t, got.records, 3)
				for i, record := range got.records {
					assert.Equal(t, fmt.Sprint("input line ", i+1), record.Where)
					if i == position {
						require.ErrorContains(t, record.Bad, want)
					} else {
						require.NoError(t, record.Bad)
					}
				}
			})
		}
	}
}

func TestRecordsAreLocated(t *testing.T) {
	for content, want := range map[string]string{
		"[\n {\n  \"title\": \"a\"\n },\n {\n  \"id\": 2\n }\n]":  "input line 5",
		"[{\"title\":\"a\"},\n{\n\"title\": oops\n}]":             "input line 3",
		`[{"title":"a"},{"id":2}]`:                                "input line 1, record 2",
		"incidents:\n  - title: a\n\n  - id: 2\n":                 "input line 4",
		"- title: a\n- title: b\n  title: the dash is missing\n":  "input line 2",
		"title,service\n\"two\nlines\",a\nunquoted, with comma,b": "input line 4",
	} {
		got := readText(t, content, Options{})
		require.NoError(t, got.err)
		require.Len(t, got.records, 2, content)
		require.Error(t, got.records[1].Bad, content)
		assert.Equal(t, want, got.records[1].Where)
	}
}

func TestUnusableInput(t *testing.T) {
	for _, test := range []struct {
		content string
		opts    Options
		want    string
	}{
		{content: " \n", want: "input is empty"},
		{content: "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03", want: "binary"},
		{content: "just some words", want: "input is not an incident history"},
		{content: `[{"title":"a"},`, want: "cut short"},
		{content: `{"incidents":[{"title":"a"}]`, want: "cut short"},
		{content: "{\n\"title\": 'a'\n}", want: "input line 2: broken JSON: use double quotes"},
		{content: "- title: a\n- title: b: c\n", want: "input line 2: broken YAML"},
		{content: "name,age\nx,1\n", want: `among "name", "age": name it with --map title=COLUMN`},
		{content: "title,id\n\"open,1\nnext,2\n", want: "input line 2: a cell opens a quote"},
		{content: "title,id\n\"open,1\n\"next\",2\n", want: "input line 2: a cell opens a quote"},
		{content: "title,id\na,1\n", opts: Options{Map: map[string]string{"service": "Team"}}, want: `no column "Team", only "title", "id"`},
		{content: `{"title":"a"}`, opts: Options{Map: map[string]string{"service": "team"}}, want: `no field "team"`},
		{content: `{"title":"a"}`, opts: Options{Map: map[string]string{"colour": "c"}}, want: `unknown field "colour"`},
		{content: `{"title":"a"}`, opts: Options{Format: "xml"}, want: `unknown format "xml"`},
		{content: `{"title":"a"}`, opts: Options{DateOrder: "ymd"}, want: "unknown date order"},
	} {
		assert.ErrorContains(t, readText(t, test.content, test.opts).err, test.want, test.content)
	}
}

func TestWarnings(t *testing.T) {
	for content, want := range map[string]string{
		`{"title":"a","owner":1}{"title":"b","owner":2,"notes":[{"text":"t","mood":1}]}`: `ignored "owner", "notes.mood"`,
		"title: Error #500 at checkout\n":                                                `drops "#500 at checkout"`,
		"title,failed\na,12\n":                                                           `ignored "failed"`,
		"id,title\n7,a\n7,b\n":                                                           `lines 2 and 3 share the id "7"`,
		"title,date\na,2026-02-14\na,2026-02-14\n":                                       "lines 2 and 3 share title, service and start",
		"title,opened,resolved\na,2026-02-14,2026-02-13\n":                               "resolved before it opened",
		"title,opened\na,2026-02-14 03:00\nb,2026-02-14 04:00":                           "read as UTC",
		"title,service,severity\na,SEV1\n":                                               "2 cells under 3 columns",
		"title,status\na,Purple\n":                                                       `the status "Purple"`,
		"title,worked\na,yes\n":                                                          "but no action",
		"title,action taken\na,Restarted it\n":                                           "kept as a note",
		`{"title":"a","prior_change":{"hours_before":1}}` + "\n":                         "no opened_at",
	} {
		got := readText(t, content, Options{})
		assert.NotEmpty(t, got.incidents(t))
		require.Len(t, got.warnings, 1, content)
		assert.Contains(t, got.warnings[0], want)
	}
}

func TestMap(t *testing.T) {
	opts := Options{Map: map[string]string{"title": "Was", "what_worked": "fix.text", "labels.team": "Wer", "id": ""}}
	for _, content := range []string{
		"id;was;fix.text;wer\n1;Disk full;Prune;storage\n",
		`{"id":1,"was":"Disk full","fix":{"text":"Prune"},"wer":"storage"}`,
	} {
		assert.JSONEq(t, `{"status":"resolved","title":"Disk full","labels":{"team":"storage"},"actions":[{"action":"Prune","worked":true}]}`,
			asJSON(t, readText(t, content, opts).only(t)))
	}
}
