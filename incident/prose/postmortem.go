package prose

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"dejavu/incident"
	"dejavu/incident/prose/internal/english"
	"dejavu/incident/prose/internal/markdown"
	"dejavu/incident/prose/internal/when"
)

// ErrNotPostmortem marks a document that tells of no incident, such as a README, an index or an unfilled template.
var ErrNotPostmortem = errors.New("not a postmortem")

// Lengths at most, in characters.
const (
	maxTitle       = 200
	maxDescription = 500
	maxRootCause   = 240
	maxName        = 60
)

// Postmortem reads a Markdown postmortem as a resolved incident, with its
// timeline as notes and what was tried as proposals.
//
// The text is UTF-8 with LF line ends. name is its path, which serves only as a
// hint for the date and the title. The only errors wrap [ErrNotPostmortem].
func Postmortem(name string, text []byte) (incident.Incident, error) {
	d := readDocument(name, string(text))
	entries := d.entries()
	in := incident.Incident{
		Status:      incident.Resolved,
		Description: d.description(),
		RootCause:   d.rootCause(),
		Service:     shortName(d.field("service", "services", "affected service", "affected services", "services affected", "services impacted", "impacted services", "component", "affected")),
		Severity:    shortName(d.field("severity", "severity level", "incident severity", "sev", "priority")),
	}
	in.Title, in.ID = d.identity(in.Description)
	d.schedule(&in, entries)
	in.Proposed = d.proposals(entries)
	if err := d.check(in, entries); err != nil {
		return incident.Incident{}, err
	}
	switch {
	case in.ID != "":
		// A postmortem often starts as a copy of the last one, id and all.
		in.Key = incident.KeyOf("postmortem", in.ID, in.Title, in.OpenedAt.Format(time.DateOnly))
	case in.OpenedAt.IsZero():
		in.Key = incident.KeyOf("postmortem", in.Title, in.Description)
	}
	return in, nil
}

type document struct {
	path    string
	heading string // the title as written
	fields  map[string]string
	parts   []part
}

