package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

// loadFile loads the settings of a new home that has a config.yaml.
func loadFile(t *testing.T, file string, env environment) (config.Config, error) {
	t.Helper()
	env["DEJAVU_HOME"] = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(env["DEJAVU_HOME"], "config.yaml"), []byte(file), 0o600))
	return config.Load(env.get)
}

func TestHome(t *testing.T) {
	root := t.TempDir()
	in := func(path string) string { return filepath.Join(root, path) }
	for want, env := range map[string]environment{
		"own":                      {"DEJAVU_HOME": in("own"), "XDG_DATA_HOME": in("data"), "HOME": in("user")},
		"data/dejavu":              {"XDG_DATA_HOME": in("data"), "HOME": in("user")},
		"user/.local/share/dejavu": {"XDG_DATA_HOME": "relative", "HOME": in("user")},
	} {
		cfg, err := config.Load(env.get)
		require.NoError(t, err)
		assert.Equal(t, in(want), cfg.Home)
		assert.Equal(t, config.DefaultBank, cfg.Bank)
		assert.NoDirExists(t, cfg.Home)
	}
	_, err := config.Load(environment{}.get)
	require.ErrorContains(t, err, "set DEJAVU_HOME")
}

func TestEnvironmentBeatsFile(t *testing.T) {
	const file = "bank: team\nauthor: sre-1\nmaintenance: false\ntimezone: Asia/Tokyo\nrepos: {api: one, '*': [two, three]}\n"
	cfg, err := loadFile(t, file, environment{"USER": "login"})
	require.NoError(t, err)
	assert.Equal(t, []string{"team", "sre-1", "Asia/Tokyo"}, []string{cfg.Bank, cfg.Author, cfg.Zone(time.UTC).String()})
	assert.False(t, cfg.Maintenance)
	assert.Equal(t, map[string]config.Paths{"api": {"one"}, "*": {"two", "three"}}, cfg.Repos)

	cfg, err = loadFile(t, file, environment{"DEJAVU_BANK": "mine", "DEJAVU_AUTHOR": "sre-2", "DEJAVU_MAINTENANCE": "ON"})
	require.NoError(t, err)
	assert.Equal(t, []string{"mine", "sre-2"}, []string{cfg.Bank, cfg.Author})
	assert.True(t, cfg.Maintenance)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for file, bank := range map[string]string{
		"": config.DefaultBank, "# nothing yet\n": config.DefaultBank, "bank:\nrepos:\nredact:\n": config.DefaultBank,
		"\ufeffbank: team\r\n": "team", "---\nbank: team": "team",
	} {
		cfg, err := loadFile(t, file, environment{})
		require.NoError(t, err, file)
		assert.Equal(t, bank, cfg.Bank, file)
		assert.Empty(t, cfg.Warnings, file)
	}
}

func TestUnknownSettingOnlyWarns(t *testing.T) {
	cfg, err := loadFile(t, "colour: blue\nbank: team\n", environment{})
	require.NoError(t, err)
	assert.Equal(t, "team", cfg.Bank)
	assert.Equal(t, []string{cfg.Path() + ": line 1: ignoring the unknown setting colour"}, cfg.Warnings)
}

func TestFaultyFile(t *testing.T) {
	for file, want := range map[string]string{
		"bank: [":                "line 1",
		"bank: a\nbank: b":       "line 2",
		"\nredact: {a: b}":       "line 2",
		"timezone: Mars/Olympus": "not a name such as Europe/Oslo",
	} {
		cfg, err := loadFile(t, file, environment{"DEJAVU_BANK": "mine"})
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, cfg.Path())
		assert.Equal(t, "mine", cfg.Bank, "what does not come from the file still holds")
	}
}

func TestBankNames(t *testing.T) {
	for _, name := range []string{"default", "team-2", "a_b", "7"} {
		require.NoError(t, config.CheckBankName(name))
	}
	for _, name := range []string{"", "..", "a/b", `a\b`, "a b", "-a", "Team", "ü", strings.Repeat("a", 65)} {
		require.Error(t, config.CheckBankName(name), name)
	}
}
