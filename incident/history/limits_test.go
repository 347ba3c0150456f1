package history

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An endless is a stream that repeats a text for ever, and counts what is taken from it.
type endless struct {
	text  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.taken+i)%len(e.text)]
	}
	e.taken += len(p)
	return len(p), nil
}

func readEndless(start, repeated string, emit func(Record) error) (taken int, err error) {
	rest := &endless{text: repeated}
	err = newReader(source{}, emit).readFrom(io.MultiReader(strings.NewReader(start), rest))
	return rest.taken, err
}

func TestLimitsAreMetAtOnce(t *testing.T) {
	for _, test := range []struct {
		start, repeated string
		want            error
	}{
		{`{"title":"`, "x", errTooLarge},
		{"{\"title\":\"a\"}\n{\"title\":\"", "x", errTooLarge},
		{`[{"title":"a","notes":[`, `"a note of some length",`, errTooLarge},
		{`{"notes":[`, `{"text":"a note"},`, errTooLarge},
		{`{"incidents":[{"title":"`, "x", errTooLarge},
		{"title,id\n\"", "a line\n", errTooLarge},
		{"title,id\n", "x", errTooLarge},
		{"- title: |\n", "    a line of some length\n", errTooLarge},
		{"# Outage\n\n", "Some prose.\n", errTooLarge},
		{"", "x", errTooLarge},
		{"", "[", errTooDeep},
		{`{"title":"a","labels":`, `{"a":`, errTooDeep},
	} {
		taken, err := readEndless(test.start, test.repeated, func(Record) error { return nil })
		require.ErrorIs(t, err, test.want, test.start)
		assert.Less(t, taken, 3*maxRecord, test.start)
	}
}

func TestYAMLLimits(t *testing.T) {
	require.ErrorIs(t, readText(t, "title: a\nlabels: "+strings.Repeat("[", 101)+strings.Repeat("]", 101), Options{}).err, errTooDeep)
	require.ErrorIs(t, readText(t, "title: a\nlabels: &a [*a]", Options{}).err, errTooDeep)
	var bomb strings.Builder
	bomb.WriteString("title: a\nk0: &k0 " + strings.Repeat("x", 1000) + "\n")
	for i := range 20 {
		fmt.Fprintf(&bomb, "k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
	}
	require.ErrorIs(t, readText(t, bomb.String(), Options{}).err, errTooLarge)
}

func TestTooManyValues(t *testing.T) {
	values := "[" + strings.Repeat("1,", maxValues) + "1]"
	require.ErrorIs(t, readText(t, `{"title":"a","files":`+values+`}`, Options{}).err, errTooMany)

	record := `{"title":"a","x":[` + strings.Repeat("1,", maxValues/2) + "1]}"
	assert.Len(t, readText(t, `{"incidents":[`+record+","+record+`]}`, Options{}).incidents(t), 2, "the limit is not on the envelope")
}

func TestRecordsStream(t *testing.T) {
	title := strings.Repeat("x", 1000)
	object := `{"title":"` + title + `"}`
	for start, repeated := range map[string]string{
		"": object + "\n", "[": object + ",", `{"page":{"a":1},"incidents":[`: object + ",",
		"title\n": title + "\n", "incidents:\n": "  - title: " + title + "\n",
	} {
		const wanted = 6000 // more than the limit on one record holds
		count := 0
		taken, err := readEndless(start, repeated, func(record Record) error {
			require.Equal(t, title, record.Incident.Title)
			if count++; count < wanted {
				return nil
			}
			if strings.HasSuffix(repeated, "\n") {
				assert.Equal(t, fmt.Sprint(" line ", wanted+strings.Count(start, "\n")), record.Where)
			}
			return errStop
		})
		require.ErrorIs(t, err, errStop, start)
		assert.Less(t, taken, wanted*len(repeated)+2*maxRecord, start)
	}
}

// BenchmarkJSONLines reads 100,000 generated incidents of about 500 bytes.
func BenchmarkJSONLines(b *testing.B) {
	const count = 100_000
	var history strings.Builder
	for i := range count {
		fmt.Fprintf(&history, `{"id":"INC-%d","opened_at":"2026-02-14T03:12:00Z","resolved_at":"2026-02-14T03:50:00Z",`+
			`"title":"Checkout 500s: DB connection pool exhausted","service":"payments-api","severity":"SEV1",`+
			`"description":"QueuePool limit of size 20 reached on \"primary\", connection timed out after 30 s",`+
			`"labels":{"alertname":"HighErrorRate","pod":"payments-api-%[1]d"},"actions":[{"action":"Restart connection pool",`+
			`"worked":false,"note":"saturated again"},{"action":"Roll back pool config","worked":true}]}`+"\n", i)
	}
	path := save(b, b.TempDir(), "history.jsonl", history.String())
	b.SetBytes(int64(history.Len()))
	b.ReportAllocs()
	for b.Loop() {
		read := 0
		for record, err := range ReadFile(path, Options{Warn: func(string) {}}) {
			if err == nil && record.Bad == nil {
				read++
			}
		}
		require.Equal(b, count, read)
	}
}
