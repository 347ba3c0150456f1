package analyzer

import (
	"cmp"
	"slices"

	"dejavu/incident"
)

// A face is one way of saying what an alert is. People quote any of them.
type face int

const (
	nameFace  face = iota // the rule's name
	titleFace             // the title's first sentence
	leadFace              // the description's first sentence
	wholeFace             // all of the alert
	faceCount
)

// The shares of a profile's incidents below which a term is left out, and from which it is part of the wording.
const (
	rare    = 0.05
	typical = 0.6
)

// A wording is a profile with its terms weighed.
type wording struct {
	incident.Profile
	named bool
	// phrase is set for an alert of a few words and nothing else, as people type them.
	phrase bool
	// text is what its terms are quoted from: the title, and an alert's description.
	text string
	// service is an alert's own, or else the one that the title names, or "".
	service string
	// terms is sorted by hash.
	terms []term
	// mass is the weight of the words of each face, and pairs the number of its pairs.
	mass, pairs [faceCount]float64
}

type term struct {
	text   string
	weight float64
	// hash passes over spaces, so that the pair "crash loop" meets the word "crashloop".
	hash  uint32
	pair  bool
	place bool // it says where the trouble is, not what it is
	// share is how typical the term is of each face, and presence how far it
	// counts as being there when another wording has it. Both run from 0 to 1.
	share, presence [faceCount]float32
}

func (c *corpus) newWording(profile incident.Profile) *wording {
	title := mentions(profile.Title)
	w := &wording{Profile: profile, text: profile.Title, service: c.services.namedIn(title), terms: make([]term, 0, len(profile.Terms))}
	serviceTerms, placeTerms := incident.Terms(w.service), markedTerms(title)
	for i := range profile.Terms {
		counted := &profile.Terms[i]
		if counted.Count[incident.AsTag] > 0 {
			continue
		}
		t := newTerm(counted, profile.Size)
		w.named = w.named || t.share[nameFace] > 0
		if t.share[wholeFace] >= rare && !t.pair {
			switch t.weight = c.weight(t.text); {
			case t.share[nameFace] > 0:
			case counted.Count[incident.InService] > 0 || slices.Contains(serviceTerms, t.text):
				t.weight, t.place = t.weight*0.1, true // the same service alone is nothing
			case slices.Contains(placeTerms, t.text):
				t.weight, t.place = t.weight*0.6, true
			}
		}
		for f, share := range t.share {
			if t.pair {
				w.pairs[f] += float64(share)
			} else {
				w.mass[f] += t.weight * float64(share)
			}
		}
		w.terms = append(w.terms, t)
	}
	slices.SortFunc(w.terms, func(a, b term) int { return cmp.Compare(a.hash, b.hash) })
	return w
}

func newTerm(counted *incident.Term, incidents int) term {
	in := func(field incident.Field) float32 { return float32(counted.Count[field]) / float32(incidents) }
	name, title, lead, body := in(incident.InName), in(incident.InTitle), in(incident.InLead), in(incident.InBody)
	return term{
		text: counted.Text, hash: hashWithoutSpaces(counted.Text), pair: counted.IsPair(),
		share:    [faceCount]float32{name, title, lead, max(name, title, 0.6*lead, 0.45*body)},
		presence: [faceCount]float32{name, min(1, 2*title), min(1, 2*lead), min(1, max(name, 2*title, lead, body, 0.4*in(incident.InStory)))},
	}
}

// markedTerms returns the terms of the words that a title marks as places.
func markedTerms(title []mention) []string {
	var terms []string
	for _, m := range title {
		if m.marked {
			terms = append(terms, incident.Terms(m.name)...)
		}
	}
	return terms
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

// find returns the term with a text, or nil.
func (w *wording) find(text string) *term {
	hash := hashWithoutSpaces(text)
	i, _ := slices.BinarySearchFunc(w.terms, hash, func(t term, hash uint32) int { return cmp.Compare(t.hash, hash) })
	for ; i < len(w.terms) && w.terms[i].hash == hash; i++ {
		if w.terms[i].text == text {
			return &w.terms[i]
		}
	}
	return nil
}

// firedOn reports whether any incident of the profile was on a service.
func (w *wording) firedOn(service string) bool {
	return service != "" && (w.service == service || w.hasTag(incident.ServiceTag+service))
}

func (w *wording) hasTag(tag string) bool {
	_, found := slices.BinarySearchFunc(w.Terms, tag, func(t incident.Term, tag string) int { return cmp.Compare(t.Text, tag) })
	return found
}

// headline returns the face that names the trouble.
func (w *wording) headline() face {
	if w.named {
		return nameFace
	}
	return titleFace
}

// heads reports whether the term is typical of the name or the title.
func (t *term) heads() bool { return max(t.share[nameFace], t.share[titleFace]) >= 0.5 }

// count returns the number of the profile's incidents, less duplicates.
func (w *wording) count() int { return w.Size - w.Duplicates }
