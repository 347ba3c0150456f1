package config

import "cmp"

// Model is the settings of the optional models. The zero value uses none.
// They are checked when a model is used, so that a mistake here never costs an answer.
type Model struct {
	// Endpoint is the model that narrates, reflects and extracts.
	Endpoint `yaml:",inline"`
	// Fallback is another model at the same URL, for when the first fails.
	Fallback  string    `yaml:"fallback"`
	Embedding Embedding `yaml:"embedding"`
	// Timeout bounds one try, and Deadline all that one command waits for. Both read like "15s".
	Timeout  string `yaml:"timeout"`
	Deadline string `yaml:"deadline"`
}

// Embedding is the model that recalls by meaning. Without a URL it shares the other's URL and key.
type Embedding struct {
	Endpoint `yaml:",inline"`
	// MinSimilarity is the cosine from which a title counts as similar in meaning.
	MinSimilarity float64 `yaml:"min_similarity"`
}

// An Endpoint is one model behind an OpenAI-compatible API.
type Endpoint struct {
	URL  string `yaml:"url"`
	Name string `yaml:"name"`
	// KeyEnv names the environment variable that holds the API key.
	KeyEnv string `yaml:"key_env"`
	key    string
}

// Key returns the value of the variable that KeyEnv names.
func (e Endpoint) Key() string { return e.key }

// complete fills in what the file leaves to the environment or to another setting.
func (m *Model) complete(getenv func(string) string) {
	if e := &m.Embedding; e.Name != "" && e.URL == "" { // a key is never lent to another URL
		e.URL, e.KeyEnv = m.URL, cmp.Or(e.KeyEnv, m.KeyEnv)
	}
	for _, e := range []*Endpoint{&m.Endpoint, &m.Embedding.Endpoint} {
		if e.KeyEnv != "" {
			e.key = getenv(e.KeyEnv)
		}
	}
}