func readDocument(name, text string) document {
	parsed := markdown.Parse(text)
	d := document{path: strings.ReplaceAll(name, `\`, "/"), fields: map[string]string{}, parts: outline(parsed.Blocks)}
	for _, f := range parsed.Front {
		d.addField(f.Name, f.Value)
	}
	d.heading = d.field("title")
	for i, p := range d.parts {
		if p.topic == timeline || p.topic == followUp {
			continue
		}
		if name, value, ok := field(p.Block); ok {
			d.addField(name, value)
		}
		if i+1 == len(d.parts) {
			break
		}
		// A value may also stand under a heading, or under the name of its column.
		switch next := d.parts[i+1]; {
		case p.Kind == markdown.Heading && next.Kind != markdown.Heading && p.Level > 1:
			d.addField(p.Text, next.Text)
		case p.Header && len(p.Cells) > 2 && len(next.Cells) == len(p.Cells) && (i+2 == len(d.parts) || d.parts[i+2].Kind != markdown.Row):
			for column, name := range p.Cells {
				d.addField(name, next.Cells[column])
			}
		}
	}
	if i := slices.IndexFunc(d.parts, func(p part) bool { return p.Kind == markdown.Heading }); d.heading == "" && i >= 0 {
		if first := d.parts[i]; first.topic == untitled && (first.Level == 1 || i == 0) {
			d.heading = shorten(first.Text, 2*maxTitle)
		}
	}
	return d
}

// field returns the value of the first of names that the document fills in.
func (d document) field(names ...string) string {
	for _, name := range names {
		if value := d.fields[fieldKey(name)]; value != "" {
			return value
		}
	}
	return ""
}

// addField keeps the first real value of each name.
func (d document) addField(name, value string) {
	if key := fieldKey(name); d.fields[key] == "" && !isPlaceholder(value) {
		d.fields[key] = shorten(value, maxDescription)
	}
}

// fieldKey is the same for "Start time (UTC)" and "start_time".
func fieldKey(name string) string {
	name, _, _ = strings.Cut(name, "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// text joins the opening prose of each topic, without fields and a template's prompts.
func (d document) text(topics ...topic) string {
	const enough = 4000
	var joined strings.Builder
	for _, topic := range topics {
		for _, p := range d.parts {
			if p.topic != topic || p.Kind == markdown.Heading || p.Header || joined.Len() > enough {
				continue
			}
			if _, value, ok := field(p.Block); ok && p.Text != value && (topic == untitled || strings.Count(value, " ") < 4) || isPlaceholder(p.Text) {
				continue
			}
			joined.WriteString(shorten(p.Text, enough))
			if !strings.ContainsAny(p.Text[max(0, len(p.Text)-1):], ".:!") {
				joined.WriteByte('.')
			}
			joined.WriteByte(' ')
		}
	}
	return strings.TrimSpace(joined.String())
}

func (d document) identity(description string) (title, id string) {
	title, id = cleanTitle(d.heading)
	if stated := d.field("incident id", "incident number", "postmortem id", "id", "incident"); isID(stated) {
		id = strings.TrimPrefix(stated, "#")
	}
	named, _ := cleanTitle(d.field("title", "incident title", "incident name"))
	for _, candidate := range []string{title, named, titleFromPath(d.path), firstSentences(description, maxTitle/2)} {
		if !isGeneric(candidate) {
			return shorten(markdown.Plain(candidate), maxTitle), id
		}
	}
	return "", id
}

func (d document) description() string {
	opening := cmp.Or(d.text(summary), d.field("summary", "description"), d.text(untitled))
	return firstSentences(opening+" "+d.text(impact), maxDescription)
}

func (d document) rootCause() string {
	direct := document{parts: slices.DeleteFunc(slices.Clone(d.parts), func(p part) bool {
		return !strings.Contains(strings.ToLower(p.section), "cause")
	})}
	if text := cmp.Or(direct.text(cause), d.field("root cause", "cause")); text != "" {
		return firstSentences(text, maxRootCause)
	}
	text := d.text(summary, cause, untitled, lessons)
	for _, cues := range [][]string{{"root cause was", "root cause of", "root cause is", "cause was"}, {" caused ", "due to", "because", "resulted in"}} {
		for sentence := range english.Sentences(text) {
			if containsAny(sentence, cues...) {
				return shorten(sentence, maxRootCause)
			}
		}
	}
	return ""
}

// shortName returns the first name in a list, and nothing for a sentence.
func shortName(value string) string {
	if i := strings.IndexAny(value, ",;("); i >= 0 {
		value = value[:i]
	}
	if value = strings.Trim(value, " ."); len(value) > maxName || strings.Count(value, " ") > 3 {
		return ""
	}
	return value
}

// check goes by content, for an index.md may be a postmortem and a dated file an empty form.
func (d document) check(in incident.Incident, entries []entry) error {
	sections := 0
	for _, topic := range []topic{summary, impact, cause, timeline, fix} {
		if d.text(topic) != "" {
			sections++
		}
	}
	timed := len(entries) > 1 && entries[len(entries)-1].stamp.HasClock
	dated := !in.OpenedAt.IsZero()
	titleWords := strings.ToLower(d.heading + " " + path.Base(d.path))
	heading, _ := cleanTitle(d.heading)
	unnamed := isGeneric(heading) || isPlaceholder(heading)
	speaksOfTrouble := in.Description != "" && english.Read(in.Description, "").Trouble && (dated || in.RootCause != "")
	switch {
	case strings.Contains(titleWords, "template") && (unnamed || !dated || isGeneric(path.Base(d.path)) && !when.Find(d.path).HasDate()),
		unnamed && !dated && isPlaceholder(d.heading):
		return fmt.Errorf("%w: it is a template", ErrNotPostmortem)
	case in.Title == "":
	case isIndex(d.path):
		if dated && (timed || sections >= 2) {
			return nil
		}
	case timed, dated && sections > 0, sections >= 2 && !unnamed && (len(in.Proposed) > 0 || speaksOfTrouble):
		return nil
	case dated && !unnamed && speaksOfTrouble:
		return nil
	}
	return fmt.Errorf("%w: it has no dated summary, timeline or root cause", ErrNotPostmortem)
}

func (d document) proposals(entries []entry) []incident.Proposal {
	log := story{telling: logbook}
	onset, _ := landmarks(entries)
	for i, e := range entries {
		// A timeline that never names the trouble opens with it.
		log.troubled = log.troubled || onset < 0 && i > 0
		log.entry++
		log.read(e.text)
	}
	found := log.end(true)

	var section story
	for _, p := range d.parts {
		switch {
		case p.Kind == markdown.Heading:
			found, section = append(found, section.end(true)...), story{}
			continue
		case p.topic == timeline || p.topic == followUp || strings.HasPrefix(p.Text, "[ ]"):
			continue
		case p.topic == fix:
			section.telling = resolution
		default:
			section.telling = account
		}
		section.entry++
		section.read(p.Text)
	}
	return choose(append(found, section.end(true)...))
}
