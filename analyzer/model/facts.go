package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dejavu/analyzer"
)

// How much of advice a model is shown, in items and in characters.
const (
	maxShown       = 5
	maxField       = 240
	maxDescription = 1200
)

// none is the label with which a model chooses nothing.
const none = "none"

// facts is advice as a model is shown it. Each incident and action has a
// label, and a reply can name one only by that.
type facts struct {
	text           strings.Builder
	title          string
	incidents      menu[analyzer.Match]
	doFirst, avoid menu[analyzer.Suggestion]
	// trouble holds the texts that describe what is wrong, as opposed to what to do.
	trouble []string
}

// A menu is a list that a model chooses from, by labels such as "do-1".
type menu[T any] struct {
	prefix string
	items  []T
}

func (m menu[T]) label(i int) string { return m.prefix + "-" + strconv.Itoa(i+1) }

// shape allows any one label, or [none], since a list of choices must not be empty.
func (m menu[T]) shape() schema {
	var labels []string
	for i := range m.items {
		labels = append(labels, m.label(i))
	}
	return oneOf(append(labels, none)...)
}

// pick returns the items with the labels, in the menu's own order. It reports false if one is not on it.
func (m menu[T]) pick(labels ...string) ([]T, bool) {
	picked, offered := []T{}, m.shape().Enum
	for i, item := range m.items {
		if slices.Contains(labels, offered[i]) {
			picked = append(picked, item)
		}
	}
	return picked, !slices.ContainsFunc(labels, func(label string) bool { return label != "" && !slices.Contains(offered, label) })
}

func firstFew[T any](items []T) []T { return items[:min(len(items), maxShown)] }

// factsOf lays out advice. Labels, commands, links and authors are left out.
func (c *Client) factsOf(advice analyzer.Advice, related []analyzer.Match) *facts {
	f := &facts{
		title:     advice.Alert.Title,
		incidents: menu[analyzer.Match]{"past", slices.Concat(firstFew(advice.Matches), firstFew(related))},
		doFirst:   menu[analyzer.Suggestion]{"do", firstFew(advice.DoFirst)},
		avoid:     menu[analyzer.Suggestion]{"avoid", firstFew(advice.Avoid)},
	}
	describe := func(name, text string, limit int) {
		if text = c.line(text, limit); text != "" {
			fmt.Fprintf(&f.text, "  %s: %s\n", name, text)
			f.trouble = append(f.trouble, text)
		}
	}

	f.text.WriteString("The alert\n")
	describe("title", advice.Alert.Title, maxField)
	describe("service", advice.Alert.Service, maxField)
	describe("severity", advice.Alert.Severity, maxField)
	describe("description", advice.Alert.Description, maxDescription)
	for _, hint := range firstFew(advice.Hints) {
		describe("hint", hint, maxField)
	}
	for i, match := range f.incidents.items {
		relation := "the same trouble"
		if i >= len(firstFew(advice.Matches)) {
			relation = "only similar"
		}
		fmt.Fprintf(&f.text, "%s, an earlier incident that was judged %s\n", f.incidents.label(i), relation)
		describe("id", match.ID, maxField)
		describe("title", match.Title, maxField)
		describe("service", match.Service, maxField)
		describe("root cause", match.RootCause, maxField)
	}
	for _, actions := range []menu[analyzer.Suggestion]{f.doFirst, f.avoid} {
		for i, action := range actions.items {
			fmt.Fprintf(&f.text, "%s, an action: %s (%s)\n", actions.label(i), c.line(action.Action, maxField), record(action))
		}
	}
	return f
}

// record words an action's counts.
func record(s analyzer.Suggestion) string {
	var text string
	switch {
	case s.Generic:
		return "generic, no track record"
	case s.Worked == 0:
		text = fmt.Sprintf("failed %d/%d", s.Tried, s.Tried)
	default:
		text = fmt.Sprintf("worked %d/%d", s.Worked, s.Tried)
	}
	if len(s.WorseIn) > 0 {
		text += ", has made things worse"
	}
	return text
}
