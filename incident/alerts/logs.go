package alerts

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"dejavu/incident"
)

// isLog recognises a stack trace, lines that have a logger's header or that
// repeat, or more lines than anyone writes about an alert.
func isLog(text string) bool {
	const mostProse, few = 200, 5 // lines
	if text = strings.TrimSpace(text); !strings.Contains(text, "\n") {
		line := parseLogLine(text)
		return line.stamped && line.level > levelInfo
	}
	var lines, headed, frames, repeats int
	shapes := map[string]bool{}
	for raw := range filledLines(text, mostProse+1) {
		lines++
		line := parseLogLine(raw)
		switch shape := shapeOf(line.message); {
		case isFrame(line.message):
			frames++
		case line.hasHeader():
			headed++
		case shapes[shape]:
			repeats++
		default:
			shapes[shape] = true
		}
	}
	return lines > mostProse || frames > 1 || headed > few || headed > 1 && headed*2 >= lines || repeats > 2 && repeats*3 >= lines
}

// maxLogLines bounds the time spent on a log of very short lines.
const maxLogLines = 500_000

func readLog(r *reading, text string) {
	if extra := strings.Count(text, "\n") - maxLogLines; extra > 0 {
		r.warn("only the last %d lines of the log were read", maxLogLines)
		for range extra {
			_, text, _ = strings.Cut(text, "\n")
		}
	}
	for raw := range filledLines(text, allLines) {
		r.log.add(parseLogLine(raw), raw[0] == ' ' || raw[0] == '\t')
	}
}

// isLogRecord recognises what a structured logger or a log store writes.
func isLogRecord(doc node) bool {
	return doc.at("level", "lvl", "levelname", `log\.level`, "logger").Exists() && doc.text("msg", "message", "event") != "" ||
		doc.at("textPayload", "jsonPayload", "logStreamName", "__REALTIME_TIMESTAMP").Exists() ||
		doc.text("msg", "log") != "" && doc.at("time", "ts", "t", "timestamp").Exists()
}

// isTimedMessage recognises what is a log when it comes many in a row, but alone may be an alert.
func isTimedMessage(doc node) bool {
	return doc.text("message") != "" && doc.at("time", "ts", "timestamp", `\@timestamp`).Exists() &&
		!doc.at("state", "alert", "alertname", "alert_name").Exists() && !isOneOf(doc.text("status"), "firing", "open", "resolved")
}

func readLogRecord(r *reading, doc node) { r.log.add(parseLogRecord(doc), false) }

// A digest boils a log down to its distinct error lines.
type digest struct {
	entries map[string]*entry // by the line's shape
	lines   int
	inTrace bool
	service string
	mixed   bool // the lines name several services
}

// An entry stands for all the lines of one shape.
type entry struct {
	message string
	weight  weight
	count   int
	order   int
}

// A weight is how much a line tells. Each doubling of its count adds one.
type weight int

const (
	weightPlain    weight = 0  // no level, and no sign of trouble
	weightLead     weight = 1  // a first line, which a person may have written
	weightWarning  weight = 30 // out of the reach of any count of plain lines
	weightSuspect  weight = 36
	weightError    weight = 42
	weightThrown   weight = 44
	weightCause    weight = 46
	weightCrash    weight = 70
	weightHeadline weight = 100 // a first line that speaks of trouble
)

// The most shapes that are counted, and that are reported.
const (
	maxShapes   = 5000
	maxReported = 15
)

func (d *digest) add(line logLine, indented bool) {
	if line.service != "" {
		d.mixed = d.mixed || d.service != "" && d.service != line.service
		d.service = line.service
	}
	// A structured line may hold a whole trace.
	for message := range filledLines(line.message, maxListed) {
		d.lines++
		indented = indented || message[0] == ' ' || message[0] == '\t'
		message = strings.TrimSpace(clip(message, maxLogLine))
		_, thrown := cutThrown(message)
		if isFrame(message) || d.inTrace && indented && !thrown && !line.hasHeader() {
			d.inTrace = true
		} else {
			d.inTrace = false
			d.count(d.weigh(message, line))
		}
		line, indented = logLine{}, false
	}
}

// weigh returns what a line tells, with a negative weight if that is nothing.
func (d *digest) weigh(message string, line logLine) (string, weight) {
	bare, thrown := cutThrown(message)
	leads := d.lines == 1 && !line.stamped
	switch {
	case line.level == levelInfo:
		return message, -1
	case isCrash(message), line.level == levelFatal && strings.Count(message, " ") > 1:
		return bare, weightCrash
	case thrown && hasAnyPrefix(message, "Caused by: ", "---> "):
		return bare, weightCause
	case thrown:
		return bare, weightThrown
	case line.level >= levelError:
		return message, weightError
	case line.level == levelWarn:
		return message, weightWarning
	case soundsWrong(message) && leads:
		return message, weightHeadline
	case soundsWrong(message):
		return message, weightSuspect
	case leads:
		return message, weightLead
	}
	return message, weightPlain
}

func (d *digest) count(message string, w weight) {
	if w < 0 || message == "" {
		return
	}
	key := shapeOf(message)
	e := d.entries[key]
	if e == nil {
		// Lesser lines have fewer places, so that they leave room for a late error.
		if len(d.entries) >= maxShapes+int(w)*maxReported {
			return
		}
		if d.entries == nil {
			d.entries = map[string]*entry{}
		}
		e = &entry{message: message, order: d.lines}
		d.entries[key] = e
	}
	if w == weightCause { // the deepest cause comes last
		e.order = -d.lines
	}
	e.weight, e.count = max(e.weight, w), e.count+1
}

// shapeOf masks the words with digits in them, status codes aside.
func shapeOf(message string) string {
	var shape strings.Builder
	for word := range strings.FieldsSeq(message) {
		isStatus := len(word) == 3 && (word[0] == '4' || word[0] == '5') && word[1] <= '2' && consistsOf(word, digits)
		if strings.ContainsAny(word, digits) && !isStatus {
			word = "#"
		}
		shape.WriteString(word)
		shape.WriteByte(' ')
	}
	return shape.String()
}

// report adds the alert that the log amounts to, if there was a log.
func (d *digest) report(r *reading) {
	if d.lines == 0 {
		return
	}
	var ranked []*entry
	for _, e := range d.entries {
		ranked = append(ranked, e)
	}
	if len(ranked) == 0 {
		r.skip("the log has no error or warning lines")
		return
	}
	score := func(e *entry) int { return int(e.weight) + bits.Len(uint(e.count)) }
	slices.SortFunc(ranked, func(a, b *entry) int { return cmp.Or(score(b)-score(a), a.order-b.order) })
	if ranked[0].weight < weightWarning {
		r.warn("no line of the log looks like an error; its most frequent lines were used")
	} else {
		ranked = slices.DeleteFunc(ranked, func(e *entry) bool { return e.weight == weightPlain })
	}
	alert := incident.Alert{Title: ranked[0].message}
	for _, e := range ranked[1:min(len(ranked), maxReported)] {
		line, _ := cutAtWord(e.message, maxTitle)
		alert.Description += line + "\n"
	}
	if !d.mixed {
		alert.Service = d.service
	}
	r.add(alert)
}
