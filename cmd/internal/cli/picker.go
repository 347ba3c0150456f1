package cli

import (
	"context"
	"fmt"
	"slices"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

// The picker's keys, beside the actions' own numbers. The letters avoid o and q.
const (
	keyOther   = 'o'
	keyQuit    = 'q'
	actionKeys = "abcdefghijklmnp"
	factKeys   = "xyz"
)

// pickAction asks which action a report is about. One key answers; before it, one key marks a fact as having helped.
func (a *app) pickAction(ctx context.Context, desk *oncall.Desk, report *oncall.Report) error {
	answer, err := desk.Peek(ctx, report.Incident)
	if err != nil {
		return err
	}
	report.Incident = answer.Key.String()
	choices, actions := actionChoices(answer)
	choices = append(choices, view.Choice{Key: keyOther, Label: "something else"})
	facts := map[rune]incident.Fact{}
	for i, fact := range answer.Facts[:min(len(answer.Facts), len(factKeys))] {
		facts[rune(factKeys[i])] = fact
		choices = append(choices, view.Choice{Key: rune(factKeys[i]), Label: "(first, if it helped) " + fact.Text})
	}
	choices = append(choices, view.Choice{Key: keyQuit, Label: "record nothing"})
	outcome := map[incident.Outcome]string{incident.Worked: "worked", incident.Failed: "failed", incident.Worse: "made it worse", incident.Mitigated: "mitigated it"}
	a.aside().Menu(fmt.Sprintf("What %s? (%s %s)", outcome[report.Outcome], answer.Incident, answer.Alert.Title), choices)

	for report.Action == "" {
		key, err := a.pick(ctx, choices)
		fact, isFact := facts[key]
		switch {
		case err != nil:
			return err
		case key == keyQuit:
			return context.Canceled
		case key == keyOther:
			if report.Action, err = a.ask(ctx, "What did you do? "); err != nil || report.Action == "" {
				return context.Canceled
			}
			if listed := actions[rune(report.Action[0])]; len(report.Action) == 1 && listed != "" {
				report.Action = listed
			}
		case isFact:
			report.Used = append(report.Used, fact.ID)
			a.aside().Say("%s helped. Now the action:", fact.ID)
		default:
			report.Action = actions[key]
		}
	}
	for _, fact := range facts { // naming the ones that helped passes over the others; silence does not
		if len(report.Used) > 0 && !slices.Contains(report.Used, fact.ID) {
			report.Unused = append(report.Unused, fact.ID)
		}
	}
	return nil
}

// actionChoices gives each step its own number as its key, and letters to the
// actions that have none: those to avoid, and those already tried.
func actionChoices(answer oncall.Answer) ([]view.Choice, map[rune]string) {
	var choices []view.Choice
	actions, letters, identity := map[rune]string{}, actionKeys, incident.NewActions(nil)
	add := func(number int, action, remark string) {
		for _, listed := range actions {
			if identity.Same(listed, action) {
				return
			}
		}
		key := rune('0' + number)
		if number < 1 || number > 9 {
			if letters == "" {
				return
			}
			key, letters = rune(letters[0]), letters[1:]
		}
		actions[key], choices = action, append(choices, view.Choice{Key: key, Label: action + remark})
	}
	for _, step := range answer.Steps() {
		add(*step.Number, step.Action, "")
	}
	for _, verdict := range answer.Tried {
		add(verdict.Suggested, verdict.Action, " (tried already)")
	}
	for _, s := range answer.Avoid {
		add(0, s.Action, " (on the avoid list)")
	}
	return choices, actions
}
