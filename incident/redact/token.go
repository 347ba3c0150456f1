package redact

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// A shape describes the tokens of one issuer: a prefix, then a random body.
type shape struct {
	prefix  string
	minBody int
	// needs is what the body must hold where the prefix could also start a name.
	needs class
}

// shapes is static data: it costs nothing at start-up.
var shapes = [...]shape{
	{"AIza", 30, 0}, {"ya29.", 20, 0}, {"GOCSPX-", 20, 0}, // Google
	{"ghp_", 20, 0}, {"gho_", 20, 0}, {"ghu_", 20, 0}, {"ghs_", 20, 0}, {"ghr_", 20, 0}, {"github_pat_", 22, digit},
	{"glpat-", 20, 0}, {"glrt-", 20, 0}, {"gldt-", 20, 0}, {"glptt-", 20, 0}, {"glcbt-", 20, 0}, // GitLab
	{"glsa_", 32, 0}, {"glc_", 32, digit}, // Grafana
	{"xoxb-", 10, digit}, {"xoxp-", 10, digit}, {"xoxa-", 10, digit}, {"xoxr-", 10, digit}, // Slack
	{"xoxs-", 10, digit}, {"xoxc-", 10, digit}, {"xoxe-", 10, digit}, {"xapp-1-", 20, digit},
	{"sk_live_", 10, 0}, {"sk_test_", 10, 0}, {"rk_live_", 10, 0}, {"rk_test_", 10, 0}, {"whsec_", 20, 0}, // Stripe
	{"sk-proj-", 20, 0}, {"sk-ant-", 20, 0}, {"sk-", 20, upper | digit}, // OpenAI, Anthropic
	{"hf_", 30, upper | lower}, {"npm_", 36, upper | digit}, {"pypi-AgE", 30, 0}, {"dckr_pat_", 20, 0},
	{"hvs.", 24, upper}, {"hvb.", 24, upper}, // Vault
	{"SG.", 40, digit},                   // SendGrid
	{"dop_v1_", 40, 0},                   // DigitalOcean
	{"shpat_", 32, 0}, {"shpss_", 32, 0}, // Shopify
	{"sntrys_", 30, 0}, {"sntryu_", 30, 0}, // Sentry
	{"NRAK-", 27, 0},  // New Relic
	{"ATATT3", 40, 0}, // Atlassian
	{"tskey-", 20, upper}, {"AGE-SECRET-KEY-1", 40, 0},
}

const (
	// shortestToken spares ordinary words the comparisons.
	shortestToken = 15
	// longestLead is how far into a word, such as "key-ghp_…", a token may start.
	longestLead = 64
)

// shapedToken returns the token in a word that its shape alone gives away.
func shapedToken(text string, word span) span {
	if at(text, word.end) == '~' {
		return azureSecret(text, word)
	}
	for i := word.start; i <= min(word.end-shortestToken, word.start+longestLead); i = alnum.skip(text, i) + 1 {
		token := strings.TrimRight(text[i:word.end], ".")
		switch {
		case isAWSKeyID(token):
			return span{i, awsPairEnd(text, alnum.skip(text, i))}
		case isJWT(token), hasShape(token):
			return span{i, i + len(token)}
		}
	}
	return span{}
}

func hasShape(token string) bool {
	if len(token) < shortestToken {
		return false
	}
	for i := range shapes {
		s := &shapes[i]
		if s.prefix[0] != token[0] {
			continue
		}
		if body, ok := strings.CutPrefix(token, s.prefix); ok && len(body) >= s.minBody && classesIn(body)&s.needs == s.needs {
			return true
		}
	}
	return false
}

func isJWT(token string) bool {
	return strings.HasPrefix(token, "eyJ") && (strings.Contains(token, ".eyJ") || strings.Count(token, ".") >= 2)
}

func isAWSKeyID(token string) bool {
	const length = 20
	return (strings.HasPrefix(token, "AKIA") || strings.HasPrefix(token, "ASIA")) &&
		alnum.skip(token, 0) == length && (upper | digit).covers(token[:length])
}

// awsPairEnd extends a key id over the secret key that follows it, if one does.
// On its own, that key looks like any 40 characters of base64.
func awsPairEnd(text string, idEnd int) int {
	const length = 40
	start := idEnd
	for start < min(len(text), idEnd+3) && oneOf(text[start], " \t\n,:/") {
		start++
	}
	if end := base64End(text, start); end-start == length && classesIn(text[start:end])&letter == letter {
		return end
	}
	return idEnd
}

// azureSecret returns an Entra client secret: three characters, a digit, "Q~" and a body.
func azureSecret(text string, word span) span {
	const minBody, maxBody = 31, 34
	if word.end-word.start > 5 || at(text, word.end-1) != 'Q' || !digit.has(at(text, word.end-2)) {
		return span{}
	}
	end := word.end + 1
	for end <= word.end+maxBody && (wordlike.has(at(text, end)) || at(text, end) == '~') {
		end++
	}
	if end <= word.end+minBody {
		return span{}
	}
	return span{word.start, end}
}

// isBasicCredential reports whether word is "user:password" in base64.
func isBasicCredential(word string) bool {
	var buffer [192]byte
	word = strings.TrimRight(word, "=")
	if len(word) < 4 || base64End(word, 0) < len(word) {
		return false
	}
	var encoded [256]byte
	n, err := base64.RawStdEncoding.Decode(buffer[:], encoded[:copy(encoded[:], word)])
	decoded := buffer[:n]
	return err == nil && bytes.IndexByte(decoded, ':') > 0 && utf8.Valid(decoded) &&
		!bytes.ContainsFunc(decoded, func(r rune) bool { return r < ' ' })
}

func base64End(text string, i int) int {
	for i < len(text) && (alnum.has(text[i]) || oneOf(text[i], "+/=")) {
		i++
	}
	return i
}

// privateKey returns the PEM private key whose header starts with word.
func privateKey(text string, word span) span {
	label := span{word.end, (alnum | blank).skip(text, word.end)}
	if !strings.Contains(label.of(text), "PRIVATE KEY") {
		return span{}
	}
	start, body := word.start+strings.Index(word.of(text), "--"), dashesEnd(text, label.end)
	if n := strings.Index(text[body:], "----"); n >= 0 {
		if footer := dashesEnd(text, body+n); strings.HasPrefix(text[footer:], "END ") {
			return span{start, dashesEnd(text, (alnum|blank).skip(text, footer))}
		}
	}
	return span{start, cutKeyEnd(text, body)}
}

// cutKeyEnd returns where a key without a footer gives way to other text.
func cutKeyEnd(text string, end int) int {
	const shortestLine = 16
	for i := end; i < len(text); {
		switch rest := text[i:]; {
		case oneOf(rest[0], " \t\n>"):
			i++
		case strings.HasPrefix(rest, `\n`), strings.HasPrefix(rest, `\r`):
			i += len(`\n`)
		case strings.HasPrefix(rest, "Proc-Type:"), strings.HasPrefix(rest, "DEK-Info:"), strings.HasPrefix(rest, "Version:"):
			i = until(text, i, "\n\\")
			end = i
		default:
			line := text[i:base64End(text, i)]
			if len(line) < shortestLine && (line == "" || isPlainWord(line) || digit.covers(line)) {
				return end
			}
			i += len(line)
			end = i
		}
	}
	return end
}

func dashesEnd(text string, i int) int {
	return len(text) - len(strings.TrimLeft(text[i:], "-"))
}
