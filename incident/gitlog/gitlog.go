// Package gitlog asks the git program, version 2.31 or later, what has changed
// in a repository.
//
// [Recent] lists the commits that came just before an alert, [Commit] looks one
// up, and [Changed] lists the files of work that is not merged yet. Paths are
// relative to the repository's root, with forward slashes. Nothing here writes
// or prompts, and every call returns as soon as its context ends, with an error
// that wraps the context's.
package gitlog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dejavu/incident"
)

const (
	recentWindow = 48 * time.Hour
	maxChanges   = 50
	maxFiles     = 50
)

// Recent returns the commits that reached the checked-out branch in the 48
// hours before now: the newest 50, newest first, with at most 50 files each.
// A merge is one change, with the files that it brought in. A change's Routine
// holds those of its files that change too often to tell anything.
func Recent(ctx context.Context, dir string, now time.Time) ([]incident.Change, error) {
	repo, err := open(ctx, dir)
	if err != nil {
		return nil, err
	}
	head, err := repo.lookUp(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	changes, err := repo.log(ctx, head, maxChanges, between(now.Add(-recentWindow), now)...)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	sample, err := repo.log(ctx, head, maxSample, between(now.Add(-sampleWindow), now)...)
	if err != nil {
		return nil, err
	}
	routine := routineFiles(sample)
	for i, change := range changes {
		changes[i] = abridge(change, routine)
	}
	slices.SortStableFunc(changes, func(a, b incident.Change) int { return b.At.Compare(a.At) })
	return changes, nil
}

// Commit returns the commit that ref names, with at most 50 of its files.
func Commit(ctx context.Context, dir, ref string) (incident.Change, error) {
	repo, err := open(ctx, dir)
	if err != nil {
		return incident.Change{}, err
	}
	hash, err := repo.resolve(ctx, ref)
	if err != nil {
		return incident.Change{}, err
	}
	changes, err := repo.log(ctx, hash, 1)
	if err != nil {
		return incident.Change{}, err
	}
	if len(changes) == 0 {
		return incident.Change{}, fmt.Errorf("git log shows nothing for %q in %s", ref, repo)
	}
	return abridge(changes[0], nil), nil
}

// abridge marks a change's routine files and cuts its list of files to size,
// dropping routine ones first.
func abridge(change incident.Change, routine map[string]bool) incident.Change {
	var telling []string
	for _, file := range change.Files {
		if routine[file] {
			change.Routine = append(change.Routine, file)
		} else {
			telling = append(telling, file)
		}
	}
	if len(change.Files) > maxFiles {
		telling = telling[:min(len(telling), maxFiles)]
		change.Routine = change.Routine[:maxFiles-len(telling)]
		change.Files = slices.Concat(telling, change.Routine)
	}
	return change
}
