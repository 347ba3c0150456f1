package patterns

import (
	"fmt"
	"strings"

	"dejavu/incident"
)

// sentence words a pattern so that a reader can check it by counting.
func (p Pattern) sentence() string {
	subject := describe(p.When)
	switch then := p.Then[0]; {
	case p.Family == Failure:
		return fmt.Sprintf("%q failed in %d of %d %s", then.Value, p.Count, p.Of, subject)
	case p.Family == Timing:
		return fmt.Sprintf("%d of %d %s began %s", p.Count, p.Of, subject, timePhrase(p.Then))
	case p.Family == AfterChange:
		return fmt.Sprintf("%d of %d %s followed a change to %s", p.Count, p.Of, subject, then.Value)
	case then.Name == ServiceTag:
		return fmt.Sprintf("%d of %d %s were on %s", p.Count, p.Of, subject, then.Value)
	default:
		return fmt.Sprintf("%d of %d %s had %s", p.Count, p.Of, subject, labelPhrase(then))
	}
}

// describe names the incidents that have some tags.
func describe(tags []incident.Tag) string {
	words, joint := []string{"incidents"}, "with"
	var times []incident.Tag
	for _, t := range tags {
		switch t.Name {
		case KindTag:
			words[0] = `"` + t.Value + `" ` + words[0]
		case ServiceTag:
			words = append(words, "on", t.Value)
		case ChangedTag:
			words = append(words, "after a change to", t.Value)
		case WeekdayTag, TimeTag:
			times = append(times, t)
		case LabelTag + "type":
			words[0] = strings.TrimSuffix(words[0], "incidents") + t.Value + " incidents"
		default:
			words, joint = append(words, joint, labelPhrase(t)), "and"
		}
	}
	if times != nil {
		words = append(words, timePhrase(times))
	}
	return strings.Join(words, " ")
}

func labelPhrase(t incident.Tag) string { return strings.TrimPrefix(t.Name, LabelTag) + "=" + t.Value }

// timePhrase words a day, a part of the day, or the one and then the other.
func timePhrase(tags []incident.Tag) string {
	switch t := tags[0]; {
	case len(tags) == 2:
		return "on a " + t.Value + " " + tags[1].Value
	case t.Name == WeekdayTag:
		return "on a " + t.Value
	case t.Value == "night":
		return "at night"
	default:
		return "in the " + t.Value
	}
}
