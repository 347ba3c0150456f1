package oncall

import (
	"slices"
	"strconv"
	"strings"

	"dejavu/incident"
	"dejavu/memory"
)

// A menu is the numbers under which an incident's advice has offered actions.
// An action keeps its number for the life of the incident.
type menu struct {
	items   []menuItem
	facts   []incident.Key
	actions *incident.Actions
}

type menuItem struct {
	number int
	// action is empty when the incident that held the wording no longer does.
	action string
}

// menu reads an incident's offers. Two people who worked offline may have seen
// different things under one number, so this author's own come first.
func (d *Desk) menu(r *memory.Reader, in incident.Incident) *menu {
	m := &menu{actions: incident.NewActions(r.ActionRules())}
	for _, own := range []bool{true, false} {
		for _, offer := range in.Offers {
			switch {
			case (offer.By == d.Author) != own:
			case offer.Fact:
				m.facts = append(m.facts, offer.From)
			case m.byNumber(offer.Number) == nil:
				m.items = append(m.items, menuItem{offer.Number, wordingOf(r, offer)})
			}
		}
	}
	return m
}

// wordingOf follows an offer to the words that it points at.
func wordingOf(r *memory.Reader, offer incident.Offer) string {
	if offer.Generic != "" {
		return offer.Generic
	}
	source, _ := r.Incident(offer.From)
	holders := []incident.Incident{source}
	for i := 0; i < len(holders); i++ {
		for _, verdict := range holders[i].Actions {
			if incident.Digest(verdict.Action) == offer.Digest {
				return verdict.Action
			}
		}
		for _, proposal := range holders[i].Proposed {
			if incident.Digest(proposal.Action) == offer.Digest {
				return proposal.Action
			}
		}
		for _, link := range source.Links { // a duplicate's verdicts are cited as its twin's
			if twin, ok := r.Incident(link.To); ok && i == 0 {
				holders = append(holders, twin)
			}
		}
	}
	return ""
}

func (m *menu) byNumber(number int) *menuItem {
	return m.find(func(item menuItem) bool { return item.number == number })
}

func (m *menu) byAction(action string) *menuItem {
	return m.find(func(item menuItem) bool { return item.action != "" && m.actions.Same(item.action, action) })
}

// perhaps returns the number of an item that some words, which are not its action, may stand for: "step 2", or a part of its wording.
func (m *menu) perhaps(words string) int {
	fields, terms := strings.Fields(strings.ToLower(words)), strings.Fields(incident.ActionKey(words))
	item := m.find(func(item menuItem) bool {
		number := strconv.Itoa(item.number)
		named := slices.ContainsFunc(fields, func(field string) bool { return strings.Trim(field, "#.,stndrh") == number })
		whole := strings.Fields(incident.ActionKey(item.action))
		return named && len(fields) <= 3 && len(terms) <= 1 || !slices.ContainsFunc(terms, func(term string) bool { return !slices.Contains(whole, term) })
	})
	if item == nil {
		return 0
	}
	return item.number
}

func (m *menu) find(is func(menuItem) bool) *menuItem {
	if i := slices.IndexFunc(m.items, is); i >= 0 {
		return &m.items[i]
	}
	return nil
}

// number gives each step of an answer the number that it had, or else a new
// one, and returns the offers that are new.
func (m *menu) number(a *Answer) []incident.Offer {
	last := 0
	for _, item := range m.items {
		last = max(last, item.number)
	}
	var fresh []incident.Offer
	for _, step := range a.Steps() {
		if item := m.byAction(step.Action); item != nil {
			*step.Number = item.number
			continue
		}
		last++
		*step.Number, m.items = last, append(m.items, menuItem{last, step.Action})
		offer := incident.Offer{Number: last, Generic: step.Action}
		if !step.Generic {
			offer = incident.Offer{Number: last, From: step.From, Digest: incident.Digest(step.Action), Lead: step.Lead}
		}
		fresh = append(fresh, offer)
	}
	for _, fact := range a.Facts {
		if !slices.Contains(m.facts, fact.Key) {
			fresh = append(fresh, incident.Offer{From: fact.Key, Fact: true})
		}
	}
	return fresh
}
