package prose

import (
	"slices"
	"strings"

	"dejavu/incident/prose/internal/english"
)

// A telling is a way of writing, which decides how much its order of events proves.
type telling int

const (
	// A report, such as a ticket's description, counts only for the outcomes that it states.
	report telling = iota
	// An account is prose about an incident that is over.
	account
	// A logbook is in time order, so what came just before recovery is the likely fix.
	logbook
	// A resolution tells the fix, so its actions worked unless it says otherwise.
	resolution
)

// How well an outcome is attested.
const (
	guessed = 2 // by the action's place in the story alone
	likely  = 4 // by what happened next
	stated  = 6 // in so many words
)

// maxWaiting is how many actions before a recovery are considered for the credit.
const maxWaiting = 4

// A finding is a deed with what the story says became of it.
type finding struct {
	english.Deed
	sentence string
	sequel   string // a later sentence that told of its failure
	telling  telling
	// entry and index number the note and the sentence that it stands in.
	entry, index int
	// early is set for what was done before any sign of trouble, which is more often its cause than its fix.
	early bool
	// amidTrouble is set when its sentence also tells of harm.
	amidTrouble bool

	worked, worse bool
	evidence      int
}

// weight ranks findings. It is on the scale of evidence.
func (f finding) weight() int {
	weight := f.evidence
	switch {
	case f.Remedy:
		weight++
	case !f.Deliberate:
		weight--
	}
	if f.Object == "" {
		weight -= 2
	}
	return weight
}

// A story follows sentences in order and gives each action the outcome that comes after it.
type story struct {
	telling      telling
	entry, index int
	about        string // what an "it" would stand for
	// troubled is set once the trouble has begun.
	troubled bool
	// recovered is set while the last news was good: what is done then is tidying up.
	recovered bool
	waiting   []finding
	found     []finding
}

// read follows a paragraph of plain text.
func (s *story) read(text string) {
	var skipped string
	for sentence := range english.Sentences(text) {
		// Of a report, only a sentence with an outcome and the one before it can count.
		if s.telling == report && !statesOutcome(sentence) {
			s.index, skipped = s.index+1, sentence
			continue
		}
		if skipped != "" {
			s.follow(english.Read(skipped, ""))
		}
		s.index, skipped = s.index+1, ""
		s.follow(english.Read(sentence, s.about))
	}
}

func (s *story) follow(sentence english.Sentence) {
	s.expire()
	s.about = sentence.About
	signs := sentence.Signs
	var last english.Sign
	hearUpTo := func(position int) {
		for ; len(signs) > 0 && signs[0].Position < position; signs = signs[1:] {
			last = signs[0]
			s.hear(last, sentence)
		}
	}
	for _, deed := range sentence.Deeds {
		hearUpTo(deed.Position)
		s.note(finding{
			Deed: deed, sentence: sentence.Text, telling: s.telling, entry: s.entry, index: s.index, amidTrouble: sentence.Trouble,
			worse: deed.Thwarted && slices.ContainsFunc(signs, func(sign english.Sign) bool { return sign.News == english.Worsened }),
		}, last.News)
		// The "fixed" of "fixed the script" is the deed, not its outcome.
		if len(signs) > 0 && signs[0].Position == deed.Position {
			signs = signs[1:]
		}
	}
	hearUpTo(len(sentence.Text))
	if sentence.Trouble && !last.News.Good() {
		s.troubled = true
		s.recovered = s.recovered && len(sentence.Deeds) > 0
	}
}

// note takes in an action. earlier is the news that its sentence has given so far.
func (s *story) note(f finding, earlier english.News) {
	switch {
	case f.Cure:
		s.supersede(f.Deed, f.index)
		s.settle(f, true, stated)
	case f.Means && earlier.Good():
		if earlier == english.Cured {
			s.settle(f, true, stated)
		} else if !f.Mishap && f.Object != "" {
			s.settle(f, true, stated-1)
		}
	case f.Means && (earlier == english.Persisted || earlier == english.Useless):
		s.settle(f, false, likely)
	case f.Mishap, f.Means && earlier == english.Miscarried:
	case f.Thwarted:
		s.settle(f, false, likely)
	default:
		f.early = s.telling == logbook && !s.troubled && !f.Answer
		s.joinStop(&f)
		s.abandonTries()
		if len(s.waiting) == maxWaiting {
			s.release(s.waiting[0])
			s.waiting = slices.Delete(s.waiting, 0, 1)
		}
		s.waiting = append(s.waiting, f)
	}
}

