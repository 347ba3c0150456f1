package oncall

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dejavu/analyzer"
	"dejavu/incident"
	"dejavu/incident/gitlog"
	"dejavu/memory"
)

// gitWait is how long an answer waits for all its repositories.
const gitWait = 2 * time.Second

// addChanges gives each firing alert the recent commits of its service's repositories.
// A repository that cannot be read costs a warning.
func (d *Desk) addChanges(ctx context.Context, inquiry *Inquiry) {
	if len(inquiry.Repos) == 0 && len(d.Config.Repos) == 0 {
		return
	}
	if len(inquiry.Repos) == 0 {
		// The caller meets and reports any fault of the bank.
		_ = d.Store.View(ctx, func(r *memory.Reader) error {
			for i, alert := range inquiry.Alerts {
				inquiry.Alerts[i] = analyzer.WithService(r.Services(), alert)
			}
			return nil
		})
	}
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	until := d.Now()
	if !inquiry.At.IsZero() {
		until = inquiry.At
	}
	read := map[string][]incident.Change{}
	for i, alert := range inquiry.Alerts {
		for _, repo := range d.reposOf(alert.Subject(), inquiry.Repos) {
			changes, done := read[repo]
			if !done && fires(alert) {
				var err error
				if changes, err = gitlog.Recent(ctx, repo, until); err != nil {
					inquiry.Warnings = append(inquiry.Warnings, fmt.Sprintf("recent changes are left out: %v", err))
				}
				read[repo] = changes
			}
			inquiry.Alerts[i].Changes = slices.Concat(inquiry.Alerts[i].Changes, changes)
		}
	}
}

// reposOf returns the given repositories, or else those that the settings name for a service.
func (d *Desk) reposOf(service string, given []string) []string {
	if len(given) > 0 {
		return given
	}
	var repos []string
	for _, name := range slices.Sorted(maps.Keys(d.Config.Repos)) {
		if name != "*" && incident.ServiceKey(name) != service {
			continue
		}
		for _, path := range d.Config.Repos[name] {
			if rest, ok := strings.CutPrefix(path, "~/"); ok {
				home, _ := os.UserHomeDir() // without one, git says that the folder is missing
				path = filepath.Join(home, rest)
			} else if !filepath.IsAbs(path) {
				path = filepath.Join(d.Config.Home, path)
			}
			if !slices.Contains(repos, path) {
				repos = append(repos, path)
			}
		}
	}
	return repos
}

// findChange returns the change that a ref names: one that the incident already has, or else a commit in git.
func (d *Desk) findChange(ctx context.Context, in incident.Incident, ref string, repos []string) (incident.Change, error) {
	const shortestRef = 4
	for _, change := range in.Changes {
		if len(ref) >= shortestRef && change.Ref != "" && (strings.HasPrefix(change.Ref, ref) || strings.HasPrefix(ref, change.Ref)) || change.Ref == ref {
			return change, nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	if repos = d.reposOf(in.Alert().Subject(), repos); len(repos) == 0 {
		repos = []string{"."}
	}
	var err error
	for _, repo := range repos {
		var change incident.Change
		if change, err = gitlog.Commit(ctx, repo, ref); err == nil {
			return change, nil
		}
	}
	return incident.Change{}, Invalid("change %q is not one of %s's, and %w; name its repository with --repo", ref, in.ID, err)
}
