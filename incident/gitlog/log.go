package gitlog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"dejavu/incident"
)

// logFormat opens each commit with an empty field, which no file's name can be.
const logFormat = "--format=%x00%h%x00%p%x00%ct%x00%s"

var errUnreadableLog = errors.New("git log printed something other than commits")

// log returns up to limit commits along the first parents of hash. It spells
// out every option that a user's configuration could otherwise change.
func (r repository) log(ctx context.Context, hash string, limit int, filters ...string) ([]incident.Change, error) {
	out, err := r.git(ctx, slices.Concat(
		[]string{
			"log", logFormat, "-z", "--name-only", "--first-parent", "--diff-merges=first-parent", "--root",
			"--no-renames", "--no-relative", "--no-show-signature", "--no-color", "--encoding=UTF-8",
			"--max-count=" + strconv.Itoa(limit),
		},
		filters, []string{hash, "--"},
	)...)
	if err != nil {
		return nil, err
	}
	return parseLog(out, r.shallow)
}

func between(from, to time.Time) []string {
	return []string{fmt.Sprint("--max-age=", from.Unix()), fmt.Sprint("--min-age=", to.Unix())}
}

// parseLog reads commits in logFormat, each followed by its files. The oldest
// commit of a shallow clone seems to add every file, so it is given none.
func parseLog(out string, shallow bool) ([]incident.Change, error) {
	const headerFields = 5
	var changes []incident.Change
	for fields := splitFields(out); len(fields) > 0; {
		if len(fields) < headerFields || fields[0] != "" || fields[1] == "" {
			return nil, errUnreadableLog
		}
		seconds, err := strconv.ParseInt(fields[3], 10, 64)
		if err != nil {
			return nil, errUnreadableLog
		}
		change := incident.Change{Ref: fields[1], At: time.Unix(seconds, 0).UTC(), Summary: fields[4]}
		filesKnown := !shallow || fields[2] != ""
		fields = fields[headerFields:]
		for first := true; len(fields) > 0 && fields[0] != ""; first, fields = false, fields[1:] {
			file := fields[0]
			if first { // a newline parts the header from the files
				file = strings.TrimPrefix(file, "\n")
			}
			if filesKnown && file != "" {
				change.Files = append(change.Files, file)
			}
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// splitFields splits what git prints under -z.
func splitFields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
