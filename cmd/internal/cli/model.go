package cli

import (
	"cmp"
	"context"
	"strings"

	"dejavu/cmd/internal/oncall"
)

// printWithModel prints answers and what a model adds to them. A person reads
// the plain answer while the model is asked; JSON waits, to keep one object an answer.
func (a *app) printWithModel(ctx context.Context, desk *oncall.Desk, answers []oncall.Answer, narrate bool) error {
	if a.json {
		desk.Enrich(ctx, answers, narrate)
		return cmp.Or(a.printAnswers(desk, answers), ctx.Err())
	}
	if err := a.printAnswers(desk, answers); err != nil {
		return err
	}
	warning := desk.Enrich(ctx, answers, narrate)
	for _, answer := range answers {
		if answer.Model != nil {
			a.printOpinion(answer, len(answers) > 1)
		}
	}
	if warning != "" {
		a.warn(warning)
	}
	return ctx.Err()
}

func (a *app) printOpinion(answer oncall.Answer, oneOfSeveral bool) {
	p := a.out()
	if oneOfSeveral {
		p.Blank()
		p.Rule()
		p.Say("More on: %s", strings.TrimSpace(answer.Incident+" "+answer.Alert.Title))
	}
	var link func(string) string
	if answer.Incident != "" {
		link = func(other string) string { return a.commandLine("link", answer.Incident, other) }
	}
	p.Opinion(*answer.Model, link)
}

// extractWith is the value of --extract: whether a model reads prose after the rules have.
type extractWith struct{ model *bool }

func (e extractWith) Type() string { return "string" }

func (e extractWith) String() string {
	if *e.model {
		return "model"
	}
	return "rules"
}

func (e extractWith) Set(value string) error {
	if value != "rules" && value != "model" {
		return oncall.Invalid("use rules or model")
	}
	*e.model = value == "model"
	return nil
}
