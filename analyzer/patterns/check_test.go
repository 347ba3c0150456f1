package patterns_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dejavu/analyzer/patterns"
	"dejavu/incident"
)

func TestCheck(t *testing.T) {
	history := []incident.Incident{
		{ID: "A", OpenedAt: monday, Files: []string{"./db/pool.py", "/srv/app/web/views.py", "/srv/app/main.py"}},
		{ID: "B", OpenedAt: monday.Add(day), Files: []string{"db/pool.py"}, Changes: []incident.Change{{Files: []string{"db/pool.py", "go.sum"}, Routine: []string{"go.sum"}}}},
		{ID: "C", OpenedAt: monday.Add(2 * day), Changes: []incident.Change{{Files: []string{"lock.json"}, Routine: []string{"lock.json"}, Culprit: true}}},
		{ID: "D", OpenedAt: monday.Add(3 * day), Files: []string{"db/pool.py"}, Unattended: true},
	}
	for file, want := range map[string]string{
		"db/pool.py":       "db/pool.py: B changed-before, A involved, ",
		`db\pool.py`:       "db/pool.py: B changed-before, A involved, ",
		"db/":              "db/pool.py: B changed-before, A involved, ",
		"web/views.py":     "web/views.py: A involved, ",
		"lock.json":        "lock.json: C caused, ",
		"go.sum":           "",
		"main.py":          "",
		"pool.py":          "",
		"tools/db/pool.py": "",
	} {
		var got strings.Builder
		for _, risk := range patterns.Check(history, []string{file}) {
			got.WriteString(risk.File + ": ")
			for _, in := range risk.Incidents {
				fmt.Fprintf(&got, "%s %s, ", in.ID, in.Tie)
			}
		}
		assert.Equal(t, want, got.String(), file)
	}
}
