package alerts

import "strings"

// findRunbook returns the first link that follows, or holds, the word runbook or playbook on its line.
func findRunbook(text string) string {
	for line := range strings.Lines(clip(text, 4*maxDescription)) {
		for rest := line; ; {
			before, link, after := cutLink(rest)
			if link == "" {
				break
			}
			if mentionsRunbook(before) || mentionsRunbook(link) {
				return link
			}
			rest = after
		}
	}
	return ""
}

func mentionsRunbook(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "runbook") || strings.Contains(text, "playbook")
}

// cutLink splits text around its first web address.
func cutLink(text string) (before, link, after string) {
	for start := 0; ; start += len("http") {
		next := strings.Index(text[start:], "http")
		if next < 0 {
			return text, "", ""
		}
		start += next
		if link = text[start:]; !isLink(link) {
			continue
		}
		if end := strings.IndexAny(link, " \t\n\"'<>|)]"); end >= 0 {
			link = link[:end]
		}
		link = strings.TrimRight(link, ".,;")
		return text[:start], link, text[start+len(link):]
	}
}

func isLink(text string) bool {
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}