// joinStop makes one action of a stop and the start that follows it: half of that is no lead.
func (s *story) joinStop(f *finding) {
	if !f.Resumes {
		return
	}
	before := len(s.waiting)
	s.waiting = slices.DeleteFunc(s.waiting, func(earlier finding) bool { return earlier.Verb == "stop" || earlier.Verb == "shut down" })
	if len(s.waiting) < before {
		f.Verb = "stop and start"
	}
}

// abandonTries counts as failed what was only "tried" before people turned to something else.
func (s *story) abandonTries() {
	s.waiting = slices.DeleteFunc(s.waiting, func(f finding) bool {
		abandoned := f.Tried && f.index < s.index && s.entry-f.entry <= 3 && f.telling != report && !f.early && (f.telling != account || f.Remedy)
		if abandoned {
			s.settle(f, false, guessed)
		}
		return abandoned
	})
}

func (s *story) hear(sign english.Sign, sentence english.Sentence) {
	if sign.News.Good() {
		if fix, index, ok := s.namedFix(sign, sentence); ok {
			s.supersede(fix, index)
		}
		s.credit(sign, sentence)
		s.recovered = true
		return
	}
	if sign.News == english.Persisted || sign.News == english.Useless && sentence.RefersBack {
		s.relapse(sentence)
	}
	s.recovered = false
	s.blame(sign, sentence)
}

// relapse takes back the credit that the sentence before gave, for the trouble did not end after all.
func (s *story) relapse(sentence english.Sentence) {
	if len(s.waiting) > 0 || s.telling == account && len(sentence.Deeds) == 0 {
		return
	}
	for i := len(s.found) - 1; i >= 0 && s.found[i].worked && s.index-s.found[i].index <= 1; i-- {
		f := &s.found[i]
		if f.evidence == stated && f.index < s.index && !sentence.Contrasts {
			return
		}
		f.worked, f.evidence = false, likely
		if f.index < s.index {
			f.sequel = sentence.Text
		}
	}
}

// namedFix returns the action to which the text itself ties good news, and the index of its sentence.
func (s *story) namedFix(sign english.Sign, sentence english.Sentence) (fix english.Deed, index int, ok bool) {
	for _, deed := range sentence.Deeds {
		if deed.Means && !deed.Mishap && deed.Position > sign.Position {
			return deed, s.index, true
		}
	}
	if len(s.waiting) == 0 {
		return english.Deed{}, 0, false
	}
	last := s.waiting[len(s.waiting)-1]
	follows := s.index == last.index || s.index == last.index+1 && (sentence.RefersBack || s.entry == last.entry)
	return last.Deed, last.index, follows || last.Answer || last.telling == resolution
}

// supersede forgets the different actions of a logbook that came before a fix and have no evidence of their own.
func (s *story) supersede(fix english.Deed, index int) {
	switch strings.ReplaceAll(fix.Verb, "-", "") {
	case "deploy", "apply", "merge", "push", "release", "ship", "roll out", "run", "rerun", "trigger", "retrigger":
		return // these deliver what was done before
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(f finding) bool {
		return f.telling == logbook && f.index < index && !f.Answer && !sameVerb(f.Deed, fix)
	})
}

