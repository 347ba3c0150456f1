package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
)

func (s *server) addReadingTools(protocol *sdk.Server) {
	add(s, protocol, s.investigateTool(), s.investigate)
	add(s, protocol, tool{"recall", "Search the memory",
		"Search past incidents and live facts, the best first. Call it before work on a service. For a live alert, use investigate.", reads}, s.recall)
	add(s, protocol, tool{"list_open", "List what is unfinished",
		"List the open incidents, newest first, and the follow-ups that are not done.", reads}, s.listOpen)
	add(s, protocol, tool{"memory_history", "Show the history of an incident or fact",
		"Show an incident's verdicts and notes, or a fact's earlier wordings, with who and when.", reads}, history)
	add(s, protocol, tool{"memory_stats", "Measure the memory",
		"Count the bank's incidents and facts, and set the tokens served on this connection against the size of the history. Tokens are estimates.", reads}, s.stats)
	add(s, protocol, tool{"check", "Check files against past incidents",
		"Say which files were involved in incidents, or changed just before them. Call it before changing or merging them.", reads}, s.check)
}

type recallArgs struct {
	Query   string `json:"query,omitempty" jsonschema:"keywords or a sentence; leave it out for the newest"`
	Service string `json:"service,omitempty"`
	Budget
}

func (s *server) recall(ctx context.Context, c call, args recallArgs) (brief.Brief[brief.Found], error) {
	found, err := s.desk.Recall(ctx, args.Query, args.Service, brief.Limit(c.reader.Tokens))
	return brief.OfRecollection(c.reader, found), err
}

type listOpenArgs struct {
	Service string `json:"service,omitempty"`
	Budget
}

func (s *server) listOpen(ctx context.Context, c call, args listOpenArgs) (brief.Brief[brief.Found], error) {
	found, err := s.desk.Unfinished(ctx, args.Service, brief.Limit(c.reader.Tokens))
	return brief.OfRecollection(c.reader, found), err
}

type historyArgs struct {
	ID string `json:"id,omitempty" jsonschema:"an incident's or a fact's; default the current incident"`
	Budget
}

func history(ctx context.Context, c call, args historyArgs) (brief.Brief[brief.History], error) {
	past, err := c.History(ctx, args.ID)
	if err != nil {
		return brief.Brief[brief.History]{}, err
	}
	return brief.OfHistory(c.reader, past), nil
}

func (s *server) stats(ctx context.Context, c call, _ Budget) (brief.Brief[brief.Stats], error) {
	inventory, err := s.desk.Inventory(ctx)
	s.mu.Lock()
	calls, served := s.calls, s.served
	s.mu.Unlock()
	return brief.OfInventory(c.reader, inventory, calls, served), err
}

type checkArgs struct {
	Files []string `json:"files,omitempty" jsonschema:"paths from the repository's root; default all that git says has changed in the server's working directory"`
	Base  string   `json:"base,omitempty" jsonschema:"add all that has changed since this git ref"`
	Budget
}

func (s *server) check(ctx context.Context, c call, args checkArgs) (brief.Brief[brief.Risks], error) {
	checked, err := s.desk.Check(ctx, oncall.Changeset{Files: args.Files, Base: args.Base})
	return brief.OfCheck(c.reader, checked), err
}
