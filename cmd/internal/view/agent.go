package view

import (
	"strings"

	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// fromAgent names a fact's author when that is a program, since no person has vouched for its words.
func fromAgent(fact incident.Fact) string {
	if strings.HasPrefix(fact.By, oncall.AgentPrefix) {
		return ", from " + fact.By
	}
	return ""
}
