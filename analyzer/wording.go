package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"dejavu/incident"
)

// A face is one way of saying what an alert is. People quote any of them.
type face int

const (
	nameFace  face = iota // the rule's name
	titleFace             // the title
	leadFace              // the first line of the description
	wholeFace             // all of the alert
	faceCount
)

// A wording is a profile with its terms weighed.
type wording struct {
	incident.Profile
	named bool
	// text is what its terms are quoted from: the title, and an alert's description.
	text string
	// service is the one that the title names, or "".
	service string
	// terms is sorted by hash.
	terms []term
	// mass is the weight of the words of each face, and pairs the number of its pairs.
	mass, pairs [faceCount]float64
}

type term struct {
	text string
	// hash passes over spaces, so that the pair "crash loop" meets the word "crashloop".
	hash   uint32
	pair   bool
	place  bool // it says where the trouble is, not what it is
	weight float64
	// share is how typical the term is of each face, from 0 to 1.
	share [faceCount]float32
	// known is how far the term counts as present when another wording has it.
	known float32
}

// rare is the share of a profile's incidents below which a term is not typical of it.
const rare = 0.05

func (c *corpus) newWording(profile incident.Profile) *wording {
	w := &wording{Profile: profile, text: profile.Title, service: c.services.namedIn(profile.Title), terms: make([]term, 0, len(profile.Terms))}
	serviceTerms, placeTerms := incident.Terms(w.service), markedTerms(profile.Title)
	size := float32(profile.Size)
	for _, t := range profile.Terms {
		count := &t.Count
		if count[incident.AsTag] > 0 {
			continue
		}
		w.named = w.named || count[incident.InName] > 0
		next := term{text: t.Text, hash: hashWithoutSpaces(t.Text), pair: t.IsPair()}
		name, title, lead := float32(count[incident.InName])/size, float32(count[incident.InTitle])/size, float32(count[incident.InLead])/size
		body := float32(count[incident.InBody]) / size
		whole := max(name, title, lead*float32(p("lead", 0.6)), body*float32(p("body", 0.3)))
		if max(name, title) > 0 && max(lead, body) > 0 {
			whole *= float32(p("twice", 1))
		}
		next.share = [faceCount]float32{name, title, lead, whole}
		next.known = min(1, 2*max(name, title, lead*float32(p("klead", 0.5)), body*float32(p("kbody", 0.4)), float32(count[incident.InStory])/size*0.2))
		if whole >= rare && !next.pair {
			next.weight = c.weight(t.Text)
			switch {
			case name > 0:
			case count[incident.InService] > 0 || slices.Contains(serviceTerms, t.Text):
				next.weight, next.place = next.weight*p("service", 0.1), true
			case slices.Contains(placeTerms, t.Text):
				next.weight, next.place = next.weight*p("place", 0.6), true
			}
		}
		for f, share := range next.share {
			if next.pair {
				w.pairs[f] += float64(share)
			} else {
				w.mass[f] += next.weight * float64(share)
			}
		}
		w.terms = append(w.terms, next)
	}
	slices.SortFunc(w.terms, func(a, b term) int { return cmp.Compare(a.hash, b.hash) })
	return w
}

// markedTerms returns the terms of the words that a title marks as places.
func markedTerms(title string) []string {
	var names []string
	for _, m := range mentions(title) {
		if m.marked {
			names = append(names, m.name)
		}
	}
	return incident.Terms(strings.Join(names, " "))
}

// hashWithoutSpaces is FNV-1a.
func hashWithoutSpaces(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		if text[i] != ' ' {
			hash = (hash ^ uint32(text[i])) * 16777619
		}
	}
	return hash
}

// find returns the word with a text, or nil.
func (w *wording) find(text string) *term {
	i, _ := slices.BinarySearchFunc(w.terms, hashWithoutSpaces(text), func(t term, hash uint32) int { return cmp.Compare(t.hash, hash) })
	for ; i < len(w.terms) && w.terms[i].hash == hashWithoutSpaces(text); i++ {
		if w.terms[i].text == text {
			return &w.terms[i]
		}
	}
	return nil
}

// count returns the number of the profile's incidents, less duplicates.
func (w *wording) count() int { return w.Size - w.Duplicates }
