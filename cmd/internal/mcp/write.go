package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
	"dejavu/incident"
)

func (s *server) addWritingTools(protocol *sdk.Server) {
	counts, settles := "It counts once a person accepts it.", "An incident's status is a person's to set on this server."
	if s.Trust == oncall.Trusted {
		counts = "It counts at once, and worked resolves the incident."
		settles = "Or close an incident without crediting an action (resolved, self-healed, false-alarm), or open it again."
	}
	add(s, protocol, tool{"verdict", "Record how an action went",
		"Record the outcome of an action that was really tried, and get what is left to try. " + counts, appends}, verdict)
	add(s, protocol, tool{"remember", "Keep a fact",
		"Keep one short, lasting statement that belongs to no one incident. A near-duplicate is refused: supersede the fact that it repeats.", adds}, remember)
	add(s, protocol, tool{"supersede", "Correct a fact",
		"Replace the wording of a fact that has become wrong. Its id stays, and the old wording stays in its history.", replaces}, supersede)
	add(s, protocol, tool{"set_status", "Set the status of a fact or incident",
		"Mark a fact live, done or archived. " + settles, replaces}, setStatus)
}

type verdictArgs struct {
	Outcome  incident.Outcome `json:"outcome" jsonschema:"worse: it did harm; mitigated: it eased the trouble and did not end it"`
	Number   int              `json:"number,omitempty" jsonschema:"the action's number in the advice"`
	Action   string           `json:"action,omitempty" jsonschema:"the action in a few words, only if it has no number"`
	Incident string           `json:"incident,omitempty" jsonschema:"default the current incident"`
	Note     string           `json:"note,omitempty" jsonschema:"what was observed"`
	Commands []string         `json:"commands,omitempty" jsonschema:"what was run"`
	Budget
}

func verdict(ctx context.Context, c call, args verdictArgs) (brief.Brief[brief.Receipt], error) {
	receipt, err := c.Verdict(ctx, oncall.Report{
		Incident: args.Incident, Outcome: args.Outcome, Number: args.Number, Action: args.Action, Note: args.Note, Commands: args.Commands,
	})
	return brief.OfReceipt(c.reader, receipt), err
}

type rememberArgs struct {
	Text    string   `json:"text" jsonschema:"500 characters at most"`
	Type    factType `json:"type,omitempty"`
	Service string   `json:"service,omitempty"`
	Force   bool     `json:"force,omitempty" jsonschema:"keep it beside a fact that says nearly the same"`
	Budget
}

func remember(ctx context.Context, c call, args rememberArgs) (brief.Brief[brief.Found], error) {
	return c.changedFact(c.Remember(ctx, oncall.Statement{Text: args.Text, Type: incident.FactType(args.Type), Service: args.Service, Force: args.Force}))
}

type supersedeArgs struct {
	ID    string `json:"id" jsonschema:"the fact's"`
	Text  string `json:"text" jsonschema:"what is true now"`
	Force bool   `json:"force,omitempty" jsonschema:"keep it beside another fact that says nearly the same"`
	Budget
}

func supersede(ctx context.Context, c call, args supersedeArgs) (brief.Brief[brief.Found], error) {
	return c.changedFact(c.Supersede(ctx, args.ID, args.Text, args.Force))
}

type setStatusArgs struct {
	ID     string `json:"id,omitempty" jsonschema:"a fact's or an incident's; default the current incident"`
	Status status `json:"status"`
	Cause  string `json:"root_cause,omitempty" jsonschema:"when closing an incident"`
	Budget
}

func setStatus(ctx context.Context, c call, args setStatusArgs) (brief.Brief[brief.Found], error) {
	switch args.Status {
	case status(incident.Resolved):
		return c.changedIncident(c.Resolve(ctx, args.ID, oncall.Ending{Cause: args.Cause}))
	case status(incident.SelfHealed), status(incident.FalseAlarm):
		return c.changedIncident(c.Resolve(ctx, args.ID, oncall.Ending{Resolution: incident.Resolution(args.Status), Cause: args.Cause}))
	}
	switch {
	case args.Cause != "":
		return brief.Brief[brief.Found]{}, oncall.Invalid("root_cause goes only with closing an incident; leave it out")
	case args.Status == status(incident.Open):
		return c.changedIncident(c.Reopen(ctx, args.ID))
	}
	return c.changedFact(c.MarkFact(ctx, args.ID, incident.FactStatus(args.Status)))
}

func (c call) changedFact(fact incident.Fact, err error) (brief.Brief[brief.Found], error) {
	return brief.OfChange(c.reader, oncall.Recollection{Facts: []incident.Fact{fact}}), err
}

func (c call) changedIncident(in incident.Incident, err error) (brief.Brief[brief.Found], error) {
	return brief.OfChange(c.reader, oncall.Recollection{Incidents: []incident.Incident{in}}), err
}
