package redact

import "strings"

const urlStops = " \t\n\"<>`"

// urlPassword returns the credential in the URL whose authority starts at start.
// People paste passwords unescaped, so one may hold "/", "#" or "@".
func urlPassword(text string, start int) span {
	rest := text[start:]
	if next := strings.Index(rest, "://"); next >= 0 {
		rest = rest[:next]
	}
	rest = rest[:until(rest, 0, urlStops)]
	first := strings.IndexByte(rest, '@')
	if first < 0 {
		return span{}
	}
	userinfo := rest[:strings.LastIndexByte(rest[:until(rest, first, "?,")], '@')]
	user, password, paired := strings.Cut(userinfo, ":")
	switch {
	case strings.ContainsAny(user, "/?#"), strings.HasPrefix(user, "[") && user != marker, isDigest(rest[first:]):
		return span{}
	case !paired && len(user) >= 20 && alnum.covers(user) && !letter.covers(user):
		return span{start, start + len(user)} // a token in the user's place
	case isPortAndPath(password), isPlaceholder(password):
		return span{}
	}
	return span{start + len(user) + 1, start + len(userinfo)}
}

func isPortAndPath(text string) bool {
	end := digit.skip(text, 0)
	return end > 0 && oneOf(at(text, end), "/?#,")
}

func isDigest(text string) bool { return strings.HasPrefix(text, "@sha256:") }

// dsnPassword returns the password before the "@" at i in a data source name
// without a scheme: "user:password@tcp(host)/db" or "user:password@host:5432".
func dsnPassword(text string, i int) span {
	const longest = 256
	host := span{i + 1, wordlike.skip(text, i+1)}
	network := at(text, host.end) == '(' && listed(host.of(text), "tcp tcp4 tcp6 unix")
	portEnd := digit.skip(text, host.end+1)
	port := at(text, host.end) == ':' && portEnd > host.end+1 && oneOf(at(text, portEnd), urlStops+"/?,.;:)'")
	if !network && !port || isDigest(text[i:]) {
		return span{}
	}
	start := max(0, i-longest)
	if start += strings.LastIndexAny(text[start:i], urlStops) + 1; i-start >= longest {
		return span{}
	}
	user, password, _ := strings.Cut(text[start:i], ":")
	if strings.HasPrefix(password, "//") || strings.Contains(password, "://") || isPlaceholder(password) {
		return span{}
	}
	return span{start + len(user) + 1, i}
}

// webhookPath returns the part of a chat webhook's address that lets anyone post to it.
func webhookPath(text string, host span) span {
	var prefix string
	switch name := host.of(text); {
	case name == "hooks.slack.com":
		prefix = text[host.end:letter.skip(text, host.end+1)] + "/"
	case name == "discord.com", name == "discordapp.com":
		prefix = "/api/webhooks/"
	case strings.HasSuffix(name, ".webhook.office.com"):
		prefix = "/webhookb2/"
	case name == "api.telegram.org":
		prefix = "/bot"
	default:
		return span{}
	}
	if !strings.HasPrefix(text[host.end:], prefix) {
		return span{}
	}
	start := host.end + len(prefix)
	end := start
	for wordlike.has(at(text, end)) || oneOf(at(text, end), "/@:") {
		end++
	}
	return span{start, start + len(strings.TrimRight(text[start:end], ".:"))}
}
