package alerts

import (
	"cmp"
	"slices"
	"strings"

	"dejavu/incident"
	"dejavu/incident/internal/textfile"
)

// readUnknown reads JSON from a sender that has no reader of its own.
func readUnknown(r *reading, doc node) {
	if r.openWrapper(doc) || !r.fits(doc.Raw) {
		return
	}
	found := likelyFields{}
	found.collect(doc, 0)
	title := found.first("title", "alertname", "alerttitle", "rulename", "monitorname", "checkname", "alarmname", "problemtitle",
		"triggername", "conditionname", "searchname", "subject", "headline", "summary", "shortdescription", "alert",
		"message", "msg", "errormessage", "error", "name", "description", "text", "reason", "output")
	if title.text == "" {
		title = found.longestSentence()
	}
	if title.text == "" {
		r.fail(`this JSON has no field that reads as an alert; give it a "title", or describe the alert in words`)
		return
	}
	r.warn("this JSON is in no known format; its field %q was read as the title", clip(title.key, 40))

	var description []string
	for _, key := range []string{"summary", "description", "message", "msg", "details", "body", "text", "statemessage", "errormessage", "error", "reason", "output"} {
		if text := found[key].text; text != title.text {
			description = append(description, text)
		}
	}
	alert := relayed(title.text, parseBody(""))
	tags := labels(alert.Labels)
	tags.take(doc.at("labels", "tags"))
	tags.set(incident.NameLabel, found["alertname"].text)
	tags.set("env", found.first("env", "environment").text)
	tags.set("host", found.first("host", "hostname").text)
	alert.Description = paragraphs(description...)
	alert.Service = found.first("service", "servicename", "application", "app", "component").text
	alert.Severity = found.first("severity", "priority", "level", "urgency").text
	alert.URL = found.first("url", "link").text
	alert.Runbook = found.first("runbookurl", "runbook").text
	if status := found.first("status", "state", "currentstate").text; status != "" {
		alert.Status = statusOf(meansResolved(status))
	}
	at, _ := textfile.ParseTime(found.first("timestamp", "time", "date").text)
	alert = changedAt(alert, at)
	if start, ok := textfile.ParseTime(found.first("openedat", "startedat", "startsat", "starttime", "createdat").text); ok {
		alert.StartedAt = start
	}
	r.add(alert)
}

// openWrapper reads a known payload, or a list of alerts, that a proxy or a
// script has put under one key. It reports whether there was one.
func (r *reading) openWrapper(doc node) bool {
	for key, inner := range doc.fields() {
		if !isOneOf(key, "alert", "alerts", "incident", "incidents", "events", "items", "results", "data", "payload", "body") {
			continue
		}
		if parsed, ok := parseObject(inner.scalar()); ok {
			inner = parsed
		}
		isList := inner.IsArray() && inner.at("0").IsObject()
		if isList && !doc.at("message", "summary", "name").Exists() || inner.IsObject() && r.detectJSON(inner).name != unknownFormat {
			r.open(func() { r.value(inner) })
			return true
		}
	}
	return false
}

// likelyFields holds a document's scalars by folded key. The shallowest stays.
type likelyFields map[string]likelyField

type likelyField struct {
	key, text string
	depth     int
}

func (found likelyFields) collect(doc node, depth int) {
	const deepest = 3
	for key, value := range doc.fields() {
		folded := foldKey(key)
		if isPrivate(key) || isOneOf(folded, "request", "actor", "owner", "vars") || len(found) >= maxListed {
			continue
		}
		if value.IsObject() && depth < deepest {
			found.collect(value, depth+1)
		}
		text := value.scalar()
		if isOneOf(folded, "service", "application") {
			text = cmp.Or(text, value.text("name"))
		}
		if known, ok := found[folded]; text != "" && !value.IsBool() && (!ok || depth < known.depth) {
			found[folded] = likelyField{key, text, depth}
		}
	}
}

func (found likelyFields) first(keys ...string) likelyField {
	if i := slices.IndexFunc(keys, func(key string) bool { return found[key].text != "" }); i >= 0 {
		return found[keys[i]]
	}
	return likelyField{}
}

func (found likelyFields) longestSentence() likelyField {
	var longest likelyField
	for _, f := range found {
		isSentence := strings.Count(f.text, " ") >= 2 && !looksLikeJSON(f.text)
		if isSentence && cmp.Or(cmp.Compare(len(f.text), len(longest.text)), cmp.Compare(f.key, longest.key)) > 0 {
			longest = f
		}
	}
	return longest
}
