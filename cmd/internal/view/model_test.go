package view

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dejavu/analyzer/model"
	"dejavu/cmd/internal/oncall"
)

func TestAnOpinionFitsANarrowScreenAndCarriesNoEscapes(t *testing.T) {
	var out strings.Builder
	New(&out, Options{Width: 60}).Opinion(oncall.Opinion{
		Similar: []oncall.Similar{{
			Incident: "INC-2", Title: "Connection pool \x1b[2Jexhausted on every replica of the ledger", Similarity: 0.714,
			Worked: []oncall.Cited{{Action: "Raise the limit", Incident: "INC-1"}},
			Failed: []oncall.Cited{{Action: "Restart\nthe service", Incident: "INC-1"}},
		}},
		Reflection: &model.Reflection{
			Model: "chat", SameTrouble: model.Different, Incident: "INC-3", Reason: "The pool is slow, not full.",
			FirstActionRisky: true, Escalate: true,
		},
	}, func(other string) string { return "dejavu link INC-9 " + other })

	assert.Equal(t, `
Similar in meaning (unconfirmed, not counted)
  INC-2  Connection pool exhausted on every replica o…  0.71
     Raise the limit: worked in INC-1
     Restart the service: failed in INC-1
     If it is the same: dejavu link INC-9 INC-2

Second opinion (chat, on a close call)
  Probably not the same trouble as INC-3. The pool is slow,
  not full.
  The first action may do harm here: check first.
  It may be time to call for help.
`, out.String())
}
