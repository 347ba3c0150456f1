package model_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"dejavu/analyzer"
	"dejavu/analyzer/model"
	"dejavu/incident"
)

func Example() {
	// This server stands in for a model.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`,
			`{"situation": "The queue is backing up.", "closest": "past-1", "steps": ["do-1"]}`)
	}))
	defer server.Close()

	client, err := model.New(model.Options{URL: server.URL + "/v1", Name: "small"})
	if err != nil {
		fmt.Println(err)
		return
	}
	briefing, err := client.Narrate(context.Background(), analyzer.Advice{
		Alert:   incident.Alert{Title: "Queue backlog"},
		Matches: []analyzer.Match{{ID: "INC-12", Title: "Queue backlog"}},
		DoFirst: []analyzer.Suggestion{{Action: "Add consumers", Worked: 2, Tried: 3}},
	})
	fmt.Println(briefing.Text, err)
	// Output: The queue is backing up. It is most like INC-12. Start with "Add consumers" (worked 2/3). <nil>
}
