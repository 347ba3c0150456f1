package oncall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// A Linking is what [Desk.Link] recorded.
type Linking struct {
	Incident string            `json:"incident"`
	Other    string            `json:"other"`
	Relation incident.Relation `json:"relation"`
}

// Link records how two incidents relate. For a duplicate, the second is counted as part of the first.
func (d *Desk) Link(ctx context.Context, first, second string, relation incident.Relation) (Linking, error) {
	var linking Linking
	err := d.updateTarget(ctx, Occasion{Incident: first}, func(w *memory.Writer, a incident.Incident) error {
		b, err := w.Find(second)
		switch {
		case err != nil:
			return err
		case a.Key == b.Key:
			return Invalid("%s cannot be linked to itself", a.ID)
		case relation == incident.DifferentKind && a.Profile().Signature == b.Profile().Signature:
			return Invalid("%s and %s have the same alert name or title, so no alert could tell them apart; reword one with dejavu edit", a.ID, b.ID)
		}
		linking = Linking{a.ID, b.ID, relation}
		w.Link(b.Key, a.Key, relation)
		if relation == incident.Duplicate {
			relation = incident.SameKind
		}
		w.Link(a.Key, b.Key, relation)
		return nil
	})
	return linking, err
}

// An Action is the wordings that count as one, and how it has fared in all incidents.
type Action struct {
	// Action is the commonest wording.
	Action   string   `json:"action"`
	Wordings []string `json:"wordings"`
	Worked   int      `json:"worked"`
	Tried    int      `json:"tried"`
}

// Actions lists the actions with a wording that holds a text, the most tried first.
func (d *Desk) Actions(ctx context.Context, text string) ([]Action, error) {
	var rules []incident.ActionRule
	if err := d.Store.View(ctx, func(r *memory.Reader) error { rules = r.ActionRules(); return nil }); err != nil {
		return nil, err
	}
	identity := incident.NewActions(rules)
	byKey, uses := map[string]*Action{}, map[string]int{}
	for in, err := range d.Incidents(ctx) {
		if err != nil {
			return nil, err
		}
		for _, verdict := range in.Actions {
			key := identity.Key(verdict.Action)
			byKey[key] = cmp.Or(byKey[key], &Action{})
			if uses[verdict.Action]++; uses[verdict.Action] == 1 {
				byKey[key].Wordings = append(byKey[key].Wordings, verdict.Action)
			}
		}
		for _, verdict := range identity.Outcomes(in.Actions) {
			action := byKey[identity.Key(verdict.Action)]
			if action.Tried++; verdict.Worked {
				action.Worked++
			}
		}
	}
	var actions []Action
	holds := func(wording string) bool { return strings.Contains(strings.ToLower(wording), strings.ToLower(text)) }
	for _, action := range byKey {
		slices.SortStableFunc(action.Wordings, func(a, b string) int { return cmp.Compare(uses[b], uses[a]) })
		if action.Action = action.Wordings[0]; slices.ContainsFunc(action.Wordings, holds) {
			actions = append(actions, *action)
		}
	}
	slices.SortFunc(actions, func(a, b Action) int { return cmp.Or(cmp.Compare(b.Tried, a.Tried), cmp.Compare(a.Action, b.Action)) })
	return actions, nil
}

// MergeActions makes one action count as another, and returns the two as one.
func (d *Desk) MergeActions(ctx context.Context, action, into string) (Action, error) {
	first, err := d.findAction(ctx, action)
	if err != nil {
		return Action{}, err
	}
	second, err := d.findAction(ctx, into)
	if err != nil {
		return Action{}, err
	}
	if first.Action == second.Action {
		return first, nil
	}
	return d.ruleOnAction(ctx, action, into)
}

// SplitAction makes a wording count apart from those that it was taken for, and returns it.
func (d *Desk) SplitAction(ctx context.Context, wording string) (Action, error) {
	action, err := d.findAction(ctx, wording)
	switch {
	case err != nil:
		return Action{}, err
	case !slices.ContainsFunc(action.Wordings, func(w string) bool { return strings.EqualFold(w, d.Redactor.Text(wording)) }):
		return Action{}, Invalid("nobody wrote exactly %q; the wordings are %q", wording, action.Wordings)
	case len(action.Wordings) == 1:
		return action, nil
	}
	return d.ruleOnAction(ctx, wording, "")
}

func (d *Desk) ruleOnAction(ctx context.Context, action, into string) (Action, error) {
	err := d.update(ctx, time.Time{}, func(w *memory.Writer) error {
		w.RuleOnAction(action, into)
		return nil
	})
	if err != nil {
		return Action{}, err
	}
	return d.findAction(ctx, action)
}

// findAction returns the recorded action that a wording means.
func (d *Desk) findAction(ctx context.Context, wording string) (Action, error) {
	actions, err := d.Actions(ctx, "")
	if err != nil {
		return Action{}, err
	}
	wording = d.Redactor.Text(wording) // as it was stored
	for _, same := range []func(string) bool{
		func(w string) bool { return strings.EqualFold(w, wording) },
		func(w string) bool { return incident.ActionKey(w) == incident.ActionKey(wording) },
	} {
		if i := slices.IndexFunc(actions, func(a Action) bool { return slices.ContainsFunc(a.Wordings, same) }); i >= 0 {
			return actions[i], nil
		}
	}
	return Action{}, Invalid("no verdict is about %q; dejavu action list shows the recorded actions", wording)
}
