package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
	"dejavu/incident/alerts"
)

type investigateArgs struct {
	Alert    alert  `json:"alert,omitempty" jsonschema:"words, logs or a webhook's payload; leave it out to continue the current incident"`
	Service  string `json:"service,omitempty" jsonschema:"the service that the alert is about, if it does not say"`
	Incident string `json:"incident,omitempty" jsonschema:"continue this incident"`
	FollowUp *bool  `json:"follow_up,omitempty" jsonschema:"true if alert is a remark on the current incident, false if it is new trouble; detected in English when left out"`
	DryRun   bool   `json:"dry_run,omitempty" jsonschema:"answer an alert, and open no incident"`
	Budget
}

func (s *server) investigateTool() tool {
	t := tool{"investigate", "Investigate an alert", "Say what fixed an alert before and what to avoid, with counts and incident ids. Call it before trying any fix. ", adds}
	if s.Trust == oncall.ReadOnly {
		t.description, t.effect = t.description+"It opens no incident.", reads
	} else {
		t.description += `It opens an incident, or rejoins the open one. A follow-up such as "that did not help" continues that incident, and records no verdict.`
	}
	return t
}

func (s *server) investigate(ctx context.Context, c call, args investigateArgs) (none brief.Brief[brief.Advice], err error) {
	switch utterance := args.utterance(c); {
	case utterance == oncall.Remark:
		return s.followUp(ctx, c, args)
	case args.Incident != "":
		return none, oncall.Invalid("an alert finds its own incident; give either alert or incident, or pass follow_up true if the text is a remark")
	case utterance == oncall.Unclear:
		return none, oncall.Invalid("this may be a remark on the current incident, or new trouble; call again with follow_up true or false")
	}
	read, err := alerts.Read(strings.NewReader(string(args.Alert)), alerts.Options{Now: s.desk.Now()})
	if err != nil {
		return none, oncall.Invalid("%w; pass the alert in words, or one whole payload", err)
	}
	var answers []oncall.Answer
	if len(read.Alerts)+len(read.Notes) > 0 {
		answers, err = c.Investigate(ctx, oncall.Inquiry{
			Alerts: read.Alerts, Notes: read.Notes, Warnings: read.Warnings, Service: args.Service, DryRun: args.DryRun,
		})
	}
	switch {
	case len(answers) == 0:
		nothing := strings.TrimSuffix(cmp.Or(read.Nothing, "it ends an alert that this bank has not seen"), ".")
		return none, cmp.Or(err, oncall.Invalid("there is no alert to answer: %s; describe the trouble in words", nothing))
	case err != nil: // the answers are the best that can be had without the bank
		answers[0].Warnings = slices.Insert(answers[0].Warnings, 0, "nothing was recorded: "+s.desk.Redactor.Text(err.Error()))
	}
	return brief.OfAnswers(c.reader, answers), nil
}

func (args investigateArgs) utterance(c call) oncall.Utterance {
	switch {
	case strings.TrimSpace(string(args.Alert)) == "", args.FollowUp != nil && *args.FollowUp:
		return oncall.Remark
	case args.FollowUp != nil:
		return oncall.NewAlert
	}
	return c.Classify(string(args.Alert))
}

func (s *server) followUp(ctx context.Context, c call, args investigateArgs) (brief.Brief[brief.Advice], error) {
	continuation, err := c.Continue(ctx, args.Incident, args.DryRun)
	if err != nil {
		return brief.Brief[brief.Advice]{}, err
	}
	if args.Alert != "" {
		c.reader.Next = "record outcomes with verdict"
		if s.Trust == oncall.ReadOnly || continuation.Incident == "" {
			c.reader.Next = "skip what was tried"
		}
	}
	return brief.OfContinuation(c.reader, continuation), nil
}