// credit gives good news to the actions that wait for an outcome.
func (s *story) credit(sign english.Sign, sentence english.Sentence) {
	for i, f := range slices.Backward(s.waiting) {
		since, isLast := s.index-f.index, f.index == s.waiting[len(s.waiting)-1].index
		direct := since == 0 || since == 1 && sentence.RefersBack
		switch {
		case f.telling == report && sign.News != english.Cured && !f.Past:
		case f.early && (!direct || !f.Remedy):
		case direct && sign.News == english.Cured:
			s.settle(f, true, stated)
		case f.Answer || f.telling == resolution:
			s.settle(f, true, stated-1)
		case f.telling != logbook:
			if direct && (f.Remedy || f.Deliberate) {
				s.settle(f, true, likely)
			} else {
				s.release(f)
			}
		case since == 0:
			s.settle(f, true, likely+1)
		case isLast && (direct || !s.recovered):
			s.settle(f, true, likely)
		case !s.recovered && i >= len(s.waiting)-3, isLast && f.Remedy && s.entry-f.entry == 1:
			s.settle(f, true, likely-1)
		default:
			s.settle(f, true, guessed)
		}
	}
	s.waiting = s.waiting[:0]
}

// blame gives bad news to the actions of the last sentence that had any, if that is near enough.
func (s *story) blame(sign english.Sign, sentence english.Sentence) {
	if len(s.waiting) == 0 {
		return
	}
	last := s.waiting[len(s.waiting)-1]
	since, evidence := s.index-last.index, stated
	var near bool
	switch sign.News {
	case english.Miscarried:
		near, evidence = since == 0 && sign.Position <= last.End+3 || since == 1 && sign.Position <= 3 && (sentence.RefersBack || last.Tried), likely
		near = near && (last.Remedy || last.Deliberate)
	case english.Persisted:
		near, evidence = since <= 1 || since == 2 && s.entry-last.entry <= 1, likely
		near = near && (last.Remedy || last.Deliberate) && (last.telling == logbook || last.telling == resolution || since == 0 || sentence.RefersBack)
	default:
		near = since <= 1 || since == 2 && last.telling == logbook
		near = near && (last.Remedy || last.Deliberate || last.Past || last.telling == logbook || sign.News == english.Useless)
	}
	if !near || last.early && evidence < stated {
		return
	}
	for _, f := range s.waiting {
		if f.index != last.index {
			continue
		}
		if since > 0 {
			f.sequel = sentence.Text
		}
		f.worse = sign.News == english.Worsened
		s.settle(f, false, evidence)
	}
	// Whatever was done before that did not end the trouble either.
	s.waiting = s.waiting[:0]
}

// expire lets go of actions in prose once the text has moved on from them.
func (s *story) expire() {
	s.waiting = slices.DeleteFunc(s.waiting, func(f finding) bool {
		stale := f.telling != logbook && s.index-f.index > 2
		if stale {
			s.release(f)
		}
		return stale
	})
}

// release settles an action that no outcome followed, where its wording or its place vouches for it.
func (s *story) release(f finding) {
	switch {
	case f.Tried:
	case f.telling == resolution && (f.Past || f.Answer || f.Deliberate):
		s.settle(f, true, likely+1)
	case f.telling == resolution:
		s.settle(f, true, guessed)
	case f.Answer && f.telling != logbook && (f.Past || f.telling == account):
		s.settle(f, true, likely)
	case f.telling == account && f.Remedy && f.Past && f.Deliberate:
		s.settle(f, true, guessed)
	}
}

func (s *story) settle(f finding, worked bool, evidence int) {
	f.worked, f.worse, f.evidence = worked, f.worse && !worked, evidence
	s.found = append(s.found, f)
}

// end returns the findings. If the incident was fixed, the last remedy in a logbook is a fair guess at how.
func (s *story) end(wasFixed bool) []finding {
	for _, f := range slices.Backward(s.waiting) {
		switch {
		case f.telling != logbook:
			s.release(f)
		case !wasFixed || f.Tried || s.recovered && !f.Answer && len(s.found) > 0:
		case f.Answer:
			s.settle(f, true, likely)
		case f.Remedy && !f.early && (f.Deliberate || !f.Passive || !f.amidTrouble):
			s.settle(f, true, guessed)
		}
	}
	return s.found
}
