package prose

import (
	"strings"
	"unicode"

	"dejavu/incident/prose/internal/markdown"
	"dejavu/incident/prose/internal/when"
)

// A topic is what a section of a postmortem is for.
type topic int

const (
	untitled topic = iota // under no heading that is known
	summary
	impact
	cause
	timeline
	fix
	lessons
	followUp // also references, attendees and other matter that tells of no action taken
)

// topicOf knows the headings of the common templates. The first match wins.
func topicOf(heading string) topic {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) > 8 {
		return untitled
	}
	text := " " + strings.Join(words, " ") + " "
	switch {
	case containsAny(text, " timeline", " time line", " chronolog", " sequence of events", " event log", " incident log", " course of events"):
		return timeline
	case containsAny(text, " immediate action", " immediate fix", " immediate re", " immediate mit", " actions taken", " steps taken", " what we did ", " what we tried "):
		return fix
	case containsAny(text, " action item", " actionable", " follow up", " followup", " next steps", " prevent", " corrective", " long term", " longer term", " medium term",
		" future", " to do ", " todo", " recommend", " improve", " going forward", " moving forward", " planned", " in progress", " we re doing", " we are doing", " we will", " suggested", " proposed", " possible ",
		" attendees", " references", " appendix", " related ", " recurrence", " backlog check", " reproduce", " expected behavio") || text == " actions " || text == " tasks ":
		return followUp
	case containsAny(text, " lesson", " learn", " went well", " went poorly", " go well", " go so well", " lucky", " takeaway", " conclusion", " gone better"):
		return lessons
	case containsAny(text, " time to "):
		return untitled
	case containsAny(text, " cause"): // also "Cause and resolution", where not every action is a fix
		return cause
	case containsAny(text, " resolution", " resolved ", " resolve ", " mitigat", " remediation", " recovery ", " fix ", " fixed ", " fixes ", " solution ", " workaround", " response "):
		return fix
	case containsAny(text, " contributing", " trigger", " whys ", " why ", " went wrong", " leadup", " lead up", " fault ", " underlying", " rca "):
		return cause
	case containsAny(text, " summary", " overview", " what happened", " tl dr", " tldr", " description", " synopsis", " abstract", " symptom") || text == " problem " || text == " issue ":
		return summary
	case containsAny(text, " impact", " detection"):
		return impact
	}
	return untitled
}

// A part is a block with the topic of the section that it stands in.
type part struct {
	markdown.Block
	topic topic
	// section is the heading that gave the topic.
	section string
}

// outline gives each block its topic. A heading that is not known, such as a
// time of day, continues the section above it.
func outline(blocks []markdown.Block) []part {
	open := []part{{}}
	parts := make([]part, 0, len(blocks))
	for i, block := range blocks {
		if isBareHeading(block) {
			block.Kind, block.Level = markdown.Heading, markdown.BoldLevel
		}
		if block.Kind != markdown.Heading {
			parts = append(parts, labelled(block, open[len(open)-1]))
			continue
		}
		own := topicOf(block.Text)
		stamp, _ := when.Cut(block.Text)
		if i == 0 && block.Level == 1 && strings.Count(block.Text, " ") > 1 {
			own = untitled // the document's title
		}
		if above := open[len(open)-1]; above.topic == timeline && (stamp.HasClock || stamp.HasDay()) {
			parts = append(parts, part{block, timeline, above.section})
			continue
		}
		for open[len(open)-1].Level >= block.Level {
			open = open[:len(open)-1]
		}
		parent, heading := open[len(open)-1], part{block, own, block.Text}
		if own == untitled || parent.holds(heading) {
			heading.topic, heading.section = parent.topic, parent.section
		}
		open, parts = append(open, heading), append(parts, heading)
	}
	return parts
}

// isBareHeading knows a heading that lost its markup, as in text pasted from a word processor.
func isBareHeading(block markdown.Block) bool {
	switch strings.ToLower(block.Text) {
	case "summary", "impact", "timeline", "root cause", "root causes", "resolution", "lessons learned", "action items":
		return block.Kind == markdown.Paragraph
	}
	return false
}

// holds reports whether a section keeps its topic under a sub-heading: the
// "Detection" of a timeline is a phase, and that of a follow-up list is a plan.
func (p part) holds(sub part) bool {
	switch p.topic {
	case timeline:
		return sub.Level < markdown.BoldLevel && sub.topic != followUp && sub.topic != lessons
	case followUp:
		return sub.topic != timeline && !containsAny(strings.ToLower(sub.Text), "immediate", "taken")
	}
	return false
}

// labelled gives a block such as "Root cause: a full disk" the topic of its label.
func labelled(block markdown.Block, section part) part {
	name, value, ok := field(block)
	if own := topicOf(name); ok && own != untitled && section.topic != timeline && section.topic != followUp && strings.Count(value, " ") >= 2 {
		block.Text, block.Cells = value, []string{name, value}
		return part{block, own, name}
	}
	return part{block, section.topic, section.section}
}

// field reads "Name: value", or a table row of those two.
func field(block markdown.Block) (name, value string, ok bool) {
	if len(block.Cells) == 2 {
		name, value = strings.TrimSuffix(block.Cells[0], ":"), block.Cells[1]
	} else {
		name, value, _ = strings.Cut(block.Text, ": ")
	}
	return name, value, value != "" && name != "" && strings.Count(name, " ") < 4 && (name[0] < '0' || name[0] > '9')
}
