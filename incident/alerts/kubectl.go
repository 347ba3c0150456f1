package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident/internal/headline"
)

func isKubectl(text string) bool { return kubectlReader(text) != nil }

func readKubectl(r *reading, text string) {
	if read := kubectlReader(text); read != nil {
		read(r)
	}
}

// kubectlReader returns the reader for what kubectl printed, or nil if text is something else.
func kubectlReader(text string) func(*reading) {
	text = strings.TrimLeft(text, "\n")
	if t, found := findTable(text, 3, "type", "reason", "message"); found {
		return func(r *reading) { r.readEventTable(t, kubeObject{}) }
	}
	if t, found := findTable(text, 3, "name", "status", "age"); found && (t.has("ready") || t.has("roles")) {
		return func(r *reading) { r.readStatusTable(t) }
	}
	if above, events, found := strings.Cut(text, "\nEvents:\n"); found {
		if t, found := findTable(events, 1, "type", "reason", "message"); found {
			return func(r *reading) { r.readEventTable(t, describedObject(above)) }
		}
	}
	if strings.HasPrefix(text, "No resources found") {
		return func(r *reading) { r.skip("kubectl found no resources") }
	}
	for line := range filledLines(text, 1) {
		if _, ok := parseEventRow(line); ok {
			return func(r *reading) { r.readEventRows(text) }
		}
	}
	return nil
}

// readEventTable reads `kubectl get events`, `kubectl events` or the end of `kubectl describe`.
func (r *reading) readEventTable(t table, described kubeObject) {
	r.skip(noWarningEvents)
	for row := range t.all() {
		if row["type"] != "Warning" {
			continue
		}
		object := described
		if kind, name, ok := strings.Cut(row["object"], "/"); ok {
			object = kubeObject{row["namespace"], kind, name}
		}
		if r.add(object.warning(row["reason"], row["message"])); r.err != nil {
			return
		}
	}
}

// describedObject reads the head of `kubectl describe`, which names no kind.
func describedObject(text string) kubeObject {
	var object kubeObject
	for line := range strings.Lines(text) {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "Name":
			object.name = cmp.Or(object.name, strings.TrimSpace(value))
		case "Namespace":
			object.namespace = cmp.Or(object.namespace, strings.TrimSpace(value))
		case "Containers":
			object.kind = "pod"
		case "Roles":
			object.kind = "node"
		}
	}
	return object
}

// An eventRow is a row of events whose header was lost to grep or to a selection.
type eventRow struct {
	object          kubeObject
	warning         bool
	reason, message string
}

func parseEventRow(line string) (eventRow, bool) {
	var row eventRow
	cells := splitCells(line)
	if len(cells) > 1 && cells[1] != "Warning" && cells[1] != "Normal" {
		row.object.namespace, cells = cells[0], cells[1:]
	}
	if len(cells) < 5 || cells[1] != "Warning" && cells[1] != "Normal" || !headline.IsName(cells[2]) {
		return row, false
	}
	var named bool
	row.object.kind, row.object.name, named = strings.Cut(cells[3], "/")
	row.warning, row.reason, row.message = cells[1] == "Warning", cells[2], strings.Join(cells[4:], " ")
	return row, named
}

func (r *reading) readEventRows(text string) {
	r.skip(noWarningEvents)
	for line := range filledLines(text, allLines) {
		if row, ok := parseEventRow(line); ok && row.warning && r.err == nil {
			r.add(row.object.warning(row.reason, row.message))
		}
	}
}

// readStatusTable reads the unwell rows of `kubectl get pods` or `get nodes`.
// A status is not a rule's name: many rules report a crash loop.
func (r *reading) readStatusTable(t table) {
	kind := "pod"
	if t.has("roles") {
		kind = "node"
	}
	r.skip("every " + kind + " is healthy")
	for row := range t.all() {
		status, _, _ := strings.Cut(row["status"], ",")
		if ready, wanted, _ := strings.Cut(row["ready"], "/"); status == "Running" && ready != wanted {
			status = "NotReady"
		}
		if isOneOf(status, "", "Running", "Completed", "Succeeded", "Ready") {
			continue
		}
		if r.add(kubeObject{row["namespace"], kind, row["name"]}.trouble(status, "")); r.err != nil {
			return
		}
	}
}
