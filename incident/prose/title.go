package prose

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"dejavu/incident/prose/internal/when"
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const (
	genre  = `(?:(?:incident|outage|blameless) )?(?:post[- ]?mortem|post[- ]incident (?:review|report)|root cause analysis|retrospective|rca|pir)(?: report)?|incident (?:report|review|documentation)`
	marks  = " :|,/-–—"
	ticket = `[A-Z]{2,10}[-_]?\d+(?:[-_]\d+)*`
)

var (
	genrePrefix = lazy(`(?i)^\[?(?:(?:` + genre + `)\b\]?(?: (?:for|of|on)\b(?: the\b)?)?|incident ?[:–—-] )`)
	genreSuffix = lazy(`(?i)[ (\[](?:` + genre + `)[)\]]?$`)
	// An id in a title is set off from it, which tells "INC-12: Slow search" from "EC2 outage".
	idInTitle   = lazy(`^\[(` + ticket + `)\]|^(` + ticket + `)(?::| [-–—|] )|^(?i:incident) #?(` + ticket + `|\d+)(?::| [-–—|] )|[(\[](?:(?i:incident) #?(\d+)|(` + ticket + `))[)\]]$`)
	idAlone     = lazy(`^#?[A-Za-z0-9][\w./-]{0,39}$`)
	placeholder = lazy(`(?i)\byyyy|\bhh:mm|\{\{|^\{[^"]*\}$|\btb[ad]\b|\bxx+\b|^[<\[].*[>\]]$|^(?:briefly |please )?(?:describe|explain|summari[sz]e|include|provide|list|write|insert|fill|outline|detail)\b|^an? (?:short|brief) |\?$|\bgoes here\b`)
)

// isPlaceholder reports whether text is a template's prompt or blank.
func isPlaceholder(text string) bool {
	const longest = 400
	return len(text) <= longest && placeholder().MatchString(text)
}

// cleanTitle removes what a title says of the document rather than of the
// incident, and returns the id that it carried, if any.
func cleanTitle(title string) (clean, id string) {
	title = strings.NewReplacer("( )", "", "[ ]", "").Replace(when.Without(shorten(title, 2*maxTitle)))
	title = strings.TrimLeftFunc(title, func(r rune) bool { return unicode.In(r, unicode.So, unicode.Mn) })
	for range 3 { // id, genre and date come in any order
		title = strings.Trim(strings.Join(strings.Fields(title), " "), marks)
		if m := idInTitle().FindStringSubmatch(title); m != nil && isID(strings.Join(m[1:], "")) {
			title, id = strings.Replace(title, m[0], "", 1), strings.Join(m[1:], "")
		}
		title = genreSuffix().ReplaceAllString(genrePrefix().ReplaceAllString(strings.Trim(title, marks), ""), "")
	}
	for _, dangling := range []string{" on", " of", " from"} {
		title = strings.TrimSuffix(strings.Trim(title, marks), dangling)
	}
	return title, id
}

// isID tells an identifier from a date, a template's zeros, a product such as EC2 and a public advisory.
func isID(text string) bool {
	const digits = "0123456789"
	if !idAlone().MatchString(text) || !strings.ContainsAny(text, digits[1:]) || isPlaceholder(text) {
		return false
	}
	if stamp, _ := when.Cut(text); stamp.HasDay() {
		return false
	}
	switch letters := strings.TrimRight(text, digits+"-_"); strings.ToUpper(letters) {
	case "CVE", "HTTP", "SEV", "P":
		return false
	default:
		return letters == "" || len(text)-len(letters) > 1
	}
}

// titleFromPath words a file's name, or its folder's where the file is an index.
func titleFromPath(name string) string {
	base := path.Base(name)
	if extension := path.Ext(base); !strings.Contains(extension, " ") {
		base = strings.TrimSuffix(base, extension)
	}
	if isIndex(name) {
		base = path.Base(path.Dir(name))
	}
	base, _ = cleanTitle(base)
	base, _ = cleanTitle(strings.NewReplacer("-", " ", "_", " ").Replace(base))
	return base
}

func isIndex(name string) bool {
	base, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	return base == "readme" || strings.TrimPrefix(base, "_") == "index"
}

// isGeneric reports whether a title names only a kind of document.
func isGeneric(title string) bool {
	for _, word := range strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch strings.TrimSuffix(word, "s") {
		case "template", "postmortem", "post", "mortem", "incident", "report", "review", "title", "name", "draft", "of", "the", "short", "here",
			"yyyy", "mm", "dd", "date", "readme", "index", "summary", "blameless", "md":
		default:
			return false
		}
	}
	return true
}
