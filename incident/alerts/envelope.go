package alerts

import (
	"cmp"
	"encoding/base64"
	"strings"
)

// unwrapText undoes what copying does to a payload: no-break spaces, a Markdown
// code fence, the quotes of a JSON string, and a prompt or comments above it.
func unwrapText(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "\u202f", " ")
	text = unquote(text)
	below := text
	for hasAnyPrefix(strings.TrimLeft(below, " \n"), "$ ", "//", "#") {
		_, below, _ = strings.Cut(strings.TrimLeft(below, " \n"), "\n")
	}
	if above := text[:len(text)-len(below)]; above != "" && looksLikeJSON(below) {
		return strings.Repeat("\n", strings.Count(above, "\n")) + below // errors keep their line numbers
	}
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "$ ") && strings.TrimSpace(rest) != "" {
		return rest
	}
	return text
}

func unquote(text string) string {
	trimmed := strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(trimmed, "```"); ok && strings.Count(inner, "```") == 1 && strings.HasSuffix(inner, "```") {
		inner = strings.TrimSuffix(inner, "```")
		switch language, rest, _ := strings.Cut(inner, "\n"); language {
		case "json", "text", "log", "console":
			return rest
		}
		return inner
	}
	if strings.HasPrefix(trimmed, `"`) {
		if quoted, ok := parseJSON(trimmed); ok {
			return quoted.Str
		}
	}
	return text
}

// openEnvelope reads what SNS, SQS or Pub/Sub carries, and reports whether doc is theirs.
func (r *reading) openEnvelope(doc node) bool {
	switch {
	case doc.has("Records.0.Sns"), doc.has("Records.0.body"):
		for record := range r.records(doc.at("Records")) {
			if sns := record.at("Sns"); sns.IsObject() {
				r.readSNS(sns)
			} else {
				r.open(func() { r.input(record.text("body")) })
			}
		}
	case doc.has("TopicArn", "Type"):
		r.readSNS(doc)
	case doc.has("message.data"):
		message, err := base64.StdEncoding.DecodeString(doc.text("message.data"))
		if err != nil || len(message) == 0 {
			return false
		}
		r.open(func() { r.input(string(message)) })
	default:
		return false
	}
	return true
}

func (r *reading) readSNS(doc node) {
	if strings.HasSuffix(doc.text("Type"), "Confirmation") {
		r.result.Format = cmp.Or(r.result.Format, "cloudwatch")
		r.skip("this is an SNS subscription handshake, not an alert")
		return
	}
	message := doc.text("Message")
	if !looksLikeJSON(message) {
		message = paragraphs(doc.text("Subject"), message)
	}
	r.open(func() { r.input(message) })
}

// open runs read on the contents of an envelope, which may be another one.
func (r *reading) open(read func()) {
	const maxEnvelopes = 5
	if r.opened == maxEnvelopes {
		r.fail("the alert is wrapped in more than the limit of %d envelopes", maxEnvelopes)
		return
	}
	r.opened++
	read()
	r.opened--
}
