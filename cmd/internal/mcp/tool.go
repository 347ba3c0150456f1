package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
	"dejavu/incident"
)

// An effect is what a tool does to the bank.
type effect int

const (
	reads effect = iota
	// adds only adds, and repeating it adds nothing more.
	adds
	// appends adds each time that it is called.
	appends
	// replaces changes what later answers say. The old state stays in the log.
	replaces
)

// A tool is what a client is told about one.
type tool struct {
	name, title, description string
	effect                   effect
}

// A call is what every tool's function is given besides its arguments.
type call struct {
	*oncall.Agent
	reader brief.Request
}

// Budget is the argument that all tools share. It is exported so that schemas see it when embedded.
type Budget struct {
	Tokens tokens `json:"budget_tokens,omitempty" jsonschema:"the most tokens in the result, by an estimate; default 400"`
}

func (b Budget) budget() int { return cmp.Or(int(b.Tokens), brief.DefaultTokens) }

// add offers a tool, with schemas drawn from the types of its function.
func add[In interface{ budget() int }, Out any](s *server, protocol *sdk.Server, t tool, run func(context.Context, call, In) (brief.Brief[Out], error)) {
	sdk.AddTool(protocol, &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description,
		InputSchema: schemaOf[In](), OutputSchema: schemaOf[Out](),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, IdempotentHint: t.effect != appends,
			DestructiveHint: new(t.effect == replaces), OpenWorldHint: new(false),
		},
	}, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		if t.effect != reads {
			defer s.wakeMaintenance()
		}
		reader := brief.Request{Bank: s.desk.Bank(), Tokens: in.budget(), Text: true, JSON: true}
		result, err := run(ctx, call{s.agentOf(request), reader}, in)
		if err != nil {
			return nil, result.Value, toolError{err}
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: result.Text}}}, result.Value, nil
	})
}

// The types of argument whose schemas say more than Go's types can.
type (
	tokens   int
	status   string
	factType incident.FactType
	// An alert is a text, or the JSON of a payload.
	alert string
)

// UnmarshalJSON takes a string's content, and any other value as it stands.
func (a *alert) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = alert(data)
	return nil
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[tokens]():           {Type: "integer", Minimum: new(1.0), Maximum: new(1e6)},
		reflect.TypeFor[alert]():            {AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "object"}, {Type: "array", Items: &jsonschema.Schema{Type: "object"}}}},
		reflect.TypeFor[[]string]():         {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[incident.Outcome](): oneOf(incident.Worked, incident.Failed, incident.Worse, incident.Mitigated),
		reflect.TypeFor[factType]():         oneOf(incident.PlainFact, incident.DecisionFact, incident.FollowUp),
		reflect.TypeFor[status](): oneOf(status(incident.Live), status(incident.Done), status(incident.Archived),
			status(incident.Open), status(incident.Resolved), status(incident.SelfHealed), status(incident.FalseAlarm)),
	}})
	if err != nil {
		panic(fmt.Errorf("a tool's type has no schema: %w", err))
	}
	return schema
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}
