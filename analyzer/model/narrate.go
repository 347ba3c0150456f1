package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dejavu/analyzer"
)

// A Briefing is advice in a few sentences.
type Briefing struct {
	// Model names the model that answered.
	Model string `json:"model"`
	// Text opens with the model's account of the trouble. The rest is worded
	// here, from the incident and the actions that the model chose.
	Text string `json:"text"`
}

const narrateInstructions = `You brief an engineer who has just been paged. Reply with one JSON object:
{"situation": "...", "closest": "past-1", "steps": ["do-1"]}
situation: one or two sentences on what is wrong and what probably caused it.
closest: the label of the earlier incident that is most like the alert, or "none".
steps: the labels of up to three "do" actions that suit this alert.
` + proseRules

type narration struct {
	Situation, Closest string
	Steps              []string
}

// Narrate returns a briefing on advice. It always holds the first action and
// the first to avoid, whatever the model chose.
func (c *Client) Narrate(ctx context.Context, advice analyzer.Advice) (Briefing, error) {
	f := c.factsOf(advice, nil)
	t := task{name: "briefing", instructions: narrateInstructions, material: f.text.String(), shape: object(properties{
		{"situation", aString()}, {"closest", f.incidents.shape()}, {"steps", listOf(f.doFirst.shape())},
	})}
	return ask(ctx, c, t, func(model string, reply narration) (Briefing, error) {
		situation, err := c.checkProse(reply.Situation, f)
		if err != nil {
			return Briefing{}, err
		}
		closest, ok := f.incidents.pick(reply.Closest)
		if !ok {
			return Briefing{}, discarded("it cites an incident that is not in the facts")
		}
		if len(f.doFirst.items) > 0 {
			reply.Steps = append(reply.Steps, f.doFirst.label(0))
		}
		steps, ok := f.doFirst.pick(reply.Steps...)
		if !ok {
			return Briefing{}, discarded("it recommends an action that the advice does not")
		}
		return Briefing{Model: model, Text: c.brief(advice, situation, closest, steps)}, nil
	})
}

func (c *Client) brief(advice analyzer.Advice, situation string, closest []analyzer.Match, steps []analyzer.Suggestion) string {
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	say("%s", situation)
	for _, match := range closest {
		if cause := strings.TrimSuffix(c.line(match.RootCause, maxField), "."); cause != "" {
			say(`It is most like %s, where the cause was "%s".`, c.line(match.ID, maxField), cause)
		} else {
			say("It is most like %s.", c.line(match.ID, maxField))
		}
	}
	if advice.Known && advice.Borderline {
		say("The match is a close call.")
	}
	opening := "Start with"
	// As in the advice, a lead comes before generic steps.
	lead := slices.IndexFunc(advice.Leads, func(lead analyzer.Lead) bool { return lead.Worked })
	if lead >= 0 && (len(steps) == 0 || steps[0].Generic) {
		first := advice.Leads[lead]
		say(`%s "%s" (unconfirmed, said to have worked in %s).`, opening, c.line(first.Action, maxField), c.line(first.Incident, maxField))
		opening = "Then"
	}
	for _, step := range steps[:min(len(steps), 3)] {
		say(`%s "%s" (%s).`, opening, c.line(step.Action, maxField), record(step))
		opening = "Then"
	}
	if avoid := advice.Avoid; len(avoid) > 0 {
		say(`Avoid "%s" (%s).`, c.line(avoid[0].Action, maxField), record(avoid[0]))
	}
	return strings.Join(sentences, " ")
}
