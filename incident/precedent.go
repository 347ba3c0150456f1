package incident

import (
	"cmp"
	"hash/fnv"
	"slices"
	"time"
)

// maxDetails bounds the terms of a description that a precedent keeps.
const maxDetails = 64

// A Precedent is as much of a past incident as advice needs.
type Precedent struct {
	Key Key
	// Profile is set by the memory that recalls it.
	Profile              Signature
	ID, Title, RootCause string
	// Service is the incident's [Alert.Subject].
	Service, Environment string
	OpenedAt, ResolvedAt time.Time
	Resolution           Resolution
	// DuplicateOf is the incident that recorded the same episode, if one did.
	DuplicateOf Key
	// Details holds the [Details] of the description.
	Details []uint32
	Files   []string
	Changes []Change
	// Verdicts holds every try, without its time and author.
	Verdicts []Verdict
	// Leads holds the proposals that await a decision.
	Leads []Proposal
}

// Precedent returns the incident as advice sees it.
func (in Incident) Precedent() Precedent {
	alert := in.Alert()
	p := Precedent{
		Key: in.Key, ID: in.ID, Title: in.Title, RootCause: in.RootCause,
		Service: alert.Subject(), Environment: alert.Environment(),
		OpenedAt: in.OpenedAt, ResolvedAt: in.ResolvedAt, Resolution: in.Resolution,
		DuplicateOf: in.duplicateOf(), Files: in.Files, Changes: in.Changes, Details: Details(in.Description),
	}
	for _, verdict := range in.Actions {
		verdict.At, verdict.By, verdict.Suggested = time.Time{}, "", 0
		p.Verdicts = append(p.Verdicts, verdict)
	}
	for _, proposal := range in.Proposed {
		if proposal.Decision == "" {
			p.Leads = append(p.Leads, Proposal{Action: proposal.Action, Worked: proposal.Worked, Quote: proposal.Quote})
		}
	}
	return p
}

// A Shelf is a part of a profile's precedents that can be read without the rest.
type Shelf uint8

// Every precedent is either Judged or Unjudged. Some judged ones are Harmful too.
const (
	Judged   Shelf = iota // it has a verdict
	Unjudged              // it has none
	Harmful               // an action made it worse
)

// Shelves returns the shelves on which the precedent stands.
func (p Precedent) Shelves() []Shelf {
	switch {
	case len(p.Verdicts) == 0:
		return []Shelf{Unjudged}
	case slices.ContainsFunc(p.Verdicts, func(v Verdict) bool { return v.Worse }):
		return []Shelf{Judged, Harmful}
	}
	return []Shelf{Judged}
}

// NewestFirst is the order in which precedents are recalled and cited.
func NewestFirst(a, b *Precedent) int {
	return cmp.Or(cmp.Compare(b.OpenedAt.Unix(), a.OpenedAt.Unix()), a.Key.Compare(b.Key))
}

// Details returns the sorted fingerprints of a description's first terms.
func Details(description string) []uint32 {
	var details []uint32
	terms := Terms(description)
	for _, term := range terms[:min(len(terms), maxDetails)] {
		details = append(details, Fingerprint(term))
	}
	slices.Sort(details)
	return slices.Compact(details)
}

// Fingerprint returns a term in the compact form that a precedent keeps.
func Fingerprint(term string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(term)) // a hash never fails
	return hash.Sum32()
}

func (in Incident) duplicateOf() Key {
	for _, link := range in.Links {
		if link.Relation == Duplicate {
			return link.To
		}
	}
	return Key{}
}
