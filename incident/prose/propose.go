package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dejavu/incident"
	"dejavu/incident/prose/internal/english"
	"dejavu/incident/prose/internal/markdown"
)

// maxPerOutcome is how many fixes, and how many failures, one incident proposes at most.
const maxPerOutcome = 3

// Propose returns the actions that an incident's notes and description report,
// each with its outcome: fixes before failures, and the best attested first.
//
// Notes are read in the order given, and one that starts with "Resolution: "
// tells the fix. The description counts only where it states an outcome. While
// the incident is open, an action that no outcome follows is not proposed.
func Propose(in incident.Incident) []incident.Proposal {
	var found []finding
	if statesOutcome(in.Description) {
		s := story{telling: report}
		s.readMarkdown(in.Description)
		found = slices.DeleteFunc(s.end(false), func(f finding) bool { return f.evidence == guessed })
	}
	s := story{telling: logbook, troubled: true}
	for _, note := range in.Notes {
		if s.telling = logbook; strings.HasPrefix(note.Text, "Resolution: ") {
			s.telling = resolution
		}
		s.readMarkdown(note.Text)
	}
	wasFixed := in.Status != incident.Open && in.Resolution != incident.SelfHealed && in.Resolution != incident.FalseAlarm
	return choose(append(found, s.end(wasFixed)...))
}

// statesOutcome is the cheap test that spares most descriptions from being read.
func statesOutcome(text string) bool {
	for i := range len(text) {
		if i > 0 && text[i-1] > '@' {
			continue // within a word
		}
		for _, cue := range cuesFrom(text[i] | 0x20) {
			if rest := text[i:]; len(rest) >= len(cue) && rest[1]|0x20 == cue[1]|0x20 && strings.EqualFold(rest[:len(cue)], cue) {
				return true
			}
		}
	}
	return false
}

func cuesFrom(initial byte) []string {
	switch initial {
	case 'f':
		return []string{"fixed", "fixes", "fix was", "fix:", "fix\n"}
	case 'h':
		return []string{"help"}
	case 'm':
		return []string{"mitigat"}
	case 'n':
		return []string{"no effect", "no luck", "no dice", "no joy", "not fix"}
	case 'r':
		return []string{"resol", "restored", "recovered"}
	case 's':
		return []string{"solved", "solution"}
	case 't':
		return []string{"trick"}
	case 'w':
		return []string{"worked", "workaround", "worse"}
	}
	return nil
}

// readMarkdown reads a note or a description as one entry.
func (s *story) readMarkdown(text string) {
	s.entry++
	if !strings.Contains(text, "\n") {
		s.read(markdown.Plain(strings.TrimLeft(text, "-*#> ")))
		return
	}
	usual := s.telling
	for _, part := range outline(markdown.Parse(text).Blocks) {
		switch s.telling = usual; part.topic {
		case followUp:
			continue
		case fix:
			s.telling = resolution
		}
		if part.Kind != markdown.Heading {
			s.read(part.Text)
		}
	}
}

// choose keeps the few best findings, one for each action.
func choose(found []finding) []incident.Proposal {
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.weight(), a.weight()) })
	var kept []finding
	for _, worked := range []bool{true, false} {
		start := len(kept)
		for _, f := range found {
			if f.worked != worked || f.weight() < guessed || slices.ContainsFunc(kept, f.repeats) {
				continue
			}
			// A guess or two is worth showing only when there is nothing better.
			if n := len(kept) - start; n == maxPerOutcome || n > 0 && f.weight() < likely && (n > 1 || f.weight() < kept[start].weight()) {
				break
			}
			kept = append(kept, f)
		}
	}
	var proposals []incident.Proposal
	for _, f := range kept {
		proposals = append(proposals, incident.Proposal{Action: f.action(), Worked: f.worked, Worse: f.worse, Quote: f.quote()})
	}
	return proposals
}

// repeats reports whether two findings tell of one action.
func (f finding) repeats(other finding) bool {
	if !sameVerb(f.Deed, other.Deed) {
		return false
	}
	ours, theirs := nouns(f.Object), nouns(other.Object)
	shared := 0
	for _, noun := range ours {
		if slices.Contains(theirs, noun) {
			shared++
		}
	}
	fewer := min(len(ours), len(theirs))
	if f.worked != other.worked && f.sentence != other.sentence {
		return shared == max(len(ours), len(theirs))
	}
	return 2*shared >= fewer
}

func sameVerb(a, b english.Deed) bool {
	x, y := strings.ReplaceAll(a.Verb, "revert", "roll back"), strings.ReplaceAll(b.Verb, "revert", "roll back")
	return strings.Contains(x, y) || strings.Contains(y, x)
}

func nouns(object string) []string {
	var found []string
	for word := range strings.FieldsSeq(strings.ToLower(object)) {
		if len(word) > 2 && word != "the" && word != "change" {
			found = append(found, strings.TrimSuffix(word, "s"))
		}
	}
	return found
}

func (f finding) action() string {
	const limit = 80
	first, size := utf8.DecodeRuneInString(f.Verb)
	return shorten(strings.TrimSpace(string(unicode.ToUpper(first))+f.Verb[size:]+" "+f.Object), limit)
}

// quote returns the finding's sentence and the one that told of its failure.
// Where they are too long, the words around the action stay.
func (f finding) quote() string {
	const lead = incident.MaxQuote / 3
	text, sequel := f.sentence, ""
	if f.sequel != "" {
		sequel = " " + shorten(f.sequel, incident.MaxQuote/2)
		if !strings.HasSuffix(text, ".") {
			text += "."
		}
	}
	room := incident.MaxQuote - utf8.RuneCountInString(sequel)
	if utf8.RuneCountInString(text) > room && f.Offset > lead {
		_, rest, _ := strings.Cut(text[f.Offset-lead:], " ")
		text = "…" + cmp.Or(rest, text[f.Offset:])
	}
	return shorten(text, room) + sequel
}

// firstSentences returns as many whole sentences as fit in limit characters, and at least a part of one.
func firstSentences(text string, limit int) string {
	var kept string
	for sentence := range english.Sentences(text) {
		longer := strings.TrimSpace(kept + " " + sentence)
		if utf8.RuneCountInString(longer) > limit && len(kept) > limit/4 {
			break
		}
		kept = longer
	}
	return shorten(kept, limit)
}
