package alerts

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"dejavu/incident"
	"dejavu/incident/internal/textfile"
)

func isNative(doc node) bool {
	for key, value := range doc.fields() {
		if isOneOf(strings.TrimSpace(key), "title", "signal") && value.scalar() != "" && (key != "signal" || !isLogRecord(doc)) {
			return true
		}
	}
	return false
}

// readNative reads an incident without its outcome.
func readNative(r *reading, doc node) {
	var alert incident.Alert
	var changes []node
	var otherText string
	tags := labels{}
	for key, value := range doc.fields() {
		switch name := foldKey(key); name {
		case "title":
			alert.Title = value.scalar()
		case "description", "signal":
			alert.Description = paragraphs(clip(alert.Description, maxDescription), strings.Join(textList(value), "\n"))
		case "summary", "message", "body", "text", "details":
			otherText = paragraphs(clip(otherText, maxDescription), value.scalar())
		case "service":
			alert.Service = cmp.Or(value.scalar(), value.text("name", "summary"))
		case "severity":
			alert.Severity = value.scalar()
		case "status":
			alert.Status = r.nativeStatus(value.scalar())
		case "openedat", "startedat":
			alert.StartedAt = r.nativeTime(key, value)
		case "resolvedat":
			alert.EndedAt = r.nativeTime(key, value)
		case "url":
			alert.URL = value.scalar()
		case "runbook", "runbookurl":
			alert.Runbook = value.scalar()
		case "identity":
			alert.Identity = value.scalar()
		case "labels", "tags":
			takeNativeLabels(tags, value)
		case "type", "asn":
			tags.set(name, value.scalar())
		case "env", "environment":
			tags.set("env", value.scalar())
		case "files":
			alert.Files = paths(value)
		case "changes", "priorchange":
			changes = appendChanges(changes, value)
		case "id", "key", "source", "updatedat", "resolution", "rootcause", "actions", "notes", "proposed", "episodes", "links", "unattended":
			// An exported incident may be asked about again.
		default:
			r.warn("the field %q is not part of an alert and was left out", clip(key, 40))
		}
	}
	alert.Labels, alert.Description = tags, paragraphs(alert.Description, otherText)
	for _, change := range changes {
		alert.Changes = append(alert.Changes, r.nativeChange(change, cmp.Or(alert.StartedAt, r.now)))
	}
	r.keep(alert)
}

func takeNativeLabels(tags labels, value node) {
	if !value.IsObject() {
		tags.take(value)
	}
	for name, label := range value.fields() {
		tags.set(name, label.scalar())
	}
}

// maxListed bounds an alert's changes, and each list of files.
const maxListed = 1000

func appendChanges(changes []node, value node) []node {
	if len(changes) < maxListed && (value.IsObject() || value.scalar() != "") {
		return append(changes, value)
	}
	for item := range value.items() {
		changes = appendChanges(changes, item)
	}
	return changes
}

// nativeChange reads a change, whose time may be given in hours before the alert's start.
func (r *reading) nativeChange(doc node, start time.Time) incident.Change {
	change := incident.Change{Summary: field(doc.scalar())}
	for key, value := range doc.fields() {
		switch foldKey(key) {
		case "summary":
			change.Summary = field(value.scalar())
		case "files":
			change.Files = paths(value)
		case "ref":
			change.Ref = field(value.scalar())
		case "at":
			change.At = cmp.Or(r.nativeTime(key, value), change.At)
		case "hoursbefore":
			const century = 100 * 365 * 24
			if hours, err := strconv.ParseFloat(value.scalar(), 64); err == nil && math.Abs(hours) < century {
				change.At = cmp.Or(change.At, start.Add(-time.Duration(hours*float64(time.Hour))))
			} else if value.scalar() != "" {
				r.warn("%s %q is not a number of hours and was left out", key, clip(value.scalar(), 40))
			}
		}
	}
	return change
}

func (r *reading) nativeStatus(status string) incident.AlertStatus {
	resolved := meansResolved(status)
	if !resolved && !isOneOf(status, "", "open", "firing") {
		r.warn("the status %q is not open, firing or resolved; it was read as firing", clip(status, 40))
	}
	return statusOf(resolved)
}

func meansResolved(status string) bool {
	return isOneOf(status, "resolved", "closed", "recovered", "recovery", "ok", "cleared")
}

func (r *reading) nativeTime(key string, value node) time.Time {
	text := value.scalar()
	t, ok := textfile.ParseTime(text)
	if !ok && text != "" && text != "0" && !strings.HasPrefix(text, "0001-") {
		r.warn("%s %q was left out; write times like 2026-03-17T08:42:00Z", key, clip(text, 40))
	}
	return t
}

// textList reads a list of texts, or one alone.
func textList(value node) []string {
	if text := value.scalar(); text != "" {
		return []string{text}
	}
	var texts []string
	for item := range value.items() {
		if text := item.scalar(); text != "" && len(texts) < maxListed {
			texts = append(texts, text)
		}
	}
	return texts
}

func paths(value node) []string {
	files := textList(value)
	for i, file := range files {
		files[i] = field(file)
	}
	return files
}
