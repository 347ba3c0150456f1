package oncall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dejavu/analyzer/model"
	"dejavu/cmd/internal/config"
)

// An Opinion is what a model adds to an answer. Nothing in it is counted.
type Opinion struct {
	// Similar holds the related incidents that were found by meaning.
	Similar    []Similar         `json:"similar"`
	Reflection *model.Reflection `json:"reflection,omitempty"`
	Briefing   *model.Briefing   `json:"briefing,omitempty"`
}

// opinion returns the answer's opinion, starting one if need be.
func (a *Answer) opinion() *Opinion {
	if a.Model == nil {
		a.Model = &Opinion{Similar: []Similar{}}
	}
	return a.Model
}

// Enrich lets the configured models add to answers that are already complete:
// incidents that are similar in meaning, a second opinion on a close call and,
// with narrate, a briefing. It sets [Answer.Model], may change Related, and
// writes nothing to the log. Without a model it does nothing.
//
// It cannot fail. What went wrong is one warning, which it adds to each answer and returns.
func (d *Desk) Enrich(ctx context.Context, answers []Answer, narrate bool) (warning string) {
	if d.Config.Model == (config.Model{}) && !narrate {
		return ""
	}
	var faults []string
	for _, err := range d.consult(ctx, answers, narrate) {
		if err != nil && !slices.Contains(faults, err.Error()) {
			faults = append(faults, err.Error())
		}
	}
	if len(faults) == 0 || ctx.Err() != nil {
		return ""
	}
	warning = d.Redactor.Text(strings.Join(faults, "; ") + "; the answer stands without it")
	for i := range answers {
		answers[i].Warnings = append(answers[i].Warnings, warning)
	}
	return warning
}

// consult runs each step within one deadline, and returns what became of each.
func (d *Desk) consult(ctx context.Context, answers []Answer, narrate bool) []error {
	_, deadline, err := d.modelLimits()
	if err != nil {
		return []error{lacking("model", err)}
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	closeCall := d.Config.Model.Name != "" && slices.ContainsFunc(answers, func(a Answer) bool { return a.Borderline })
	if !narrate && !closeCall {
		return []error{lacking("full recall by meaning", d.recallByMeaning(ctx, answers))}
	}

	// A history that is not yet embedded would take all the time there is.
	third, cancelThird := context.WithTimeout(ctx, deadline/3)
	defer cancelThird()
	faults := []error{lacking("full recall by meaning", d.recallByMeaning(third, answers))}
	client, err := d.chatModel()
	if err != nil {
		return append(faults, lacking("model", err))
	}
	for i := range answers {
		fault := comment(ctx, client, &answers[i], narrate)
		if faults = append(faults, fault); isOutage(fault) {
			break
		}
	}
	return faults
}

// comment asks for a second opinion and a briefing, as far as they are due.
func comment(ctx context.Context, client *model.Client, a *Answer, narrate bool) error {
	reflection, err := client.Reflect(ctx, a.Advice)
	if reflection != nil {
		a.opinion().Reflection = reflection
	}
	if !narrate {
		return lacking("second opinion", err)
	}
	if isOutage(err) {
		return lacking("second opinion or briefing", err)
	}
	briefing, failure := client.Narrate(ctx, a.Advice)
	if failure == nil {
		a.opinion().Briefing = &briefing
		return lacking("second opinion", err)
	}
	if err != nil {
		return lacking("second opinion or briefing", failure)
	}
	return lacking("briefing", failure)
}

// isOutage reports whether a model's failure would meet the next request too.
func isOutage(err error) bool { return err != nil && !errors.Is(err, model.ErrDiscarded) }

// lacking says what an error cost, if there is one.
func lacking(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("no %s: %w", what, err)
}

func (d *Desk) chatModel() (*model.Client, error) {
	return d.modelAt("model", d.Config.Model.Endpoint, d.Config.Model.Fallback)
}

// modelAt returns the client for one section of the settings.
func (d *Desk) modelAt(section string, at config.Endpoint, fallback string) (*model.Client, error) {
	timeout, deadline, err := d.modelLimits()
	switch {
	case err != nil:
		return nil, err
	case at.URL == "" || at.Name == "":
		return nil, fmt.Errorf("set %[1]s.url and %[1]s.name in %s", section, d.Config.Path())
	case at.KeyEnv != "" && at.Key() == "": // not quoted, in case it is the key itself
		return nil, fmt.Errorf("set the environment variable that %s.key_env names", section)
	}
	client, err := model.New(model.Options{
		URL: at.URL, Name: at.Name, Fallback: fallback, Key: at.Key(), Timeout: timeout, Deadline: deadline, Redactor: d.Redactor,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Config.Path(), err)
	}
	return client, nil
}

func (d *Desk) modelLimits() (timeout, deadline time.Duration, err error) {
	parse := func(name, text string, usual time.Duration) time.Duration {
		limit, fault := time.ParseDuration(cmp.Or(text, usual.String()))
		if fault != nil || limit <= 0 {
			err = fmt.Errorf("%s: model.%s must be a time such as %s, not %q", d.Config.Path(), name, usual, text)
		}
		return limit
	}
	timeout = parse("timeout", d.Config.Model.Timeout, model.DefaultTimeout)
	deadline = parse("deadline", d.Config.Model.Deadline, model.DefaultDeadline)
	return timeout, deadline, err
}
