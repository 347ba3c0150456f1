package postgres_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/memory/postgres"
)

func TestParse(t *testing.T) {
	for address, want := range map[string]string{
		"postgres://oncall:s3cret@db.example.com:6432/team":                   "db.example.com:6432/team",
		" postgresql://oncall:s3%40cret@[::1]:5432/team?sslmode=require\n":    "[::1]:5432/team",
		"postgres://db.example.com/team?port=5432&user=a@b&password=s3cret":   "db.example.com:5432/team",
		"host=db.example.com port=5432 dbname=team password='s3cret a://:@/'": "db.example.com:5432/team",
	} {
		remote, err := postgres.Parse(address)
		require.NoError(t, err, address)
		assert.Equal(t, want, remote.String())
	}
}

func TestParseQuotesNothing(t *testing.T) {
	for address, want := range map[string]string{
		"":                                      "it is empty",
		"postgres://oncall:a@s3cret@db/team":    "write @ as %40",
		"postgres://oncall:123/s3cret@db/team":  "write @ as %40",
		"postgres://oncall:s3cret%zz@db/team":   "malformed",
		"postgres://oncall:s3cret/team":         "malformed",
		"postgres://oncall:s3cret@db:port/team": "malformed",
		"postgres://db/team&password=s3cret":    "malformed",
		"postgres:/oncall:s3cret@db/team":       "malformed",
		"mysql://oncall:s3cret@db/team":         "malformed",
		"host=postgres://oncall:s3cret@db/team": "malformed",
		"host=db password='s3cret":              "malformed",
		"host=db password=a s3cret":             "malformed",
		"host=db user= password=s3cret":         "malformed",
		"host=db;Password=s3cret":               "malformed",
		"host=db password = s3cret sslmode=x":   "malformed",

		"host=db password=s3cret sslmode=verify-full sslrootcert=testdata/absent.pem": "a certificate, key or service file",
	} {
		_, err := postgres.Parse(address)
		require.ErrorIs(t, err, postgres.ErrBadAddress, address)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

// However a password is spelled, escaped or not, no part of it shows.
func FuzzParse(f *testing.F) {
	for _, odd := range []string{"", "@", "/", "?", "#", ":", "%", " ", "'", `\`, ",", "&", "=", "://"} {
		f.Add(odd)
	}
	f.Fuzz(func(t *testing.T, odd string) {
		password := "s3cret" + odd + "s3cret"
		for _, address := range []string{
			"postgres://oncall:" + password + "@db/team",
			"postgres://oncall:1" + odd + "s3cret@db/team",
			"postgres://db/team?password=" + url.QueryEscape(password),
			"host=db password='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(password) + "'",
		} {
			if remote, err := postgres.Parse(address); err != nil {
				assert.NotContains(t, err.Error(), "s3cret")
			} else {
				assert.NotContains(t, remote.String(), "s3cret")
			}
		}
	})
}
