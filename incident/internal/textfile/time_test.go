package textfile

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseTime(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2030-05-01T10:00:00Z": {
			"2030-05-01T10:00:00Z", "2030-05-01t10:00:00z", "2030-05-01T12:00:00+02:00", "2030-05-01T10:00:00.000+0000",
			"2030-05-01 12:00:00+02", "2030-05-01 10:00:00", " 2030-05-01 10:00 ", "2030/05/01 10:00:00", "2030-05-01 10:00:00 UTC",
			"2030-05-01 12:00:00 +0200 CEST", "20300501T100000Z", "Wed, 01 May 2030 10:00:00 GMT",
			"1903860000", "1903860000000", "1903860000000000", "1903860000000000000",
		},
		"2030-05-01T10:00:00.25Z":        {"1903860000.25", "1903860000250", "2030-05-01 10:00:00,250"},
		"2030-05-01T10:00:00.000000001Z": {"1903860000000000001"},
		"2030-05-01T00:00:00Z":           {"2030-05-01", "20300501"},
	} {
		for _, spelling := range spellings {
			got, ok := ParseTime(spelling)
			assert.True(t, ok, spelling)
			assert.Equal(t, want, got.Format(time.RFC3339Nano), spelling)
		}
	}
}

func TestParseTimeRefusesTheAbsentAndTheAmbiguous(t *testing.T) {
	for _, spelling := range []string{
		"", "0", "0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2030", "47604", "01/05/2030",
		"2030-05-01 10:00:00 CST", "2030-05-01 10:00 PM", "2030-13-01", "soon",
	} {
		got, ok := ParseTime(spelling)
		assert.False(t, ok, spelling)
		assert.Zero(t, got, spelling)
	}
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{"2030-05-01T10:00:00.1+0000", "2030/05/01 10:00 UTC", "1903860000.25"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if parsed, ok := ParseTime(input); ok {
			again, _ := ParseTime(parsed.Format(time.RFC3339Nano))
			require.Equal(t, parsed, again)
		}
	})
}
