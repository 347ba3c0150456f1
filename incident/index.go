package incident

import (
	"iter"
	"math"
	"strings"
)

// This file holds what an index of profiles is made of, in a bank and in a replay alike.

// Length returns about how many terms an alert of this profile has, for
// ranking profiles before any is read. It is zero only for an empty profile.
func (p Profile) Length() uint8 {
	if p.Size == 0 {
		return 0
	}
	var total float64
	for _, term := range p.Terms {
		switch term.Place() {
		case Headline:
			total += float64(max(term.Count[InName], term.Count[InTitle]))
		case Detail:
			total += float64(max(term.Count[InLead], term.Count[InBody])) / 4
		}
	}
	return uint8(min(math.MaxUint8, 1+total/float64(p.Size)))
}

// A Place says how prominent a term is in a profile.
type Place uint8

// The places, least prominent first. Pairs are [Unindexed].
const (
	Unindexed Place = iota
	Aside           // only in the story or the service's name
	Detail          // in the description
	Headline        // in the name or the title, or a tag
)

// IsPair reports whether the term is two neighbouring words.
func (t Term) IsPair() bool { return t.Count[AsTag] == 0 && strings.IndexByte(t.Text, ' ') >= 0 }

// Place returns the term's most prominent place.
func (t Term) Place() Place {
	switch {
	case t.IsPair():
		return Unindexed
	case t.Count[InName] > 0 || t.Count[InTitle] > 0 || t.Count[AsTag] > 0:
		return Headline
	case t.Count[InLead] > 0 || t.Count[InBody] > 0:
		return Detail
	}
	return Aside
}

// A Move is a term's change of place within a profile.
type Move struct {
	Term     string
	From, To Place
}

// Spread returns how the move changes the number of profiles that have the term in their alerts.
func (m Move) Spread() int {
	switch {
	case m.From < Detail && m.To >= Detail:
		return +1
	case m.From >= Detail && m.To < Detail:
		return -1
	}
	return 0
}

// Moves yields what an index must change when the profile becomes another.
func (p Profile) Moves(next Profile) iter.Seq[Move] {
	return func(yield func(Move) bool) {
		for old, now := p.Terms, next.Terms; len(old) > 0 || len(now) > 0; {
			var move Move
			if len(now) == 0 || len(old) > 0 && old[0].Text <= now[0].Text {
				move.Term, move.From, old = old[0].Text, old[0].Place(), old[1:]
			} else {
				move.Term = now[0].Text
			}
			if len(now) > 0 && now[0].Text == move.Term {
				move.To, now = now[0].Place(), now[1:]
			}
			if move.From != move.To && !yield(move) {
				return
			}
		}
	}
}

// A ProfileID numbers a profile within one memory, densely from zero.
type ProfileID uint32

// A Posting says that a profile has a term.
type Posting struct {
	Profile ProfileID
	Place   Place
}

// A Census gives the size of a memory.
type Census struct {
	// Incidents counts the precedents, and Profiles the profiles that have any.
	Incidents, Profiles int
	// Lengths holds each profile's [Profile.Length], by its id.
	Lengths []uint8
}
