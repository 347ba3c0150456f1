package model

import (
	"context"
	"slices"

	"dejavu/analyzer"
)

// Likeness is a model's answer to whether two troubles are one.
type Likeness string

// The answers.
const (
	Same      Likeness = "yes"
	Different Likeness = "no"
	Unsure    Likeness = "unsure"
)

// A Reflection is a model's second opinion on a close call. It holds no count.
type Reflection struct {
	// Model names the model that answered.
	Model       string   `json:"model"`
	SameTrouble Likeness `json:"same_trouble"`
	// Incident is the match or related incident that the model compared the alert with, if any.
	Incident         string `json:"incident,omitempty"`
	FirstActionRisky bool   `json:"first_action_risky"`
	Escalate         bool   `json:"escalate"`
	// Reason is in the model's words.
	Reason string `json:"reason"`
}

const reflectInstructions = `An alert was compared with earlier incidents by keywords, and it was a close call. Review it. Reply with one JSON object:
{"reason": "...", "incident": "past-1", "same_trouble": "unsure", "first_action_risky": false, "escalate": false}
reason: one sentence on how the alert is like or unlike the nearest earlier incident.
incident: the label of that incident, or "none".
same_trouble: "yes", "no" or "unsure".
first_action_risky: whether do-1 could do harm if this is different trouble.
escalate: whether the engineer needs to call in someone else now.
` + proseRules

// Reflect returns a second opinion on borderline advice.
// For any other it asks nothing and returns nil.
func (c *Client) Reflect(ctx context.Context, advice analyzer.Advice) (*Reflection, error) {
	if !advice.Borderline || len(advice.Matches)+len(advice.Related) == 0 {
		return nil, nil
	}
	f := c.factsOf(advice, advice.Related)
	likeness := oneOf(string(Same), string(Different), string(Unsure))
	t := task{name: "reflection", instructions: reflectInstructions, material: f.text.String(), shape: object(properties{
		{"reason", aString()}, {"incident", f.incidents.shape()}, {"same_trouble", likeness},
		{"first_action_risky", aBool()}, {"escalate", aBool()},
	})}
	return ask(ctx, c, t, func(model string, reply Reflection) (*Reflection, error) {
		reason, err := c.checkProse(reply.Reason, f)
		compared, ok := f.incidents.pick(reply.Incident)
		switch {
		case err != nil:
			return nil, err
		case !ok:
			return nil, discarded("it cites an incident that is not in the facts")
		case !slices.Contains(likeness.Enum, string(reply.SameTrouble)):
			return nil, discarded("it does not say whether the trouble is the same")
		case reply.SameTrouble == Same && len(compared) == 0:
			return nil, discarded("it does not say which incident is the same trouble")
		}
		reply.Model, reply.Reason, reply.Incident = model, reason, ""
		reply.FirstActionRisky = reply.FirstActionRisky && len(advice.DoFirst) > 0
		for _, match := range compared {
			reply.Incident = match.ID
		}
		return &reply, nil
	})
}
