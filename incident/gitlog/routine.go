package gitlog

import (
	"time"

	"dejavu/incident"
)

const (
	day = 24 * time.Hour
	// The sample from which a repository's habits are judged.
	sampleWindow = 90 * day
	maxSample    = 1000
	// A file that changes on one active day in three is more likely than not
	// to have changed in any two, with or without an incident.
	routineEvery = 3
	// minRoutineDays keeps a few edits in a quiet repository from passing for a habit.
	minRoutineDays = 5
)

// routineFiles returns the files that change so often that a change to them tells nothing.
func routineFiles(sample []incident.Change) map[string]bool {
	type touch struct {
		file string
		day  int64
	}
	active, seen, daysOf := map[int64]bool{}, map[touch]bool{}, map[string]int{}
	for _, change := range sample {
		date := change.At.Truncate(day).Unix()
		active[date] = true
		for _, file := range change.Files {
			if t := (touch{file, date}); !seen[t] {
				seen[t] = true
				daysOf[file]++
			}
		}
	}
	enough := minRoutineDays
	if len(sample) == maxSample { // so busy that the sample may span fewer days
		enough = max(2, min(enough, len(active)))
	}
	routine := map[string]bool{}
	for file, days := range daysOf {
		if days >= enough && days*routineEvery >= len(active) {
			routine[file] = true
		}
	}
	return routine
}
