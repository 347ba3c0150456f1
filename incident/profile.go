package incident

import (
	"slices"
	"strings"
	"time"

	"dejavu/incident/internal/words"
)

// A Field is the part of an incident in which a term occurs.
type Field uint8

// The fields of a profile.
const (
	InName    Field = iota // the name of the rule that fired
	InTitle                // the title's first sentence, less that name
	InLead                 // the description's first sentence
	InBody                 // the rest of both
	InStory                // the root cause, notes and actions
	InService              // the service's name
	AsTag                  // not a word: see [ServiceTag] and [FileTag]
	FieldCount
)

// How many terms of each field are kept, so that a pasted log cannot swell the index.
const (
	maxHeadline = 48
	maxBody     = 160
	maxStory    = 240
)

// ServiceTag starts the term that marks a profile as having fired on a service.
const ServiceTag = "@"

// FileTag starts the term that marks a profile as having followed a change to a file.
// Alone, it marks one that followed any change.
const FileTag = "/"

// NameTag starts the term by which the profile of an alert name is found.
const NameTag = "="

// A Signature identifies a profile: by its alert name, or else by the terms of its title.
type Signature Key

// A Profile sums up the incidents that are plainly worded alike. It is the unit
// of recall: a kind is one or more profiles, and is worked out for each question.
//
// A profile is a sum, so it does not depend on the order in which incidents arrive.
type Profile struct {
	Signature Signature
	// Title and LastSeen are the title and the start of the newest incident.
	Title    string
	LastSeen time.Time
	// Size counts the incidents, and Duplicates those of them that repeat another's episode.
	Size, Duplicates int
	// Terms is sorted by text. A text with a space is a pair of neighbouring terms.
	Terms []Term
}

// A Term counts the incidents of a profile that have a text in each field.
type Term struct {
	Text  string
	Count [FieldCount]int32
}

// Profile returns the profile of this alert alone.
func (a Alert) Profile() Profile { return a.profile("") }

// Profile returns the profile of this incident alone.
func (in Incident) Profile() Profile {
	story := []string{in.RootCause}
	for _, verdict := range in.Actions {
		story = append(story, verdict.Action, verdict.Note)
	}
	for _, note := range in.Notes {
		story = append(story, note.Text)
	}
	profile := in.Alert().profile(strings.Join(story, "\n"))
	if !in.duplicateOf().IsZero() {
		profile.Duplicates = 1
	}
	return profile
}

func (a Alert) profile(story string) Profile {
	name, title := a.Name(), a.Title
	if name != "" {
		title = strings.Replace(title, name, "", 1)
	}
	lead, body, _ := strings.Cut(strings.TrimSpace(a.Description), "\n")
	titleTerms, titleRest := firstSentence(title)
	leadTerms, leadRest := firstSentence(lead)

	bag := make(termBag, 0, 64)
	bag.addPhrase(InName, Terms(name))
	bag.addPhrase(InTitle, titleTerms)
	bag.addPhrase(InLead, leadTerms)
	bag.add(InBody, slices.Concat(titleRest, leadRest, Terms(body)), maxBody)
	bag.add(InStory, Terms(story), maxStory)
	if subject := a.Subject(); subject != "" {
		bag.add(InService, Terms(subject), maxHeadline)
		bag.addTag(ServiceTag, subject)
	}
	for _, change := range a.Changes {
		bag.addTag(FileTag, "")
		for _, file := range change.Files {
			bag.addTag(FileTag, file)
		}
	}

	signature := KeyOf("name", nameKey(name))
	switch {
	case name != "":
		bag.addTag(NameTag, nameKey(name))
	case len(titleTerms) > 0:
		titleTerms = append(titleTerms, titleRest...)
		slices.Sort(titleTerms)
		signature = KeyOf("terms", strings.Join(slices.Compact(titleTerms), " "))
	default:
		signature = KeyOf("title", words.Literal(a.Title))
		bag.addTag(NameTag, words.Literal(a.Title)) // it has no terms to be found by
	}
	return Profile{Signature: Signature(signature), Title: a.Title, LastSeen: a.StartedAt.Truncate(time.Second), Size: 1, Terms: bag.sorted()}
}

// firstSentence returns the terms of as many of a line's sentences as it takes to say something, and those of the rest.
func firstSentence(line string) (first, rest []string) {
	const enough = 4
	for line != "" && len(first) < enough {
		var sentence string
		sentence, line, _ = strings.Cut(line, ". ")
		first = append(first, Terms(sentence)...)
	}
	cut := min(len(first), maxHeadline)
	return first[:cut:cut], slices.Concat(first[cut:], Terms(line))
}

// nameKey returns one spelling for "HighErrorRate", "high_error_rate" and "High error rate".
func nameKey(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "")
}

// Plus returns the sum of two profiles with one signature. It keeps p's Title and LastSeen.
func (p Profile) Plus(other Profile) Profile { return p.sum(other, +1) }

// Minus returns p without the incidents of other, which must be among its own.
func (p Profile) Minus(other Profile) Profile { return p.sum(other, -1) }

func (p Profile) sum(other Profile, sign int) Profile {
	terms := make([]Term, 0, max(len(p.Terms), len(other.Terms))+4)
	rest := p.Terms
	for _, term := range other.Terms {
		for len(rest) > 0 && rest[0].Text < term.Text {
			terms, rest = append(terms, rest[0]), rest[1:]
		}
		total := Term{Text: term.Text}
		if len(rest) > 0 && rest[0].Text == term.Text {
			total, rest = rest[0], rest[1:]
		}
		for field, count := range term.Count {
			total.Count[field] += int32(sign) * count
		}
		if total.Count != [FieldCount]int32{} {
			terms = append(terms, total)
		}
	}
	terms = append(terms, rest...)
	p.Signature = other.Signature
	p.Size += sign * other.Size
	p.Duplicates += sign * other.Duplicates
	p.Terms = terms
	return p
}

// A termBag collects the terms of one alert.
type termBag []occurrence

type occurrence struct {
	text  string
	field Field
}

func (b *termBag) add(field Field, terms []string, limit int) {
	for _, term := range terms[:min(len(terms), limit)] {
		*b = append(*b, occurrence{term, field})
	}
}

// addPhrase adds terms along with each pair of neighbours.
func (b *termBag) addPhrase(field Field, terms []string) {
	b.add(field, terms, maxHeadline)
	for i := 1; i < min(len(terms), maxHeadline); i++ {
		*b = append(*b, occurrence{terms[i-1] + " " + terms[i], field})
	}
}

func (b *termBag) addTag(tag, value string) {
	const maxTag = 200
	*b = append(*b, occurrence{tag + strings.ReplaceAll(value[:min(len(value), maxTag)], "\x00", ""), AsTag})
}

func (b *termBag) sorted() []Term {
	slices.SortFunc(*b, func(x, y occurrence) int { return strings.Compare(x.text, y.text) })
	terms := make([]Term, 0, len(*b))
	for _, seen := range *b {
		if len(terms) == 0 || terms[len(terms)-1].Text != seen.text {
			terms = append(terms, Term{Text: seen.text})
		}
		terms[len(terms)-1].Count[seen.field] = 1
	}
	return terms
}
