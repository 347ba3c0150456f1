package cli

import (
	"errors"
	"io"
	"strconv"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view/brief"
)

// A budget is the value of --budget, in tokens. Zero is none.
type budget int

func (b *budget) Type() string   { return "int" }
func (b *budget) String() string { return strconv.Itoa(int(*b)) }

func (b *budget) Set(value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return errors.New("give a number of tokens, such as 400")
	}
	*b = budget(n)
	return nil
}

// printBrief prints all the answers to one input, warnings included, within one budget.
func (a *app) printBrief(desk *oncall.Desk, answers []oncall.Answer, tokens budget) error {
	if len(answers) == 0 {
		return nil
	}
	request := brief.Request{Bank: desk.Bank(), Tokens: int(tokens), Text: !a.json, JSON: a.json}
	fitted := brief.OfAnswers(request, answers)
	if a.json {
		return writeJSON(a.Stdout, fitted.Value)
	}
	_, err := io.WriteString(a.Stdout, fitted.Text)
	return err
}
