package oncall

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"dejavu/cmd/internal/config"
	"dejavu/incident"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// PartSettings is the part of a checkup that covers config.yaml and the home.
const PartSettings memory.Part = "settings"

// A Checkup is the state of a bank and of the settings.
type Checkup struct {
	Bank string `json:"bank"`
	Path string `json:"path"`
	// Damaged says that the bank needs repairing, and Misconfigured that the settings stop other commands.
	Damaged       bool `json:"damaged"`
	Misconfigured bool `json:"misconfigured"`

	Events  int         `json:"events"`
	Origins int         `json:"origins"`
	Backups []time.Time `json:"backups"`
	// Checked lists the parts that could be looked at, and Problems what is wrong with them now.
	Checked  []memory.Part    `json:"checked"`
	Problems []memory.Problem `json:"problems"`

	// Repaired holds the problems that a repair mended, and Salvage its account if it rebuilt the bank.
	Repaired []memory.Problem `json:"repaired"`
	Salvage  *memory.Salvage  `json:"salvage,omitempty"`
}

// Doctor examines the settings and the bank that they name, first repairing it if asked.
// It needs no desk, as it must work when none can be opened; loadErr is what reading the settings gave.
func Doctor(ctx context.Context, cfg config.Config, loadErr error, repair bool) (Checkup, error) {
	cfg.Bank = strings.ToLower(cfg.Bank)
	if err := config.CheckBankName(cfg.Bank); err != nil {
		return Checkup{}, InputError{err}
	}
	store := memory.New(filepath.Join(cfg.BanksDir(), cfg.Bank), memory.Options{})
	c := Checkup{Bank: cfg.Bank, Path: store.Path(), Checked: []memory.Part{PartSettings}, Problems: []memory.Problem{}}
	c.checkSettings(cfg, loadErr)

	var found []memory.Problem
	if repair {
		var err error
		if found, c.Salvage, err = store.Repair(ctx); err != nil {
			return Checkup{}, fmt.Errorf("repair: %w", err)
		}
	}
	health, err := store.Check(ctx)
	if err != nil {
		return Checkup{}, err
	}
	c.Damaged, c.Events, c.Origins = health.Damaged(), health.Events, health.Origins
	c.Backups = append([]time.Time{}, health.Backups...)
	c.Checked, c.Problems = append(c.Checked, health.Checked...), append(c.Problems, health.Problems...)
	c.Repaired = slices.DeleteFunc(append([]memory.Problem{}, found...), func(p memory.Problem) bool { return slices.Contains(c.Problems, p) })
	if why, err := os.ReadFile(filepath.Join(store.Dir(), backupFailedFile)); err == nil && c.Salvage == nil && !c.Damaged {
		c.warn(memory.PartBackups, "the last try at a backup failed: %s", strings.TrimSpace(string(why)))
	} else if c.Salvage != nil { // the damage was the reason
		_ = os.Remove(filepath.Join(store.Dir(), backupFailedFile))
	}
	return c, nil
}

func (c *Checkup) warn(part memory.Part, format string, args ...any) {
	var builtIn *redact.Redactor
	c.Problems = append(c.Problems, memory.Problem{Part: part, Text: builtIn.Text(fmt.Sprintf(format, args...))})
}

func (c *Checkup) checkSettings(cfg config.Config, loadErr error) {
	if _, err := redact.New(cfg.Redact); err != nil {
		loadErr = fmt.Errorf("%s: %w", cfg.Path(), err)
	}
	if c.Misconfigured = loadErr != nil; c.Misconfigured {
		c.warn(PartSettings, "%v", loadErr)
	}
	for _, warning := range cfg.Warnings {
		c.warn(PartSettings, "%s", warning)
	}
	var repos []string
	for service := range cfg.Repos {
		repos = append(repos, (&Desk{Config: cfg}).reposOf(incident.ServiceKey(service), nil)...)
	}
	slices.Sort(repos)
	for _, repo := range slices.Compact(repos) {
		if _, err := os.Stat(repo); err != nil {
			c.warn(PartSettings, "a repository in %s cannot be read: %v", cfg.Path(), err)
		}
	}
	if runtime.GOOS == "windows" { // a file's mode says nothing of its access list
		return
	}
	for _, path := range []string{cfg.Home, cfg.BanksDir(), cfg.Path()} {
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.Mode()&0o022 != 0:
			c.warn(PartSettings, "other users can change %s; run chmod go-w on it", path)
		case info.Mode()&0o044 != 0 && path == cfg.Path() && cfg.HoldsSecrets():
			c.warn(PartSettings, "other users can read %s, which may hold a password or a token; run chmod 600 on it", path)
		}
	}
}
