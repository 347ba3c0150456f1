package model

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A schema is the part of JSON Schema that OpenAI's strict mode, Ollama and
// llama.cpp all enforce. It holds no text from outside, since it is not redacted.
type schema struct {
	Type       string     `json:"type"`
	Enum       []string   `json:"enum,omitempty"`
	Items      *schema    `json:"items,omitempty"`
	Properties properties `json:"properties,omitempty"`
	Required   []string   `json:"required,omitempty"`
	Additional *bool      `json:"additionalProperties,omitempty"`
}

type property struct {
	name  string
	shape schema
}

// properties keep their order, which is the order in which a model writes them.
type properties []property

func aString() schema               { return schema{Type: "string"} }
func aBool() schema                 { return schema{Type: "boolean"} }
func oneOf(values ...string) schema { return schema{Type: "string", Enum: values} }
func listOf(item schema) schema     { return schema{Type: "array", Items: &item} }

// object returns a shape that has all these properties and no other, as strict mode requires.
func object(fields properties) schema {
	s := schema{Type: "object", Properties: fields, Additional: new(false)}
	for _, field := range fields {
		s.Required = append(s.Required, field.name)
	}
	return s
}

// MarshalJSON implements [json.Marshaler].
func (p properties) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, field := range p {
		shape, err := json.Marshal(field.shape)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "%q:%s", field.name, shape)
	}
	return append(out, '}'), nil
}

// isFilledBy reports whether an object has every property, for not every endpoint enforces that.
func (s schema) isFilledBy(object json.RawMessage) bool {
	var fields map[string]json.RawMessage
	return json.Unmarshal(object, &fields) == nil &&
		!slices.ContainsFunc(s.Required, func(name string) bool { return fields[name] == nil })
}
