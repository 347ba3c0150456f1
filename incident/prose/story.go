package prose

import (
	"slices"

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

	worked, worse bool
	evidence      int
}

// weight ranks findings. It is on the scale of evidence.
func (f finding) weight() int {
	weight := f.evidence
	if !f.Remedy && !f.Deliberate {
		weight--
	}
	if f.Remedy {
		weight++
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
	// troubled is set once the trouble has begun: what was done earlier is its cause.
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
			s.follow(english.Read(skipped))
		}
		s.index, skipped = s.index+1, ""
		s.follow(english.Read(sentence))
	}
}

func (s *story) follow(sentence english.Sentence) {
	s.expire()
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
		s.note(finding{Deed: deed, sentence: sentence.Text, telling: s.telling, entry: s.entry, index: s.index}, last.News)
		// The "fixed" of "fixed the script" is the deed, not its outcome.
		if len(signs) > 0 && signs[0].Position == deed.Position {
			signs = signs[1:]
		}
	}
	hearUpTo(len(sentence.Text))
	if sentence.Trouble && !last.News.Good() {
		s.troubled = true
	}
}

// note takes in an action. earlier is the news that its sentence has given so far.
func (s *story) note(f finding, earlier english.News) {
	switch {
	case f.Means && earlier.Good():
		if earlier == english.Cured || !f.Mishap {
			s.settle(f, true, stated)
		}
	case f.Means && (earlier == english.Persisted || earlier == english.Useless):
		s.settle(f, false, likely)
	case f.Mishap, f.Means && earlier == english.Miscarried:
	case f.Thwarted:
		s.settle(f, false, likely)
	case s.telling == logbook && !s.troubled && !f.Remedy && !f.Answer:
	default:
		s.abandonTries()
		if len(s.waiting) == maxWaiting {
			s.release(s.waiting[0])
			s.waiting = slices.Delete(s.waiting, 0, 1)
		}
		s.waiting = append(s.waiting, f)
	}
}

// abandonTries counts as failed what was only "tried" before people turned to something else.
func (s *story) abandonTries() {
	s.waiting = slices.DeleteFunc(s.waiting, func(f finding) bool {
		abandoned := f.Tried && f.index < s.index && f.telling != report
		if abandoned {
			s.settle(f, false, guessed)
		}
		return abandoned
	})
}

func (s *story) hear(sign english.Sign, sentence english.Sentence) {
	if sign.News.Good() {
		s.credit(sign, sentence)
		s.recovered = true
		return
	}
	s.recovered = false
	s.blame(sign, sentence)
}

// credit gives good news to the actions that wait for an outcome.
func (s *story) credit(sign english.Sign, sentence english.Sentence) {
	for i, f := range slices.Backward(s.waiting) {
		since, isLast := s.index-f.index, f.index == s.waiting[len(s.waiting)-1].index
		direct := since == 0 || since == 1 && sentence.RefersBack
		switch {
		case f.telling == report && sign.News != english.Cured && !f.Past:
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
		case !s.troubled && !direct:
		case isLast && (direct || !s.recovered):
			s.settle(f, true, likely)
		case !s.recovered && i >= len(s.waiting)-3:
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
		near, evidence = since == 0 && sign.Position <= last.End+2 || since == 1 && sign.Position <= 2 && (sentence.RefersBack || last.Tried), likely
		near = near && (last.Remedy || last.Deliberate)
	case english.Persisted:
		near, evidence = since <= 1 || since == 2 && s.entry-last.entry <= 1, likely
		near = near && (last.Remedy || last.Deliberate) && last.telling != report
	default:
		near = since <= 2
	}
	if !near {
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
	case f.telling == resolution && (f.Past || f.Remedy):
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
	f.worked, f.evidence = worked, evidence
	s.found = append(s.found, f)
}

// end returns the findings. If the incident was fixed, the last remedy in a logbook is a fair guess at how.
func (s *story) end(wasFixed bool) []finding {
	for _, f := range slices.Backward(s.waiting) {
		switch {
		case f.telling != logbook:
			s.release(f)
		case !wasFixed || f.Tried:
		case f.Answer:
			s.settle(f, true, likely)
		case f.Remedy && s.troubled:
			s.settle(f, true, guessed)
		}
	}
	return s.found
}
