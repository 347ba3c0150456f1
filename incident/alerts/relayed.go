package alerts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dejavu/incident"
	"dejavu/incident/internal/headline"
)

// A body is the text under a notification's title, in which Alertmanager and
// Grafana list the members of a group.
type body struct {
	members []ruleAlert
	details labels // fields that the carrier holds beside the text
	prose   []string
	// complete is set when the members have all their labels, as in the stock template.
	complete bool
}

// detail takes in a field that the carrier holds beside the text.
func (b *body) detail(name, value string) {
	switch {
	case isPrivate(name):
	case mentionsRunbook(name) && isLink(value):
		b.details.set("runbook_url", value)
	case isOneOf(name, "description", "message", "summary", "error", "reason", "body") || strings.Contains(value, "\n"):
		b.say(value)
	default:
		b.details.set(name, value)
	}
}

func (b *body) say(line string) {
	if len(b.prose) < maxListed {
		b.prose = append(b.prose, line)
	}
}

// A bodyParser follows the headings of a body.
type bodyParser struct {
	body
	heading  string // "labels", "annotations" or none
	skipping bool   // past the members that still fire
}

func parseBody(text string) body {
	p := bodyParser{body: body{details: labels{}}}
	for line := range filledLines(text, allLines) {
		p.line(strings.TrimSpace(line))
	}
	return p.body
}

func (p *bodyParser) line(line string) {
	switch heading := foldKey(strings.Trim(line, "*: ")); heading {
	case "firing", "alertsfiring":
		p.skipping = false
		return
	case "resolved", "alertsresolved":
		p.skipping = len(p.members) > 0
		return
	case "labels", "annotations", "details":
		if p.heading = heading; heading == "labels" && !p.skipping {
			p.complete = true
			p.startMember()
		}
		return
	}
	if !p.skipping && !p.field(line) {
		p.say(line)
	}
}

func (p *bodyParser) startMember() {
	if p.skipping = len(p.members) == maxListed; !p.skipping {
		p.members = append(p.members, newRuleAlert())
	}
}

func (p *bodyParser) member() *ruleAlert {
	if len(p.members) == 0 {
		p.startMember()
	}
	return &p.members[len(p.members)-1]
}

// field takes in a "name = value" or "name: value" line, and reports whether it was one.
func (p *bodyParser) field(line string) bool {
	item := strings.TrimLeft(line, "-•◦* ")
	cut := strings.IndexAny(item, ":=")
	if cut < 0 {
		return false
	}
	name, value := strings.TrimSpace(item[:cut]), strings.TrimSpace(item[cut+1:])
	key, listed := foldKey(name), item != line && headline.IsName(name) && !strings.HasPrefix(value, "//")
	switch {
	case listed && p.heading == "labels":
		p.member().labels.set(name, value)
	case isOneOf(key, "summary", "title", "description", "message", "runbook", "runbookurl", "playbook"):
		p.member().annotate(name, value)
	case key == "alert":
		p.member().annotate("summary", value)
	case isOneOf(key, "source", "graph") && isLink(value):
		p.member().url = value
	case isOneOf(key, "source", "graph", "silence", "dashboard", "panel", "value") && !listed, listed && p.heading == "annotations":
	case isOneOf(key, "alertname", "service", "severity", "env", "environment", "namespace", "cluster", "instance", "host", "pod", "job"):
		p.label(key, value)
	case listed && !strings.Contains(value, " "):
		p.label(name, value)
	default:
		return false
	}
	return true
}

// label sets a label of a custom template, in which only a repeat shows the next member.
func (p *bodyParser) label(name, value string) {
	if p.member().labels[name] != "" {
		p.startMember()
	}
	p.member().labels.tag(name, value)
}

// shared returns what the members have in common, with the first one's annotations.
func (b body) shared() ruleAlert {
	if len(b.members) == 0 {
		return newRuleAlert()
	}
	shared := b.members[0]
	shared.labels = maps.Clone(shared.labels)
	for _, member := range b.members[1:] {
		maps.DeleteFunc(shared.labels, func(name, value string) bool {
			other, has := member.labels[name]
			return other != value && (has || b.complete)
		})
	}
	return shared
}

// names returns the rules of the members, without repeats.
func (b body) names() []string {
	var names []string
	for _, member := range b.members {
		if name := member.labels[incident.NameLabel]; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// relayed returns the one alert that a pager or a chat message stands for,
// under the name that it has at its source where the message shows that.
func relayed(title string, b body) incident.Alert {
	head, _ := headline.Parse(title)
	rule, names := b.shared(), b.names()
	listsLabels := len(rule.labels) > 0
	rule.labels.merge(b.details)
	rule.labels.takeText(head.Scope)
	if len(names) < 2 {
		rule.labels.set(incident.NameLabel, head.Name)
	}
	alert := rule.alert()
	name, summary := alert.Name(), rule.annotations["summary"]
	var unused string // what the title leaves to the description
	switch {
	case len(names) > 1:
		alert.Title, unused = strings.Join(names, ", "), summary
	case name != "" && (head.Title == "" || head.Grouped && (summary != "" || listsLabels)):
		if !listsLabels || !strings.Contains(head.Title, rule.labels[incident.NameLabel]) {
			unused = head.Title
		}
	case strings.Contains(head.Title, name):
		alert.Title, unused = cmp.Or(head.Title, summary), summary
	default:
		alert.Title, unused = titled(name, head.Title), summary
	}
	if strings.Contains(alert.Title, unused) {
		unused = ""
	}
	// Opsgenie's stock text opens with all the annotations in a row.
	prose := slices.DeleteFunc(b.prose, func(line string) bool { return summary != "" && strings.Contains(line, summary) })
	alert.Description = paragraphs(append([]string{unused, alert.Description}, prose...)...)
	alert.Status, alert.Severity = statusOf(head.Resolved), head.Priority
	if b.complete && len(b.members) == 1 {
		alert.Identity = identity("fingerprint", fingerprint(b.members[0].labels))
	}
	return alert
}
