package history

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"dejavu/incident"
)

// scalar returns a value that should be text. A list of texts and an object with a name will do.
func (e *entry) scalar(v value) string {
	if v.kind < list || v.empty() {
		return v.text
	}
	if name := v.str("name", "summary"); name != "" {
		return name
	}
	if parts := namesOf(v.items); v.kind == list && len(parts) == len(v.items) {
		return strings.Join(parts, "\n")
	}
	e.fail("%s should be text, not %s", v.key, excerpt(v.String()))
	return ""
}

func (e *entry) truth(v value) bool {
	truth, known := truthOf(v.text)
	if !known && !v.empty() {
		e.fail("%s is %q: write true or false", v.key, excerpt(v.String()))
	}
	return truth
}

// readKey takes a key that is not dejavu's for the id that a tracker calls so.
func (e *entry) readKey(v value) {
	switch {
	case e.exact:
	case e.get("id").empty():
		e.readID(v)
	default:
		e.reader.ignore(v.key)
	}
}

var (
	floatID  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+\.0+$|^\d(\.\d+[eE]\+?|[eE]\+)\d+$`) })
	ticketID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z]{2,10}[-#]?|#)?\d+(-\d+)*$`) })
)

// readID undoes what spreadsheets and data frames do to whole numbers.
func (e *entry) readID(v value) {
	id := e.scalar(v)
	if e.exact {
		e.Incident.ID = id
		return
	}
	if id = strings.TrimSpace(id); isPlaceholder(id) {
		return
	}
	if strings.ContainsAny(id, ".+") && floatID().MatchString(id) {
		const firstRounded = 1e11 // from here on, spreadsheets drop digits
		number, _ := strconv.ParseFloat(id, 64)
		switch whole, _, _ := strings.Cut(id, "."); {
		case !strings.ContainsAny(id, "eE"):
			id = whole
		case number >= firstRounded:
			e.fail("the id %s has lost digits: format the column as text and export it again", excerpt(id))
		default:
			id = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	e.Incident.ID = id
}

// readTicket reads a column that holds ids in some sheets and anything at all in others.
func (e *entry) readTicket(v value) {
	if e.Incident.ID != "" || !ticketID().MatchString(strings.TrimSpace(v.text)) {
		e.reader.ignore(v.key)
		return
	}
	e.readID(v)
}

// shiftTicket mends a row whose "Incident" column, taken for the title, holds an id.
func (e *entry) shiftTicket() {
	in := &e.Incident
	title := strings.TrimSpace(in.Title)
	if e.reader.sheet && in.ID == "" && in.Description != "" && title == e.str("incident", "issue") && ticketID().MatchString(title) {
		in.ID = title
		in.Title, in.Description, _ = strings.Cut(strings.TrimSpace(in.Description), "\n")
	}
}

// readSource keeps a sheet's "Source", which says who noticed, out of the incident's identity.
func (e *entry) readSource(v value) {
	if e.reader.sheet && !e.exact {
		e.label("source", v.text)
		return
	}
	e.Incident.Source = e.scalar(v)
}

func (e *entry) readStatus(v value) {
	status, known := statusOf(e.scalar(v))
	switch {
	case known:
		e.Incident.Status = status
	case isPlaceholder(v.text):
	case e.reader.sheet:
		e.reader.warn("line %d has the status %q; one that is not known counts as resolved", e.line, excerpt(v.text))
	default:
		e.fail("%s is %q: write open or resolved", v.key, excerpt(v.String()))
	}
}

func (e *entry) readDescription(v value) {
	in := &e.Incident
	if more := e.scalar(v); in.Description == "" || in.Description == more {
		in.Description = more
	} else if more != "" {
		in.Description += "\n\n" + more
	}
}

func (e *entry) readService(v value) {
	switch {
	case v.kind == list:
		e.services(namesOf(v.items))
	case e.exact || v.kind == object || !isPlaceholder(v.text):
		e.Incident.Service = e.scalar(v)
	}
}

func (e *entry) readRootCause(v value) {
	if cause := e.scalar(v); e.exact || !isPlaceholder(cause) {
		e.Incident.RootCause = cause
	}
}

func (e *entry) readLabel(v value) { e.label(v.name, v.String()) }

func (e *entry) readLabels(v value) {
	switch v = e.structured(v); v.kind {
	case object:
		for _, label := range v.items {
			if label.kind != absent {
				e.label(label.key, label.String())
			}
		}
	case list:
		for _, item := range v.items {
			if name, content := item.str("key", "name"), item.get("value"); name != "" && !content.empty() {
				e.label(name, content.String())
			} else {
				e.tag(e.scalar(item))
			}
		}
	default:
		for _, tag := range split(v.text, ",;\n") {
			e.tag(tag)
		}
	}
}

func (e *entry) paths(v value) []string {
	if v = e.structured(v); v.kind != list {
		return split(e.scalar(v), ",;\n")
	}
	var paths []string
	for _, item := range v.items {
		paths = append(paths, e.scalar(item))
	}
	return paths
}

// readResolution takes one of dejavu's own words, or else prose about the fix.
func (e *entry) readResolution(v value) {
	if resolution, ok := resolutionOf(e.scalar(v)); ok {
		e.Incident.Resolution = resolution
	} else if !v.empty() {
		e.cells.resolutions = append(e.cells.resolutions, e.scalar(v))
	}
}

func resolutionOf(words string) (incident.Resolution, bool) {
	switch fold(words) {
	case "selfhealed", "selfresolved", "autoresolved", "resolveditself", "fixeditself", "clearedbyitself":
		return incident.SelfHealed, true
	case "falsealarm", "falsepositive":
		return incident.FalseAlarm, true
	case "cleared":
		return incident.Cleared, true
	}
	return "", false
}

// structured returns the JSON that a table's cell holds, or else the value as it is.
func (e *entry) structured(v value) value {
	cell := strings.TrimSpace(v.text)
	if !e.reader.sheet || cell != "[]" && cell != "{}" &&
		!strings.HasPrefix(cell, `[{`) && !strings.HasPrefix(cell, `["`) && !strings.HasPrefix(cell, `{"`) {
		return v
	}
	parsed, err := new(jsonParser).parse([]byte(cell))
	if err != nil {
		e.fail("%s: %w", v.key, err)
	}
	parsed.key, parsed.name = v.key, v.name
	return parsed
}
