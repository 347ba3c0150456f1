package model

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"dejavu/incident"
)

const (
	// maxPassage is in bytes, and fits a local model's context of 4,096 tokens.
	maxPassage = 6000
	// A quote of a word or two is in any document, and supports nothing.
	minQuote      = 12
	maxAction     = 120
	maxPerPassage = 8
)

const extractInstructions = `You read the write-up of an incident and list what the responders did to end it. Reply with one JSON object:
{"actions": [{"quote": "...", "action": "...", "outcome": "worked"}]}
quote: the sentence that reports it, copied exactly, under 400 characters.
action: what was done, as an order of a few words taken from the quote.
outcome: "worked", "mitigated", "failed" or "worse".
Leave out causes, symptoms, investigation, plans, and actions whose outcome is not told. The list may be empty.`

type extraction struct {
	Actions []struct {
		Quote, Action string
		Outcome       incident.Outcome
	}
}

// Extract returns the actions that a document reports, asking about one passage at a time.
// A proposal is kept only if its quote is in the document, white space and Markdown's
// emphasis apart, and shares a term with its action. Its By names the model.
func (c *Client) Extract(ctx context.Context, document string) ([]incident.Proposal, error) {
	outcomes := oneOf(string(incident.Worked), string(incident.Mitigated), string(incident.Failed), string(incident.Worse))
	t := task{name: "actions", instructions: extractInstructions, shape: object(properties{
		{"actions", listOf(object(properties{{"quote", aString()}, {"action", aString()}, {"outcome", outcomes}}))},
	})}
	var proposals []incident.Proposal
	for _, t.material = range passagesOf(c.clean(document)) {
		reply, err := ask(ctx, c, t, func(model string, reply extraction) ([]incident.Proposal, error) {
			return c.supported(reply, plain(t.material), outcomes.Enum, model), nil
		})
		if err != nil {
			return nil, err
		}
		for _, next := range reply {
			if !slices.ContainsFunc(proposals, func(kept incident.Proposal) bool {
				return kept.Worked == next.Worked && incident.ActionKey(kept.Action) == incident.ActionKey(next.Action)
			}) {
				proposals = append(proposals, next)
			}
		}
	}
	return proposals, nil
}

// supported returns those of a reply's actions that a passage bears out.
func (c *Client) supported(reply extraction, passage string, outcomes []string, model string) []incident.Proposal {
	var proposals []incident.Proposal
	for _, found := range reply.Actions {
		quote, action := plain(found.Quote), c.line(plain(found.Action), maxAction)
		if utf8.RuneCountInString(quote) < minQuote || !strings.Contains(passage, quote) || !slices.Contains(outcomes, string(found.Outcome)) {
			continue
		}
		quoted := incident.Terms(quote)
		if !slices.ContainsFunc(incident.Terms(action), func(term string) bool { return slices.Contains(quoted, term) }) {
			continue
		}
		verdict := incident.NewVerdict(action, found.Outcome)
		proposals = append(proposals, incident.Proposal{
			Action: action, Worked: verdict.Worked, Mitigated: verdict.Mitigated, Worse: verdict.Worse,
			Quote: c.line(quote, incident.MaxQuote), By: model,
		})
	}
	return proposals[:min(len(proposals), maxPerPassage)]
}

// plain returns a text on one line, without the marks that a model drops when it quotes.
func plain(text string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("**", "", "`", "").Replace(text)), " ")
}

// passagesOf cuts a document at the widest breaks that keep each part within [maxPassage].
func passagesOf(document string) []string {
	var passages []string
	for {
		document = strings.TrimSpace(document)
		if document == "" {
			return passages
		}
		end := len(document)
		if end > maxPassage {
			end = lastBreak(document[:maxPassage+1])
		}
		passages, document = append(passages, document[:end]), document[end:]
	}
}

// lastBreak returns the best place to cut in the second half of a text, before its last byte.
func lastBreak(text string) int {
	for _, gap := range []string{"\n\n", "\n", ". ", " "} {
		if i := strings.LastIndex(text, gap); i > len(text)/2 {
			return i + len(gap) - 1
		}
	}
	end := len(text) - 1
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
