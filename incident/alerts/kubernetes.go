package alerts

import (
	"cmp"
	"strings"

	"dejavu/incident"
)

func isKubernetes(doc node) bool {
	return doc.at("involvedObject", "regarding", "items.0.involvedObject", "items.0.regarding", "object.involvedObject").IsObject() ||
		doc.at("items").isEmpty() && doc.has("kind")
}

// readKubernetes reads an event, a list of them, or a line of a watch.
func readKubernetes(r *reading, doc node) {
	if list := doc.at("items"); list.IsArray() {
		for event := range r.records(list) {
			r.addKubernetesEvent(event)
		}
	} else if r.fits(doc.Raw) {
		if doc.has("object") {
			doc = doc.at("object")
		}
		r.addKubernetesEvent(doc)
	}
}

const noWarningEvents = "there are no Warning events"

func (r *reading) addKubernetesEvent(event node) {
	if !isOneOf(event.text("type"), "Warning") {
		r.skip(noWarningEvents)
		return
	}
	about := event.at("involvedObject", "regarding")
	object := kubeObject{
		namespace: cmp.Or(about.text("namespace"), event.text("metadata.namespace")),
		kind:      about.text("kind"),
		name:      about.text("name"),
	}
	alert := object.warning(event.text("reason"), event.text("message", "note"))
	labels(alert.Labels).set("node", event.text("source.host", "deprecatedSource.host"))
	alert.StartedAt = event.time("firstTimestamp", "deprecatedFirstTimestamp", "eventTime", "metadata.creationTimestamp")
	r.add(alert)
}

// A kubeObject is what an event is about.
type kubeObject struct{ namespace, kind, name string }

// warning returns the alert for an event. It is the same from JSON and from a table.
func (o kubeObject) warning(reason, message string) incident.Alert {
	alert := o.trouble(reason, message)
	labels(alert.Labels).set(incident.NameLabel, reason)
	return alert
}

// trouble returns an alert about the object, without a name.
func (o kubeObject) trouble(reason, message string) incident.Alert {
	kind, _, _ := strings.Cut(strings.ToLower(o.kind), ".")
	tags := labels{}
	tags.set("namespace", o.namespace)
	tags.set(kind, o.name)
	alert := incident.Alert{Title: reason, Description: message, Severity: "warning", Labels: tags}
	if o.name != "" {
		path := strings.TrimPrefix(kind+"/"+o.name, "/")
		alert.Title = titled(reason, path)
		alert.Identity = identity("kubernetes", o.namespace+"/"+path+"/"+reason)
	}
	return alert
}
