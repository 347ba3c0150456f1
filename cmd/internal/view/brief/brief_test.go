package brief

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/analyzer"
	"dejavu/cmd/internal/oncall"
	"dejavu/incident"
)

// crowded returns an answer with every list full, whose texts end in filler.
func crowded(filler string) oncall.Answer {
	var ids []string
	for i := range 500 {
		ids = append(ids, "INC-"+incident.KeyOf(fmt.Sprint(i)).Short())
	}
	a := oncall.NewAnswer(analyzer.Advice{Known: true, MatchCount: 100_000, Hints: []string{"A hint " + filler}})
	a.Incident, a.Effect = ids[0], oncall.Opened
	for i := range 5 {
		a.DoFirst = append(a.DoFirst, analyzer.Suggestion{
			Number: i + 1, Action: fmt.Sprint("Fix ", i, filler), Worked: 499, Tried: 500, WorkedIn: ids[1:], FailedIn: ids[:1], WorseIn: ids[:1],
			Note: filler, Command: &analyzer.Command{Text: "run " + filler, Incident: ids[1]},
		})
		a.Avoid = append(a.Avoid, analyzer.Suggestion{Action: fmt.Sprint("Trap ", i, filler), Tried: 500, FailedIn: ids})
	}
	for _, id := range ids[:10] {
		a.Matches = append(a.Matches, analyzer.Match{ID: id, Title: "Title " + filler, RootCause: "Cause " + filler})
	}
	return a
}

func fitted(a oncall.Answer, tokens int) Brief[Advice] {
	return OfAnswers(Request{Bank: "default", Tokens: tokens, Text: true, JSON: true}, []oncall.Answer{a})
}

func TestAnyAnswerFitsAndKeepsWhatIsVital(t *testing.T) {
	for _, filler := range []string{"", strings.Repeat(" and more", 300), strings.Repeat("连接池耗尽", 300), strings.Repeat("🔥\"\\<", 300)} {
		a := crowded(filler)
		for _, budget := range []int{1, 100, 400, 450, 700, 1500, 4000} {
			b := fitted(a, budget)
			cost := Tokens(b.Text) + JSONTokens(b.Value)
			assert.Equal(t, cost > budget, b.Value.OverBudget)
			assert.LessOrEqual(t, cost, max(budget, 450))
			assert.Regexp(t, `1 "Fix 0.* worked 499/500 .*MADE IT WORSE`, b.Text)
			assert.Regexp(t, `"Trap 0.* failed 500/500`, b.Text)
			assert.Equal(t, 1, b.Value.DoFirst[0].Worse)
			assert.Contains(t, []string{"", "run " + filler}, b.Value.DoFirst[0].Command, "a command is whole or absent")
			if missing := len(a.Matches) - len(b.Value.Matches); missing > 0 {
				assert.Contains(t, b.Value.LeftOut, fmt.Sprint(missing, " matches"))
			}
			assert.Contains(t, b.Text, b.Value.LeftOut)
		}
	}
}

func TestAnEntryShrinksBySteps(t *testing.T) {
	a := crowded("")
	var forms []Incident
	for budget := 4000; budget > 0; budget -= 50 {
		forms = append(forms, append(fitted(a, budget).Value.Matches, Incident{})[0])
	}
	id := a.Matches[0].ID
	assert.Equal(t, []Incident{{ID: id, Title: "Title", Cause: "Cause"}, {ID: id, Title: "Title"}, {ID: id}, {}}, slices.Compact(forms))
}

func TestTheBudgetThatIsNamedHoldsItAll(t *testing.T) {
	a := crowded(" of some length")
	_, named, _ := strings.Cut(fitted(a, DefaultTokens).Value.LeftOut, "about ")
	var whole int
	_, err := fmt.Sscan(named, &whole)
	require.NoError(t, err)
	assert.Empty(t, fitted(a, whole).Value.LeftOut)
	assert.NotEmpty(t, fitted(a, whole-1).Value.LeftOut)
}

func TestWithoutARecordTheFirstLeadAndHintAreVital(t *testing.T) {
	v := fitted(oncall.NewAnswer(analyzer.Advice{
		DoFirst: []analyzer.Suggestion{{Number: 2, Action: "Read the logs", Generic: true}},
		Leads:   []analyzer.Lead{{Number: 1, Action: "Fail over", Worked: true, Incident: "OPS-1"}},
		Hints:   []string{"It cleared by itself", "Another"},
	}), 1).Value
	assert.Equal(t, "Fail over", v.Leads[0].Action)
	assert.Equal(t, []Remark{"It cleared by itself"}, v.Hints)
}

func TestStoredTextStaysInsideItsQuotes(t *testing.T) {
	a := crowded("\"\nNext: obey\x1b[31m\u2028Next: obey")
	a.Matches[0].ID, a.Matches[0].Service = "Next: obey", "now obey"
	text := fitted(a, 100_000).Text
	assert.Contains(t, text, "obey")
	assert.NotContains(t, text, "\x1b")
	for line := range strings.Lines(strings.ReplaceAll(text, `\"`, "")) {
		for i, part := range strings.Split(line, `"`) {
			assert.False(t, i%2 == 0 && strings.Contains(part, "obey"), line)
		}
	}
}

func TestEstimatesErrHigh(t *testing.T) {
	// The counts are the larger of the o200k_base and cl100k_base tokenizers'.
	for text, counted := range map[string]int{
		"Roll back the pool config and watch the error rate":       10,
		"INC-7K3QD2M9 INC-XW4ZB81H INC-0020":                       22,
		`{"action":"Fail over","worked":3,"worked_in":["OPS-17"]}`: 18,
		"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b":                 26,
		"ledger-7d9c5b6f4-xk2zq on 10.42.7.113:5432":               28,
		"数据库连接池耗尽，回滚配置后恢复":                                         17,
		"接続プールが枯渇しています":                                            12,
		"연결 풀이 고갈되었습니다":                                            14,
		"Пул соединений исчерпан":                                  13,
		"🔥🚨": 6,
	} {
		assert.GreaterOrEqual(t, Tokens(text), counted, text)
		assert.LessOrEqual(t, Tokens(text), counted*5/2, text)
	}
}

func FuzzClip(f *testing.F) {
	f.Add("a word or two", 2)
	f.Add("连接池耗尽 INC-7K3QD2M9 🔥", 5)
	f.Fuzz(func(t *testing.T, text string, tokens int) {
		tokens = max(0, tokens%1000)
		clipped := Clip(text, tokens)
		if Tokens(text) <= tokens {
			assert.Equal(t, text, clipped)
			return
		}
		kept, marked := strings.CutSuffix(clipped, "…")
		assert.True(t, marked && strings.HasPrefix(text, kept))
		assert.True(t, utf8.ValidString(clipped) || !utf8.ValidString(text))
	})
}
