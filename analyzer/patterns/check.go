package patterns

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// A Tie says how a file is connected with an incident.
type Tie string

// The ties, weakest first.
const (
	Involved      Tie = "involved"       // the incident lists the file
	ChangedBefore Tie = "changed-before" // a change to it came just before the incident
	Caused        Tie = "caused"         // a person named that change as the cause
)

// A Risk is a file with a past.
type Risk struct {
	File string `json:"file"`
	// Count is the number of incidents tied to it, of which ChangedBefore followed a change to it.
	Count         int `json:"count"`
	ChangedBefore int `json:"changed_before"`
	// Incidents holds the newest 20, newest first.
	Incidents []TiedIncident `json:"incidents"`
}

// A TiedIncident is an incident in a file's past.
type TiedIncident struct {
	Mention
	Tie       Tie    `json:"tie"`
	Change    string `json:"change,omitempty"`
	RootCause string `json:"root_cause,omitempty"`
	URL       string `json:"url,omitempty"`
}

// Check returns those of some files that were involved in incidents or changed just before them,
// the most often first, and never nil. Paths start from the repository's root; a folder stands for all in it.
// A change to a file that changes all the time does not count, unless a person blamed it.
func Check(incidents []incident.Incident, files []string) []Risk {
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[cleanPath(file)] = true
	}
	byFile := map[string]*Risk{}
	for _, in := range slices.Backward(episodes(incidents)) {
		if in.Unattended {
			continue
		}
		for file, tied := range ties(in, wanted) {
			if byFile[file] == nil {
				byFile[file] = &Risk{File: file}
			}
			byFile[file].add(in, tied)
		}
	}
	risks := []Risk{}
	for _, risk := range byFile {
		risks = append(risks, *risk)
	}
	slices.SortFunc(risks, func(a, b Risk) int {
		return cmp.Or(b.Count-a.Count, b.ChangedBefore-a.ChangedBefore, strings.Compare(a.File, b.File))
	})
	return risks
}

func (r *Risk) add(in *incident.Incident, tied TiedIncident) {
	if r.Count++; tied.Tie != Involved {
		r.ChangedBefore++
	}
	if len(r.Incidents) < maxCited {
		tied.Mention, tied.RootCause, tied.URL = mention(in, time.UTC), in.RootCause, in.URL
		r.Incidents = append(r.Incidents, tied)
	}
}

// ties returns an incident's strongest tie to each of the wanted files.
func ties(in *incident.Incident, wanted map[string]bool) map[string]TiedIncident {
	found := map[string]TiedIncident{}
	for _, recorded := range in.Files {
		if file, ok := match(recorded, wanted); ok {
			found[file] = TiedIncident{Tie: Involved}
		}
	}
	for _, change := range in.Changes {
		tie := ChangedBefore
		if change.Culprit {
			tie = Caused
		}
		for _, recorded := range change.Files {
			if file, ok := match(recorded, wanted); ok && isTelling(change, recorded) && found[file].Tie != Caused {
				found[file] = TiedIncident{Tie: tie, Change: change.Summary}
			}
		}
	}
	return found
}

// match returns the wanted file that a recorded path means. An absolute path, as in a stack
// trace, means a file that it ends with, if that has a folder: any program may have a main.go.
func match(recorded string, wanted map[string]bool) (string, bool) {
	recorded = cleanPath(recorded)
	if path.IsAbs(recorded) {
		for rest := recorded; strings.Contains(rest, "/"); _, rest, _ = strings.Cut(rest, "/") {
			if wanted[rest] {
				return rest, true
			}
		}
		return "", false
	}
	for folder := recorded; !wanted[folder]; folder = path.Dir(folder) {
		if folder == "." {
			return "", false
		}
	}
	return recorded, recorded != "."
}

func cleanPath(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }
