package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident/internal/headline"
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
	text = printable(clip(text, maxLogLine))
	if line, ok := parseAccessLine(text); ok {
		return line
	}
	line := cutHeader(text)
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

// parseAccessLine reads a web server's `… "GET /pay?id=1 HTTP/1.1" 502 …` as "GET /pay 502".
func parseAccessLine(text string) (logLine, bool) {
	before, after, _ := strings.Cut(text, " HTTP/")
	_, after, _ = strings.Cut(after, `" `)
	status, _, _ := strings.Cut(after, " ")
	if len(status) != 3 || !consistsOf(status, digits) {
		return logLine{}, false
	}
	request, _, _ := strings.Cut(before[strings.LastIndexByte(before, '"')+1:], "?")
	line := logLine{message: request + " " + status, level: levelInfo, stamped: true}
	switch status[0] {
	case '4':
		line.level = levelWarn
	case '5':
		line.level = levelError
	}
	return line, true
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
	if first, _, _ := strings.Cut(text, "="); !headline.IsName(first) || !containsAny(text, "msg=", "message=", "level=") {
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
