package alerts

import (
	"dejavu/incident"
	"dejavu/incident/internal/textfile"
)

// amtoolTable finds the output of `amtool alert query`, simple or extended.
func amtoolTable(text string) (table, bool) {
	t, found := findTable(text, 3, "startsat")
	return t, found && (t.has("alertname") || t.has("labels"))
}

func isAmtool(text string) bool {
	_, found := amtoolTable(text)
	return found
}

func readAmtool(r *reading, text string) {
	t, _ := amtoolTable(text)
	r.skip(emptyList)
	for row := range t.all() {
		rule := newRuleAlert()
		for name, value := range pairs(row["labels"]) {
			rule.labels.set(name, value)
		}
		id := identity("fingerprint", fingerprint(rule.labels))
		if start := row["startsat"]; consistsOf(clip(start, len("2006")), digits) {
			rule.labels.set(incident.NameLabel, row["alertname"])
		}
		if rule.labels[incident.NameLabel] == "" { // the rest of an annotation with a line break
			continue
		}
		for name, value := range pairs(row["annotations"]) {
			rule.annotate(name, value)
		}
		rule.annotate("summary", row["summary"])
		rule.url = row["generatorurl"]
		alert := rule.alert()
		alert.Identity = id
		alert.StartedAt, _ = textfile.ParseTime(row["startsat"])
		if r.add(alert); r.err != nil {
			return
		}
	}
	if len(r.result.Alerts) == 0 {
		for line := range filledLines(t.rows, 1) {
			r.fail("the row %q does not line up with amtool's header; use `amtool alert query -o json`", clip(oneLine(line), 40))
		}
	}
}
