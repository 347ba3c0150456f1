package words

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// maxWord is the length in bytes past which a word is taken for encoded data.
const maxWord = 48

// Terms returns the stems of a text's words, in order, less those that tell nothing.
func Terms(text string) []string {
	words := Split(text)
	terms := words[:0]
	for _, word := range words {
		if Tells(word) {
			terms = append(terms, Stem(word))
		}
	}
	return terms
}

// Tells reports whether a word could help to tell one alert from another.
func Tells(word string) bool {
	return len(word) > 1 && len(word) <= maxWord && !IsFiller(word) && !isChatter(word)
}

// stems remembers recent results, since stemming is most of the cost of indexing.
var stems struct {
	sync.RWMutex
	of map[string]string
}

const maxStems = 1 << 16

// Stem returns one form for a word's inflections and its usual abbreviations.
func Stem(word string) string {
	stems.RLock()
	stem, ok := stems.of[word]
	stems.RUnlock()
	if ok {
		return stem
	}
	word = strings.Clone(word) // let go of the text that it came from
	env := snowballstem.NewEnv(spellOut(word))
	english.Stem(env)

	stems.Lock()
	defer stems.Unlock()
	if stems.of == nil || len(stems.of) >= maxStems {
		stems.of = make(map[string]string)
	}
	stems.of[word] = env.Current()
	return env.Current()
}

// spellOut joins the abbreviations and word forms that the stemmer leaves apart.
func spellOut(word string) string {
	switch word {
	case "db", "dbs":
		return "database"
	case "k8s", "kube":
		return "kubernetes"
	case "postgresql", "psql":
		return "postgres"
	case "cert", "certs":
		return "certificate"
	case "ssl":
		return "tls"
	case "conn", "conns":
		return "connection"
	case "mem":
		return "memory"
	case "conf", "cfg", "configs", "configuration", "configurations":
		return "config"
	case "err", "errs":
		return "error"
	case "failure", "failures":
		return "fail"
	case "expiry", "expiration":
		return "expire"
	case "authentication":
		return "auth"
	case "req", "reqs":
		return "request"
	case "msg", "msgs":
		return "message"
	case "svc":
		return "service"
	case "ips":
		return "ip"
	case "vms":
		return "vm"
	case "maximum":
		return "max"
	case "minimum":
		return "min"
	case "utilization", "utilisation", "utilized", "utilised":
		return "usage"
	case "outage", "outages", "downtime", "offline":
		return "down"
	case "latency", "latencies", "slowly", "slowdown":
		return "slow"
	case "no", "cannot", "unable", "never":
		return "not"
	}
	return word
}

// IsFiller reports whether a word is English grammar with no meaning of its own.
func IsFiller(word string) bool {
	switch word {
	case "a", "an", "the", "and", "or", "but", "if", "then", "than", "so", "as", "of", "on", "in", "at", "to",
		"for", "from", "by", "with", "into", "onto", "via", "per", "about", "during", "while", "when", "where",
		"is", "are", "was", "were", "be", "been", "being", "am", "has", "have", "had", "having", "do", "does", "did",
		"will", "would", "can", "could", "should", "may", "might", "must",
		"it", "its", "this", "that", "these", "those", "there", "which", "what", "who", "whether",
		"i", "we", "our", "us", "you", "your", "my", "they", "their", "them",
		"some", "any", "also", "just", "very", "please", "again", "still", "now", "currently",
		"thus", "however", "because", "since", "either", "both", "each", "other", "only", "such", "well", "how", "why",
		"probably", "likely", "usually", "potentially", "possibly", "ll", "re", "ve", "etc", "within", "until":
		return true
	}
	return false
}

// isChatter reports whether a word is about being alerted, and so could be in any alert.
func isChatter(word string) bool {
	switch word {
	case "alert", "alerts", "alerting", "alarm", "firing", "fired", "triggered", "paged", "paging",
		"seeing", "getting", "got", "looks", "seems", "experiencing",
		"prod", "production", "staging", "redacted":
		return true
	}
	return false
}
