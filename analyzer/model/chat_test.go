package model

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident/redact"
)

// parameters returns a chat request without its messages.
func parameters(t *testing.T, body string) string {
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(body), &fields))
	delete(fields, "messages")
	rest, err := json.Marshal(fields)
	require.NoError(t, err)
	return string(rest)
}

func TestAChatRequestHasThePublishedShape(t *testing.T) {
	client, e := onLoopback(t, Options{URL: "/v1/?api-version=2"}, says(goodNarration))
	_, err := client.Narrate(t.Context(), poolAdvice())
	require.NoError(t, err)

	sent := e.seen()[0]
	assert.Equal(t, "POST /v1/chat/completions?api-version=2", sent.target)
	assert.Equal(t, "application/json", sent.header.Get("Content-Type"))
	assert.Empty(t, sent.header.Values("Authorization"))
	assert.Regexp(t, `"messages":\[{"role":"system","content":".*JSON.*"},{"role":"user","content":"The alert`, sent.body)
	assert.JSONEq(t, `{"model": "main", "temperature": 0, "max_tokens": 4096, "response_format": {
		"type": "json_schema", "json_schema": {"name": "briefing", "strict": true, "schema": {
			"type": "object", "additionalProperties": false, "required": ["situation", "closest", "steps"],
			"properties": {
				"situation": {"type": "string"},
				"closest": {"type": "string", "enum": ["past-1", "past-2", "none"]},
				"steps": {"type": "array", "items": {"type": "string", "enum": ["do-1", "do-2", "none"]}}}}}}}`,
		parameters(t, sent.body))
}

func refuses(message string) http.HandlerFunc {
	return answers(http.StatusBadRequest, `{"error":{"type":"invalid_request_error","message":`+quoted(message)+`}}`)
}

func TestRefusedParametersAreDroppedAndStayDropped(t *testing.T) {
	client, e := onLoopback(t, Options{},
		refuses("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
		refuses("Unsupported value: 'temperature' does not support 0 with this model."),
		refuses("'response_format' of type 'json_schema' is not supported with this model."),
		says(goodNarration))
	for range 2 {
		_, err := client.Narrate(t.Context(), poolAdvice())
		require.NoError(t, err)
	}
	require.Len(t, e.seen(), 5)
	assert.JSONEq(t, `{"model": "main", "max_completion_tokens": 4096, "response_format": {"type": "json_object"}}`, parameters(t, e.seen()[4].body))
}

func TestAnEndpointThatRefusesEverythingIsLeftAlone(t *testing.T) {
	client, e := onLoopback(t, Options{}, refuses("no max_tokens, temperature or response_format"))
	_, err := client.Narrate(t.Context(), poolAdvice())
	require.ErrorContains(t, err, "HTTP 400")
	require.Len(t, e.seen(), 5)
	assert.JSONEq(t, `{"model": "main", "max_completion_tokens": 4096}`, parameters(t, e.seen()[4].body))
}

func TestWrappedRepliesAreRead(t *testing.T) {
	for _, content := range []string{
		"```json\n" + goodNarration + "\n```",
		"<think>Perhaps {this}?</think>\n" + goodNarration,
		"Here it is: " + goodNarration + " Anything {else}?",
	} {
		client, _ := onLoopback(t, Options{}, says(content))
		_, err := client.Narrate(t.Context(), poolAdvice())
		assert.NoError(t, err, content)
	}
}

func TestRubbishIsDiscarded(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"a web page":      answers(200, "<html>Sign in</html>"),
		"nothing":         answers(200, ""),
		"no choices":      answers(200, `{"choices":[]}`),
		"a refusal":       answers(200, `{"choices":[{"message":{"content":null,"refusal":"No."}}]}`),
		"cut off":         answers(200, `{"choices":[{"finish_reason":"length","message":{"content":`+quoted(goodNarration)+`}}]}`),
		"prose":           says("Restart the connection pool."),
		"half an object":  says(goodNarration[:30]),
		"a missing field": says(`{"situation":"The pool is exhausted."}`),
		"a wrong type":    says(`{"situation":"The pool is exhausted.","closest":1,"steps":"do-1"}`),
	} {
		client, _ := onLoopback(t, Options{}, handler)
		_, err := client.Narrate(t.Context(), poolAdvice())
		assert.ErrorIs(t, err, ErrDiscarded, name)
	}
}

func FuzzReply(f *testing.F) {
	f.Add(`{"choices":[{"message":{"content":` + quoted(goodNarration) + `}}]}`)
	f.Add(`{"data":[{"index":1,"embedding":[1,2]},{"index":0,"embedding":[3e38,3e38]}]}`)
	f.Add("The pool — past-1 — is full, so \x1b[2J 50 connections wait")
	client := &Client{}
	facts := client.factsOf(poolAdvice(), nil)
	f.Fuzz(func(t *testing.T, reply string) {
		if content, err := contentOf([]byte(reply)); err == nil {
			_ = decode(content, schema{}, &narration{})
		}
		if vectors, err := vectorsOf([]byte(reply), 2); err == nil {
			require.NotEmpty(t, vectors[0])
			require.Len(t, vectors[1], len(vectors[0]))
		}
		if text, err := client.checkProse(reply, facts); err == nil {
			require.Equal(t, redact.Printable(text), text)
			require.NotContains(t, text, "\n")
		}
	})
}
