package history

import (
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for machines without a zone database

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readDates(t *testing.T, opts Options, dates ...string) result {
	t.Helper()
	var sheet strings.Builder
	sheet.WriteString("title\topened\n")
	for i, date := range dates {
		fmt.Fprintf(&sheet, "incident %d\t%s\n", i, date)
	}
	return readText(t, sheet.String(), opts)
}

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-02-14T15:04:00Z": {
			"2026-02-14T15:04:00Z", "2026-02-14T20:34:00+0530", "2026-02-14 15:04", "2026-02-14t16:04:00.000+01", "2026/2/14 3:04 pm",
			"2026-02-14 07:04:00 -0800 PST", "14/02/2026 15:04", "2/14/26 3:04\u202fPM", "14.02.2026, 15.04", "14/Feb/26 3:04 PM",
			"Sat, 14 Feb 2026 15:04:00 GMT", "February 14, 2026 at 10:04 AM EST", "Feb 14th 2026 4:04 p.m. UTC+1", "Sat Feb 14 15:04:00 UTC 2026",
			"Sat Feb 14 2026 16:04:00 GMT+0100 (Central European Time)", "1771081440", "1771081440000", "46067.6277777778", "202602141504",
		},
		"2026-02-14T00:00:00Z": {"2026-02-14", "14-Feb-2026", "14th of February 2026", "20260214", "46067", "2026年2月14日", "2/14/2026 12:00 AM"},
		"":                     {"0", "n/a", "-", "0001-01-01T00:00:00Z"},
	} {
		for _, spelling := range spellings {
			assert.Equal(t, want, stamp(readDates(t, Options{}, spelling).only(t).OpenedAt), spelling)
		}
	}
}

func TestWhatIsNoDate(t *testing.T) {
	for _, spelling := range []string{"yesterday", "2026", "45", "14 Feb", "31/02/2026", "13/13/2026", "2026-02-14 25:00", "2026-02-14 15", "#####", "03:12"} {
		got := readDates(t, Options{}, spelling)
		require.Len(t, got.records, 1, spelling)
		require.ErrorIs(t, got.records[0].Bad, errNotADate, spelling)
	}
}

func TestDayAndMonth(t *testing.T) {
	const february, march = "2026-02-03T00:00:00Z", "2026-03-02T00:00:00Z"
	for _, test := range []struct {
		order string
		dates []string
		want  string
	}{
		{"", []string{"03/02/2026", "05/05/2026", "14/02/2026"}, february},
		{"", []string{"03/02/2026", "02/14/2026"}, march},
		{"", []string{"03.02.2026"}, february},
		{"", []string{"03.02.2026", "02.14.2026"}, march},
		{"dmy", []string{"03-02-26"}, february},
		{"MDY", []string{"03/02/2026"}, march},
	} {
		assert.Equal(t, test.want, stamp(readDates(t, Options{DateOrder: test.order}, test.dates...).incidents(t)[0].OpenedAt), test.dates)
	}
	for want, dates := range map[string][]string{
		"no date in the file shows":                     {"03/02/2026", "04/02/2026"},
		"line 3 has the day first and line 4 the month": {"03/02/2026", "14/02/2026", "02/14/2026"},
		"could start with the year":                     {"26-02-14"},
	} {
		err := readDates(t, Options{}, dates...).err
		require.ErrorIs(t, err, errDateOrder)
		require.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, readDates(t, Options{DateOrder: "mdy"}, "14/02/2026").records[0].Bad, "under --dates mdy")
}

func TestZones(t *testing.T) {
	london, err := time.LoadLocation("Europe/London")
	require.NoError(t, err)
	got := readDates(t, Options{Zone: london}, "2026-01-14 12:00", "2026-07-14 12:00", "2026-07-14 12:00 BST", "2026-07-14T12:00:00Z")
	var hours []int
	for _, in := range got.incidents(t) {
		hours = append(hours, in.OpenedAt.Hour())
	}
	assert.Equal(t, []int{12, 11, 11, 12}, hours)
	assert.Empty(t, got.warnings)
	for _, opts := range []Options{{}, {Zone: london}} {
		require.ErrorContains(t, readDates(t, opts, "2026-07-14 12:00 IST").records[0].Bad, "--zone")
	}
}
