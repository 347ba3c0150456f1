package oncall

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"dejavu/incident"
	"dejavu/memory"
)

// recentSteps is how much of its timeline goes with a continued incident.
const recentSteps = 5

// A Continuation is fresh advice for an incident that is under way.
type Continuation struct {
	Answer
	// Recent holds its last steps, oldest first.
	Recent []memory.Step
}

// Continue answers again for an incident, and makes it current. With no id it
// continues the current one, or else the last look-up. It records no verdict.
func (a *Agent) Continue(ctx context.Context, id string, dryRun bool) (Continuation, error) {
	if last := a.lastAnswer(); id == "" && last != nil && last.Incident == "" && len(a.desk.Seat.Focus().Keys) == 0 {
		answers, err := a.desk.Investigate(ctx, Inquiry{Alerts: []incident.Alert{last.Alert}, DryRun: true})
		if err != nil || len(answers) == 0 {
			return Continuation{}, err
		}
		return Continuation{Answer: answers[0]}, nil
	}
	advise := a.desk.Advise
	if dryRun || a.trust == ReadOnly {
		advise = a.desk.Peek
	}
	answer, err := advise(ctx, id)
	if err != nil {
		return Continuation{}, err
	}
	timeline, err := a.desk.Show(ctx, answer.Key.String())
	if err != nil {
		return Continuation{}, err
	}
	a.keepLast(answer)
	steps := timeline.Deeds()
	return Continuation{answer, steps[max(0, len(steps)-recentSteps):]}, a.desk.MakeCurrent(answer.Key)
}

// Deeds returns the steps, less those that only record that advice was shown.
func (t Timeline) Deeds() []memory.Step {
	return slices.DeleteFunc(slices.Clone(t.Steps), func(step memory.Step) bool { return step.Type == "incident.offered" })
}

func (a *Agent) keepLast(answer Answer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.last = &answer
}

func (a *Agent) lastAnswer() *Answer {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.last
}

// An Utterance is what a text that was given as an alert turns out to be.
type Utterance int

// The utterances.
const (
	// NewAlert describes trouble.
	NewAlert Utterance = iota
	// Remark says how things are going, as in "that did not help".
	Remark
	// Unclear says that something did not help, in words that may describe other trouble.
	Unclear
)

// Classify tells a remark in English about the current incident from a new alert.
func (a *Agent) Classify(text string) Utterance { return classify(text, a.lastAnswer()) }

func classify(text string, last *Answer) Utterance {
	const longest = 300
	text = strings.TrimSpace(text)
	if len(text) > longest || strings.Contains(text, "{") {
		return NewAlert
	}
	var title, topic []string
	if last != nil {
		title, topic = plainWords(last.Alert.Title), topicOf(last)
	}
	words := plainWords(text)
	cued := slices.ContainsFunc(words, func(word string) bool { return isCue(word) && !slices.Contains(title, word) })
	novel := slices.ContainsFunc(words, func(word string) bool {
		terms := incident.Terms(word)
		return !isCue(word) && !isSmallTalk(word) && sharedTerms(terms, topic) < len(terms)
	})
	switch {
	case cued && !novel:
		return Remark
	case !cued:
		return NewAlert
	case reportsFailure(words) && (pointsBack(words) || isOneClause(text)):
		return Remark
	case last == nil:
		return NewAlert
	case pointsBack(words) && (slices.Contains(words, "tried") || says(words, "did not work")):
		return Remark
	case reportsFailure(words) || says(words, "did not work"): // a job that did not work is an alert
		return Unclear
	}
	return NewAlert
}

// topicOf returns the terms of an answer's alert and actions.
func topicOf(a *Answer) []string {
	texts := []string{a.Alert.Title, a.Alert.Service}
	for _, s := range slices.Concat(a.DoFirst, a.Avoid) {
		texts = append(texts, s.Action)
	}
	for _, lead := range a.Leads {
		texts = append(texts, lead.Action)
	}
	for _, verdict := range a.Tried {
		texts = append(texts, verdict.Action)
	}
	var terms []string
	previous := ""
	for _, word := range plainWords(strings.Join(texts, " ")) {
		terms = append(terms, incident.Terms(word+" "+previous+word)...) // "roll back" is also "rollback"
		previous = word
	}
	return terms
}

// plainWords returns a text's words in lower case, with "didn't" as "did not".
func plainWords(text string) []string {
	text = strings.NewReplacer("n't", " not", "n’t", " not", "didnt", "did not", "doesnt", "does not").Replace(strings.ToLower(text))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// pointsBack reports whether a sentence opens with the speaker, or with something said before.
func pointsBack(words []string) bool {
	for len(words) > 1 && slices.Contains([]string{"ok", "okay", "no", "nope", "hmm", "so", "well"}, words[0]) {
		words = words[1:]
	}
	return slices.Contains([]string{"i", "we", "that", "it", "this", "did", "tried", "luck"}, words[0])
}

func isOneClause(text string) bool {
	return !slices.ContainsFunc([]string{",", ";", ":", ". ", "\n", " - ", " and ", " but "}, func(joint string) bool { return strings.Contains(text, joint) })
}

// reportsFailure reports whether some words say what only an attempt at a fix can do.
func reportsFailure(words []string) bool {
	return says(words, "not help", "not helping", "not helped", "not fix", "no luck", "no effect", "no difference", "it worse", "things worse")
}

func says(words []string, phrases ...string) bool {
	text := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, " "+phrase+" ") })
}

// isCue reports whether a word speaks of an attempt's outcome, or asks for the next.
func isCue(word string) bool {
	switch word {
	case "help", "helped", "helping", "work", "worked", "working", "failed", "fix", "fixed", "tried", "try", "still", "luck", "worse", "better",
		"effect", "difference", "change", "changed", "improvement", "same", "persists", "next", "else", "other", "nope", "thanks", "what", "that":
		return true
	}
	return false
}

// isSmallTalk reports whether a word says nothing of which trouble is meant.
func isSmallTalk(word string) bool {
	switch word {
	case "i", "we", "you", "it", "its", "s", "ve", "this", "those", "the", "a", "an", "any", "anything", "something", "nothing", "none", "all",
		"is", "are", "was", "has", "have", "had", "do", "does", "did", "can", "could", "should", "would", "made", "make", "got", "getting",
		"no", "not", "and", "but", "so", "to", "of", "at", "after", "either", "neither", "again", "already", "now", "yet", "just", "really", "even", "much",
		"ok", "okay", "hmm", "well", "please", "sorry", "unfortunately", "seem", "seems", "seeing", "see", "there", "here", "before", "as",
		"first", "second", "third", "one", "step", "option", "suggestion", "idea", "ideas", "thing", "things",
		"failing", "fails", "broken", "down", "firing", "happening", "problem", "issue", "error", "errors", "alert":
		return true
	}
	return false
}
