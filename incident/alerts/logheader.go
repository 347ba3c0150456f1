package alerts

import (
	"strings"
	"unicode"

	"dejavu/incident/internal/headline"
)

// cutHeader strips the time, level, thread, host and logger from the front of a
// line. Loggers order these as they please, so it reads word by word, and cuts
// after the last word that can only belong to a header.
func cutHeader(text string) logLine {
	const longest = 12 // words
	if source, rest, found := strings.Cut(text, " | "); found && headline.IsName(strings.TrimSpace(source)) && levelOf(strings.TrimSpace(source)) == levelNone && !isStamp(source) {
		text = strings.TrimSpace(rest) // docker compose
	}
	line, strangers := logLine{message: text}, 0
	rest := text
	for range longest {
		var word string
		word, rest = cutHeaderWord(rest)
		bare := strings.Trim(word, "[]<>():|, ")
		switch marked := headerLevel(word, bare, line.stamped); {
		case rest == "":
			return line
		case line.level == levelNone && marked != levelNone:
			line.level, line.message, strangers = marked, rest, 0
		case strangers == 0 && isStamp(bare):
			line.stamped, line.message = true, rest
		case line.hasHeader() && isOrigin(word):
			line.message, strangers = rest, 0
		case isHeaderFiller(word, bare, line.hasHeader()):
			if strangers == 0 && line.hasHeader() && !consistsOf(word, digits) {
				line.message = rest
			}
		case !line.hasHeader() || strangers > 0:
			return line
		default: // a host or a logger, if more of the header follows
			strangers++
		}
	}
	return line
}

// cutHeaderWord splits text after its first word or [bracketed group].
func cutHeaderWord(text string) (word, rest string) {
	end := strings.IndexAny(text, " \t")
	if closing := strings.IndexByte(text, ']'); strings.HasPrefix(text, "[") && closing > 0 {
		end = closing + 1
	} else if name, _, found := strings.Cut(text[:max(end, 0)], ":"); found && levelOf(name) != levelNone && name == strings.ToUpper(name) {
		end = len(name) + 1 // Python's "ERROR:root:message"
	}
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

// headerLevel returns the level that word marks. In lower case it takes
// brackets, or a time before and a colon after, to tell it from prose.
func headerLevel(word, bare string, stamped bool) level {
	if len(word) == len("E0317") && consistsOf(word[1:], digits) { // klog
		return [...]level{levelNone, levelInfo, levelWarn, levelError, levelFatal}[strings.IndexByte("IWEF", word[0])+1]
	}
	if _, name, found := strings.Cut(bare, ":"); found && word[0] == '[' { // Apache's [module:error]
		bare = name
	}
	if _, name, found := strings.Cut(bare, "."); found && stamped { // Monolog's channel.ERROR
		bare = name
	}
	if bare == strings.ToUpper(bare) || word[0] == '[' || stamped && bare != word && bare != "panic" {
		return levelOf(bare)
	}
	return levelNone
}

// isStamp recognises a date, a time of day with seconds, or an uptime.
func isStamp(word string) bool {
	word = strings.TrimSpace(word)
	if strings.Contains(word, " ") { // was in brackets
		return strings.Count(word, ":") >= 2 && strings.ContainsAny(word, digits)
	}
	_, fraction, _ := strings.Cut(word, ".")
	return consistsOf(word, digits+"-/:.,+TZ") && len(word) >= len("0:00:00") &&
		(strings.Count(word, ":") >= 2 || strings.Count(word, "-") == 2 || strings.Count(word, "/") == 2 ||
			len(fraction) == 6 && consistsOf(fraction, digits))
}

// isOrigin recognises "sshd[812]:", "kernel:", "server.go:42]" and "17#17:".
func isOrigin(word string) bool {
	return word[0] != '[' && strings.HasSuffix(word, "]:") || word == "kernel:" ||
		strings.Contains(word, ".go:") && consistsOf(word[strings.Index(word, ".go:")+len(".go:"):], digits+"]:") ||
		strings.Contains(word, "#") && consistsOf(word, digits+"#:") ||
		word == ":" || word == "-"
}

// isHeaderFiller recognises the words that may stand in a header without proving one.
func isHeaderFiller(word, bare string, inHeader bool) bool {
	const calendar = "Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
	switch {
	case word[0] == '[', consistsOf(word, digits), len(word) == 3 && unicode.IsUpper(rune(word[0])) && strings.Contains(calendar, word):
		return true
	case inHeader:
		return consistsOf(word, digits+"-|*+#") || isOneOf(bare, "UTC", "GMT", "AM", "PM", "stdout", "stderr", "F")
	}
	mark := strings.TrimLeft(word, digits)
	return len(mark) == 2 && (mark[0] == ':' || mark[1] == ',') // Redis's "1:M", Ruby's "E,"
}
