package patterns

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"dejavu/incident"
)

// The names of tags. A label's tag is named by LabelTag and then the label's own name.
const (
	KindTag    = "kind"
	ServiceTag = "service"
	LabelTag   = "label:"
	ChangedTag = "changed"
	WeekdayTag = "weekday"
	TimeTag    = "time"
	// FailedTag names an action that failed. It is only ever an outcome.
	FailedTag = "failed"
)

// The values of a [WeekdayTag] that stand for several days.
const (
	workday = "workday"
	weekend = "weekend"
)

const (
	// minSupport is the fewest days on which a pattern must have held.
	minSupport = 3
	// maxLabels bounds the label names that are compared, commonest first.
	maxLabels = 16
)

// A tag is one trait, with the incidents that have it.
type tag struct {
	incident.Tag
	// id stays the same as the history grows, which a kind's name may not.
	id string
	// order sorts tags: kinds, services, labels, paths and then times.
	order int
	// holders is oldest first.
	holders []*trouble
}

func (t *tag) isTrait() bool {
	return t.Name == KindTag || t.Name == ServiceTag || strings.HasPrefix(t.Name, LabelTag)
}

// A tagging holds the tags that are common enough to be part of a pattern.
type tagging struct {
	tags []*tag
	// of holds the tags of each trouble, by its number.
	of [][]*tag
	// names lists the names of the traits, in order.
	names []string
	// having holds the incidents that have any value for a name, however rare.
	having map[string][]*trouble
}

func (h *History) tagging() *tagging {
	g := &tagging{of: make([][]*tag, len(h.troubles)), having: map[string][]*trouble{}}
	kinds := map[string]*kind{}
	ids := map[*kind]string{}
	for _, k := range h.kinds {
		ids[k] = k.troubles[0].ImportKey().String()
		kinds[ids[k]] = k
	}
	g.add(h.dated, KindTag, func(t *trouble) []string { return []string{ids[t.kind]} })
	for _, tag := range g.tags {
		tag.Value = kinds[tag.id].name
	}
	g.add(h.dated, ServiceTag, func(t *trouble) []string { return []string{t.Alert().Subject()} })
	g.names = []string{KindTag, ServiceTag}
	for _, name := range commonLabels(h.dated) {
		g.add(h.dated, LabelTag+name, func(t *trouble) []string { return []string{t.Labels[name]} })
		g.names = append(g.names, LabelTag+name)
	}
	g.add(h.dated, ChangedTag, func(t *trouble) []string { return changedPaths(t.Changes) })
	g.add(h.dated, WeekdayTag, func(t *trouble) []string { return daysOf(dateOf(t.day).Weekday()) })
	g.add(h.dated, TimeTag, func(t *trouble) []string { return []string{partOfDay(t.hour)} })
	return g
}

// add makes a tag of each value that enough incidents have under a name.
func (g *tagging) add(troubles []*trouble, name string, values func(*trouble) []string) {
	holders := map[string][]*trouble{}
	for _, t := range troubles {
		own := slices.DeleteFunc(values(t), func(value string) bool { return value == "" })
		for _, value := range own {
			holders[value] = append(holders[value], t)
		}
		if len(own) > 0 {
			g.having[name] = append(g.having[name], t)
		}
	}
	maps.DeleteFunc(holders, func(_ string, troubles []*trouble) bool { return len(troubles) < minSupport })
	for _, value := range slices.Sorted(maps.Keys(holders)) {
		added := &tag{Tag: incident.Tag{Name: name, Value: value}, id: value, order: len(g.tags), holders: holders[value]}
		g.tags = append(g.tags, added)
		for _, t := range added.holders {
			g.of[t.number] = append(g.of[t.number], added)
		}
	}
}

// named returns an incident's tag of a name, or nil.
func (g *tagging) named(t *trouble, name string) *tag {
	for _, tag := range g.of[t.number] {
		if tag.Name == name {
			return tag
		}
	}
	return nil
}

// commonLabels returns the commonest label names, less those that only repeat what the rule that fired says of itself.
func commonLabels(troubles []*trouble) []string {
	uses := map[string]int{}
	for _, t := range troubles {
		for name := range t.Labels {
			uses[name]++
		}
	}
	for _, name := range []string{incident.NameLabel, "severity", "priority"} {
		delete(uses, name)
	}
	names := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a, b)) })
	names = first(names, maxLabels)
	slices.Sort(names)
	return names
}

// changedPaths returns each path that some changes touched, but for those that change all the time.
func changedPaths(changes []incident.Change) []string {
	var paths []string
	for _, change := range changes {
		paths = append(paths, where(change.Files, func(path string) bool { return isTelling(change, path) })...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func isTelling(change incident.Change, path string) bool {
	return change.Culprit || !slices.Contains(change.Routine, path)
}

func daysOf(day time.Weekday) []string {
	if day == time.Saturday || day == time.Sunday {
		return []string{day.String(), weekend}
	}
	return []string{day.String(), workday}
}

// partOfDay names the quarter of the day in which an hour falls.
func partOfDay(hour int) string {
	if hour == noHour {
		return ""
	}
	return [...]string{"night", "morning", "afternoon", "evening"}[hour/6]
}

// calendarShare returns the share of all hours that have some time tags, or zero for other tags.
func calendarShare(tags ...*tag) float64 {
	share := 1.0
	for _, t := range tags {
		switch {
		case t.Name == TimeTag:
			share /= 4
		case t.Name != WeekdayTag:
			return 0
		case t.Value == workday:
			share *= 5.0 / 7
		case t.Value == weekend:
			share *= 2.0 / 7
		default:
			share /= 7
		}
	}
	return share
}

// goTogether reports whether two traits are one by construction, as a service and its team are:
// most values of one of them nearly always come with a single value of the other.
func (g *tagging) goTogether(a, b string) bool { return g.settles(a, b) || g.settles(b, a) }

func (g *tagging) settles(name, other string) bool {
	const enough = 60 // incidents, to see whether they agree
	var values, settled int
	for _, given := range g.tags {
		if given.Name != name {
			continue
		}
		seen, total, most := map[*tag]int{}, 0, 0
		for _, t := range last(given.holders, enough) {
			if value := g.named(t, other); value != nil {
				seen[value]++
				total, most = total+1, max(most, seen[value])
			}
		}
		if total >= minSupport {
			values++
			if share(most, total) >= nearlyAll {
				settled++
			}
		}
	}
	return settled*2 > values
}

const nearlyAll = 0.9

// Applies reports whether an alert has all of a rule's tags. An alert without a start is
// placed at now. A typed alert lacks labels and no alert names its kind, so alike says whether
// it is of one kind with an incident behind the rule, which then stands in for what the alert does not say.
func Applies(when []incident.Tag, alert incident.Alert, alike bool, now time.Time) bool {
	start := cmp.Or(alert.StartedAt, now).In(now.Location())
	has := func(t incident.Tag) bool {
		own := ""
		switch t.Name {
		case KindTag:
			return alike || t.Value == cmp.Or(alert.Name(), alert.Title)
		case ChangedTag:
			return slices.Contains(changedPaths(alert.Changes), t.Value)
		case WeekdayTag:
			return slices.Contains(daysOf(start.Weekday()), t.Value)
		case TimeTag:
			return partOfDay(start.Hour()) == t.Value
		case ServiceTag:
			own = alert.Subject()
		default:
			label, ok := strings.CutPrefix(t.Name, LabelTag)
			if !ok {
				return false
			}
			own = alert.Labels[label]
		}
		return own == t.Value || own == "" && alike
	}
	return len(when) > 0 && len(where(when, has)) == len(when)
}
