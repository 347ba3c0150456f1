// Package modeltest simulates an OpenAI-compatible endpoint on the loopback interface.
package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// A Request is what the endpoint was asked.
type Request struct {
	Model string
	// Input holds the texts to embed, and Messages a chat.
	Input    []string
	Messages []struct{ Content string }
	Format   struct {
		Schema struct{ Name string } `json:"json_schema"`
	} `json:"response_format"`
	Authorization string `json:"-"`
}

// Task returns "embedding", or the name of the reply's schema.
func (r Request) Task() string {
	if r.Input != nil {
		return "embedding"
	}
	return r.Format.Schema.Name
}

// The replies that are not a model's words.
const (
	// Busy is a 429 that may be tried again at once.
	Busy = "busy"
	// Hang is no reply until the client gives up.
	Hang = "hang"
)

// A Server is a simulated endpoint. Its vectors know a few topics by their words, and nothing of meaning.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// New starts an endpoint. reply returns a chat's content, [Busy] or [Hang];
// any other reply to an embedding request gives the vectors.
func New(reply func(Request) string) *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := Request{Authorization: r.Header.Get("Authorization")}
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		s.requests = append(s.requests, req)
		s.mu.Unlock()
		switch content := reply(req); {
		case content == Busy:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case content == Hang:
			<-r.Context().Done()
		case req.Input != nil:
			writeVectors(w, req.Input)
		default:
			quoted, _ := json.Marshal(content) // a string always encodes
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}]}`, quoted)
		}
	}))
	return s
}

// Take returns the requests since it was last called.
func (s *Server) Take() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.requests
	s.requests = nil
	return taken
}

// writeVectors gives each text the axis of its topic. Texts of no topic share one.
func writeVectors(w http.ResponseWriter, texts []string) {
	topics := [][]string{{"handle", "pool"}, {"disk", "volume"}, {"certificate", "tls"}}
	var data []string
	for i, text := range texts {
		vector := slices.Repeat([]string{"0"}, len(topics)+1)
		vector[1+slices.IndexFunc(topics, func(words []string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(text), word) })
		})] = "1"
		data = append(data, fmt.Sprintf(`{"index":%d,"embedding":[%s]}`, i, strings.Join(vector, ",")))
	}
	fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(data, ","))
}
