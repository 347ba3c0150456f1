package markdown

import (
	"html"
	"strings"
	"unicode"
)

// reach bounds the search for a closing mark, which keeps [Plain] linear.
const reach = 600

// Plain returns text on one line, without emphasis, link targets, images and tags.
func Plain(text string) string {
	if isPlain(text) {
		return text
	}
	text = html.UnescapeString(strip(text))
	text = strings.ReplaceAll(text, "\u2011", "-") // a non-breaking hyphen
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// isPlain spares the usual note the work of being taken apart.
func isPlain(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		switch c := text[i]; c {
		case '*', '_', '`', '[', '<', '\\', '&':
			return false
		default:
			if c < ' ' || c >= '~' || c == ' ' && previous == ' ' {
				return false
			}
			previous = c
		}
	}
	return previous != ' '
}

func strip(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); {
		rest := text[i:min(len(text), i+reach)]
		kept, n := rest[:1], 1
		switch rest[0] {
		case '\\':
			if len(rest) > 1 && strings.IndexByte("\\`*_[]()#<>|~-.!", rest[1]) >= 0 {
				kept, n = rest[1:2], 2
			}
		case '`':
			kept, n = code(rest)
		case '*', '_', '~':
			kept, n = emphasis(rest, i > 0 && isWordByte(text[i-1]), i == 0 || text[i-1] == ' ')
		case '!':
			if _, length := link(rest[1:]); length > 1 {
				kept, n = "", 1+length
			}
		case '[':
			kept, n = link(rest)
		case '<':
			kept, n = tag(rest)
		}
		out.WriteString(kept)
		i += n
	}
	return out.String()
}

// Each of the functions below reads the markup at the start of text, and
// returns what to keep of it and how many bytes it took.

func code(text string) (string, int) {
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	if inner, _, ok := strings.Cut(text[ticks:], text[:ticks]); ok {
		return inner, len(inner) + 2*ticks
	}
	return "", ticks
}

func emphasis(text string, afterWord, afterSpace bool) (string, int) {
	n := len(text) - len(strings.TrimLeft(text, text[:1]))
	switch {
	case text[0] == '~':
		// What was struck out was taken back.
		if inner, _, ok := strings.Cut(text[n:], "~~"); ok && n == 2 {
			return "", len(inner) + 4
		}
	case n < len(text) && afterWord && isWordByte(text[n]) && (text[0] == '_' || n == 1):
	case n == 1 && n < len(text) && afterSpace && text[n] == ' ':
	default:
		return "", n
	}
	return text[:n], n
}

func link(text string) (string, int) {
	end := strings.IndexByte(text, ']')
	if end < 0 || text[0] != '[' {
		return "[", 1
	}
	label, rest := text[1:end], text[end+1:]
	closer := -1
	switch {
	case strings.HasPrefix(label, "^"):
		return "", end + 1
	case strings.Contains(label, "["):
	case strings.HasPrefix(rest, "("):
		closer = strings.IndexByte(rest, ')')
	case strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, "[^"):
		closer = strings.IndexByte(rest, ']')
	}
	if closer < 0 {
		return "[", 1
	}
	return strip(label), end + closer + 2
}

func tag(text string) (string, int) {
	inner, _, ok := strings.Cut(text[1:], ">")
	if !ok {
		return "<", 1
	}
	name, _, _ := strings.Cut(strings.Trim(inner, "/"), " ")
	switch strings.ToLower(name) {
	case "br", "p", "div", "li", "ul", "ol", "td", "th", "tr", "table", "details", "summary", "img":
		return " ", len(inner) + 2
	case "a", "b", "i", "u", "em", "strong", "code", "span", "sup", "sub", "kbd":
		return "", len(inner) + 2
	}
	if strings.HasPrefix(inner, "http") {
		return inner, len(inner) + 2
	}
	return "<", 1
}

func isWordByte(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
