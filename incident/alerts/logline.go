package alerts

import (
	"cmp"
	"strings"
	"unicode"
)

// A level is how grave a log line says that it is.
type level int

const (
	levelNone level = iota
	levelInfo
	levelWarn
	levelError
	levelFatal
)

func levelOf(word string) level {
	switch strings.ToLower(word) {
	case "trace", "debug", "dbg", "info", "inf", "information", "notice", "note", "log", "verbose":
		return levelInfo
	case "warn", "warning", "wrn":
		return levelWarn
	case "error", "err", "eror", "severe", "fail":
		return levelError
	case "fatal", "ftl", "panic", "dpanic", "crit", "critical", "emerg", "emergency":
		return levelFatal
	}
	return levelNone
}

// A logLine is a line of a log, without the header that varies from line to line.
type logLine struct {
	message string
	level   level
	stamped bool // it had a time, or fields
	service string
}

func (l logLine) hasHeader() bool { return l.stamped || l.level != levelNone }

// maxLogLine is how many characters of a line are looked at.
const maxLogLine = 2000

func parseLogLine(text string) logLine {
	if record, ok := parseObject(text); ok {
		return parseLogRecord(record)
	}
	line := cutHeader(printable(clip(text, maxLogLine)))
	inner, isStructured := parseLogfmt(line.message)
	if record, ok := parseObject(line.message); ok {
		inner, isStructured = parseLogRecord(record), true
	}
	if !isStructured {
		return line
	}
	inner.level = cmp.Or(inner.level, line.level)
	return inner
}

// logFields gathers the fields of a structured line, under the names that loggers give them.
type logFields struct {
	logLine
	cause string
}

func (f *logFields) set(key, value string) {
	switch foldKey(key) {
	case "msg", "message", "log", "textpayload", "@m", "@message", "event", "body":
		f.message = cmp.Or(f.message, value)
	case "err", "error", "error.message", "exception", "errormessage":
		f.cause = cmp.Or(f.cause, value)
	case "stack", "stacktrace", "excinfo":
		f.cause = cmp.Or(f.cause, thrownIn(value))
	case "level", "lvl", "severity", "levelname", "loglevel", "log.level", "severitytext", "@l":
		f.level = cmp.Or(f.level, levelOf(value), numberedLevel(value))
	case "service", "service.name", "servicename":
		f.service = value
	}
}

// numberedLevel reads the levels of pino and bunyan.
func numberedLevel(number string) level {
	switch number {
	case "10", "20", "30":
		return levelInfo
	case "40":
		return levelWarn
	case "50":
		return levelError
	case "60":
		return levelFatal
	}
	return levelNone
}

func (f *logFields) line() logLine {
	cause, _, _ := strings.Cut(cmp.Or(thrownIn(f.cause), f.cause), "\n")
	line := f.logLine
	if line.stamped = true; !strings.Contains(line.message, cause) {
		first, rest, _ := strings.Cut(line.message, "\n")
		line.message = paragraphs(titled(first, cause), rest)
	}
	return line
}

func parseLogRecord(record node) logLine {
	var fields logFields
	for key, value := range record.fields() {
		fields.set(key, cmp.Or(value.scalar(), value.text("message", "name")))
		if key == "jsonPayload" || key == "fields" {
			for key, value := range value.fields() {
				fields.set(key, value.scalar())
			}
		}
	}
	if record.has("log") && fields.level == levelNone { // a runtime's wrapper around the program's own line
		line := parseLogLine(fields.message)
		line.stamped = true
		return line
	}
	return fields.line()
}

func parseLogfmt(text string) (logLine, bool) {
	if first, _, _ := strings.Cut(text, "="); !isName(first) || !containsAny(text, "msg=", "message=", "level=") {
		return logLine{}, false
	}
	var fields logFields
	for key, value := range pairs(text) {
		fields.set(key, value)
	}
	line := fields.line()
	line.message = cmp.Or(line.message, text)
	return line, true
}

// cutHeader strips the time, level, thread, host and logger from the front of a
// line. Loggers order these as they please, so it reads word by word, and cuts
// after the last word that can only belong to a header.
func cutHeader(text string) logLine {
	const longest = 12 // words
	if source, rest, found := strings.Cut(text, " | "); found && isName(strings.TrimSpace(source)) && levelOf(strings.TrimSpace(source)) == levelNone && !isStamp(source) {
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
	if bare == strings.ToUpper(bare) || word[0] == '[' || stamped && bare != word && bare != "panic" {
		return levelOf(bare)
	}
	return levelNone
}

// isStamp recognises a date, a time of day with seconds, or an uptime.
func isStamp(word string) bool {
	word = strings.TrimSpace(word)
	if strings.Contains(word, " ") || strings.Contains(word, "/") && strings.Count(word, ":") == 3 { // was in brackets
		return strings.Count(word, ":") >= 2 && strings.Count(word, "0")+strings.Count(word, "1")+strings.Count(word, "2") > 1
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
	return word[0] == '[' || consistsOf(word, digits) || inHeader && (consistsOf(word, digits+"-|*+") || isOneOf(bare, "UTC", "GMT", "AM", "PM", "stdout", "stderr", "F")) ||
		len(word) == 3 && unicode.IsUpper(rune(word[0])) && strings.Contains("Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", word)
}
