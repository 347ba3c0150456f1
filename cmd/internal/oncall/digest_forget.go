package oncall

import (
	"maps"
	"slices"
	"strings"

	"dejavu/incident"
	"dejavu/memory"
)

// forgetQuotes erases the findings, and the rules made of them, that quote words which an
// incident had before it was erased in whole or in part, and which none of their evidence still has.
func forgetQuotes(w *memory.Writer, before incident.Incident) {
	quotes := func(text string, evidence []incident.Key) bool {
		if !slices.Contains(evidence, before.Key) {
			return false
		}
		var left []string
		for _, key := range evidence {
			if in, ok := w.Incident(key); ok {
				left = append(left, quotable(in)...)
			}
		}
		return slices.ContainsFunc(quotable(before), func(words string) bool {
			return words != "" && strings.Contains(text, words) && !slices.ContainsFunc(left, func(kept string) bool { return strings.Contains(kept, words) })
		})
	}
	for _, finding := range w.Findings() {
		if finding.Type != incident.ArchiveFinding && quotes(finding.Text, finding.Evidence) {
			w.Forget(finding.Key)
			for _, fact := range w.Facts() {
				if fact.Type == incident.Rule && slices.Equal(fact.When, finding.When) && slices.Equal(fact.Evidence, finding.Evidence) {
					w.Forget(fact.Key)
				}
			}
		}
	}
}

// quotable returns the texts of an incident that a finding may repeat.
func quotable(in incident.Incident) []string {
	texts := slices.AppendSeq([]string{in.Title, in.Alert().Subject()}, maps.Values(in.Labels))
	for _, verdict := range in.Actions {
		texts = append(texts, verdict.Action)
	}
	for _, change := range in.Changes {
		texts = append(texts, change.Files...)
	}
	return texts
}
