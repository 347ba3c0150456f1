// Package config finds dejavu's home and reads its settings.
// The environment beats config.yaml; the caller lets flags beat both.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Config is the settings in force.
type Config struct {
	// Home is the folder that holds config.yaml and the banks.
	Home string `yaml:"-"`
	// Warnings names what was passed over in the file.
	Warnings []string `yaml:"-"`

	Bank string `yaml:"bank"`
	// Author is the name on everything that this person records.
	Author string `yaml:"author"`
	// Timezone names the team's zone, such as Europe/Oslo.
	Timezone string `yaml:"timezone"`
	// Redact holds regular expressions for secrets, beyond the built-in ones.
	Redact []string `yaml:"redact"`
	// Repos names each service's git repositories. Those of "*" are read for every service.
	Repos map[string]Paths `yaml:"repos"`
	// Model names the optional models.
	Model Model `yaml:"model"`
	// Remote is the address of the team's PostgreSQL database. It may hold a password, and is never printed.
	Remote string `yaml:"remote"`
	// Maintenance lets syncs and backups run in the background.
	Maintenance bool `yaml:"maintenance"`
	// Serve sets up the web site and the receiver of webhooks.
	Serve Serve `yaml:"serve"`
}

// Paths is one path or a list of them.
type Paths []string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (p *Paths) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*p = Paths{node.Value}
		return nil
	}
	return node.Decode((*[]string)(p))
}

// The banks that have a meaning of their own.
const (
	DefaultBank = "default"
	DemoBank    = "demo"
)

// Load reads the settings. A missing file is no error.
// With an error, it still returns all that does not come from the file.
func Load(getenv func(string) string) (Config, error) {
	home, err := findHome(getenv)
	if err != nil {
		return Config{}, err
	}
	c := Config{Home: home, Maintenance: true}
	if err = c.readFile(); err != nil {
		c = Config{Home: home}
	}
	c.Model.complete(getenv)
	c.Serve.complete(home, getenv)
	c.Bank = cmp.Or(getenv("DEJAVU_BANK"), c.Bank, DefaultBank)
	c.Author = cmp.Or(getenv("DEJAVU_AUTHOR"), c.Author, getenv("USER"), getenv("LOGNAME"), getenv("USERNAME"), "oncall")
	c.Remote = cmp.Or(getenv("DEJAVU_REMOTE"), c.Remote)
	c.Maintenance = switchedOn(getenv("DEJAVU_MAINTENANCE"), c.Maintenance)
	return c, err
}

// switchedOn reads a variable that says on or off. If it says neither, the file's setting stands.
func switchedOn(value string, setting bool) bool {
	switch strings.ToLower(value) {
	case "on", "true", "yes", "1":
		return true
	case "off", "false", "no", "0":
		return false
	}
	return setting
}

func findHome(getenv func(string) string) (string, error) {
	if home := getenv("DEJAVU_HOME"); home != "" {
		return filepath.Abs(home)
	}
	switch data := getenv("XDG_DATA_HOME"); {
	case filepath.IsAbs(data):
		return filepath.Join(data, "dejavu"), nil
	case runtime.GOOS == "windows" && getenv("LOCALAPPDATA") != "":
		return filepath.Join(getenv("LOCALAPPDATA"), "dejavu"), nil
	case getenv("HOME") != "":
		return filepath.Join(getenv("HOME"), ".local", "share", "dejavu"), nil
	}
	return "", errors.New("there is no home folder to keep the bank in; set DEJAVU_HOME")
}

// Path returns where config.yaml is, or would be.
func (c Config) Path() string { return filepath.Join(c.Home, "config.yaml") }

func (c *Config) readFile() error {
	data, err := os.ReadFile(c.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("read the settings: %w", err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err = decoder.Decode(c)
	var faults *yaml.TypeError
	if errors.As(err, &faults) {
		for _, fault := range faults.Errors {
			// A later release's setting must not stop this one.
			where, _, unknown := strings.Cut(fault, " not found in type ")
			if !unknown {
				return fmt.Errorf("%s: %s", c.Path(), fault)
			}
			c.Warnings = append(c.Warnings, c.Path()+": "+strings.Replace(where, "field", "ignoring the unknown setting", 1))
		}
	} else if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %s", c.Path(), strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if _, err := time.LoadLocation(c.Timezone); err != nil {
		return fmt.Errorf("%s: timezone %q is not a name such as Europe/Oslo", c.Path(), c.Timezone)
	}
	return nil
}

// Zone returns the team's zone, or fallback when none is set.
func (c Config) Zone(fallback *time.Location) *time.Location {
	if zone, err := time.LoadLocation(c.Timezone); err == nil && c.Timezone != "" {
		return zone
	}
	return fallback
}

// HoldsSecrets reports whether any setting is, or may contain, a secret.
func (c Config) HoldsSecrets() bool {
	return cmp.Or(c.Remote, c.Serve.Token, c.Serve.SlackURL, c.Serve.PagerDutySecret, c.Serve.GrafanaSecret) != ""
}

// BanksDir returns the folder that holds a folder for each bank.
func (c Config) BanksDir() string { return filepath.Join(c.Home, "banks") }

// Banks returns the names of the banks in the home, sorted.
func (c Config) Banks() ([]string, error) {
	entries, err := os.ReadDir(c.BanksDir())
	if c.Home == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() && CheckBankName(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// CheckBankName returns an error unless the name is safe as a folder's on every system.
func CheckBankName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	if name == "" || len(name) > 64 || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"-_") != "" {
		return fmt.Errorf("bank name %q must be lower-case letters, digits, - and _", name)
	}
	return nil
}
