package oncall

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
	"dejavu/incident/gitlog"
	"dejavu/incident/history"
	"dejavu/incident/redact"
)

// A Changeset is work that is about to be merged.
type Changeset struct {
	// Dir is a folder of the repository. Empty is the working directory.
	Dir string
	// Files are named from Dir or from the repository's root.
	Files []string
	// Base adds all that git says has changed since that ref. With neither Files nor Base, it is the default branch.
	Base string
	// History is an export to read instead of the bank.
	History string
}

// A Checked is what the past says about a changeset.
type Checked struct {
	// Files counts the paths that were checked, and Incidents the incidents that were searched.
	Files     int             `json:"files_checked"`
	Incidents int             `json:"incidents_searched"`
	Risks     []patterns.Risk `json:"matches"`
	Demo      bool            `json:"demo"`
}

// Check says which files of a changeset were involved in incidents, or changed just before them. It writes nothing.
func (d *Desk) Check(ctx context.Context, c Changeset) (Checked, error) {
	paths, count, err := c.paths(ctx)
	if err != nil {
		return Checked{}, err
	}
	source := d.Incidents(ctx)
	if c.History != "" {
		source = d.exported(c.History)
	}
	checked := Checked{Files: count, Demo: d.Demo() && c.History == ""}
	var incidents []incident.Incident
	for in, err := range source {
		if err != nil {
			return Checked{}, err
		}
		if checked.Incidents++; len(in.Files)+len(in.Changes)+len(in.Links) > 0 {
			incidents = append(incidents, in)
		}
	}
	checked.Risks = redact.Copy(d.Redactor, patterns.Check(incidents, paths))
	return checked, nil
}

// paths returns the names to look for, and how many files they stand for.
func (c Changeset) paths(ctx context.Context) (paths []string, count int, err error) {
	dir := filepath.Clean(c.Dir)
	if slices.Contains(c.Files, "") {
		return nil, 0, Invalid("a file's name is empty")
	}
	if len(c.Files) > 0 {
		paths = gitlog.Relative(ctx, dir, c.Files)
	}
	if len(c.Files) == 0 || c.Base != "" {
		changed, err := gitlog.Changed(ctx, dir, c.Base)
		if ctx.Err() != nil {
			return nil, 0, ctx.Err()
		} else if err != nil {
			return nil, 0, Invalid("%w; name the files to check, or a --base that git knows", err)
		}
		paths = append(paths, changed...)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	count = len(paths)
	for _, file := range c.Files {
		if _, err := os.Lstat(filepath.Join(dir, file)); errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, file) // it is not here, so it may be named from the root
		}
	}
	return paths, count, nil
}

// exported yields the incidents of a history file. A malformed record is an error, since a check that skipped it would pass wrongly.
func (d *Desk) exported(path string) iter.Seq2[incident.Incident, error] {
	return func(yield func(incident.Incident, error) bool) {
		if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			yield(incident.Incident{}, Invalid("--history cannot read a pipe; save the export to a file first"))
			return
		}
		for record, err := range history.ReadFile(path, history.Options{Zone: d.Config.Zone(nil)}) {
			in := record.Incident
			if in.ID == "" {
				in.Key = in.ImportKey()
				in.ID = "INC-" + in.Key.Short()
			}
			switch {
			case err != nil:
				yield(in, InputError{err})
				return
			case record.Bad != nil:
				yield(in, Invalid("%s is not an incident as dejavu export writes them: %w", record.Where, record.Bad))
				return
			case record.Skipped == "" && !record.Supplement && !yield(in, nil):
				return
			}
		}
	}
}
