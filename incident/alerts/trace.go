package alerts

import (
	"strings"
	"unicode"

	"dejavu/incident/internal/headline"
)

// isFrame recognises the lines of a stack trace that say where, not what.
func isFrame(line string) bool {
	line = strings.TrimSpace(line)
	if location, ok := strings.CutPrefix(line, "at "); ok { // Java, JavaScript, .NET, Rust
		return strings.HasSuffix(line, ")") || containsAny(location, ") ~[", ") [", ":line ") ||
			strings.Contains(location, "/") && strings.Contains(location, ":")
	}
	first, _, _ := strings.Cut(line, " ")
	isGoCall := strings.HasSuffix(line, ")") && strings.Contains(first, ".") && strings.Contains(first, "(") && !strings.Contains(line, ": ")
	return isGoCall ||
		hasAnyPrefix(line, `File "`, "Traceback (most recent call", "During handling of the above", "The above exception was", "created by ", "[signal ", "--- End of ") ||
		strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, "]:") ||
		strings.HasPrefix(line, "... ") && containsAny(line, " more", " omitted") ||
		strings.Contains(first, ".go:") && (first == line || strings.Contains(line, " +0x")) ||
		strings.HasPrefix(line, "from ") && strings.Contains(line, ":in ") || // Ruby
		strings.HasPrefix(line, "#") && consistsOf(first[1:], digits) && containsAny(line, ".php", " 0x", "{main}")
}

// cutThrown reports whether a line names an exception, as in "java.io.IOException:
// broken pipe", and returns it without the words that runtimes put in front.
func cutThrown(line string) (string, bool) {
	line = strings.TrimSpace(line)
	if rest, found := strings.CutPrefix(line, `Exception in thread "`); found {
		_, line, _ = strings.Cut(rest, `" `)
	}
	for _, prefix := range []string{"Caused by: ", "---> ", "Unhandled exception. ", "Uncaught "} {
		line = strings.TrimPrefix(line, prefix)
	}
	class, _, _ := strings.Cut(line, ":")
	class, _, _ = strings.Cut(class, " [") // Node's error codes
	isQualified := strings.Contains(class, ".") && unicode.IsUpper(rune((class[strings.LastIndexByte(class, '.')+1:] + " ")[0]))
	return line, headline.IsName(class) && (strings.HasSuffix(class, "Error") || strings.HasSuffix(class, "Exception") ||
		isQualified && strings.HasPrefix(line, class+": "))
}

// thrownIn returns the last exception that a stack trace names.
func thrownIn(trace string) string {
	var last string
	for line := range strings.Lines(trace) {
		if thrown, ok := cutThrown(line); ok {
			last = thrown
		}
	}
	return last
}

// isCrash recognises the last words of a runtime, or of the kernel about one.
func isCrash(message string) bool {
	return hasAnyPrefix(message, "panic: ", "fatal error: ", "Segmentation fault") ||
		containsAny(message, "' panicked at ", "Out of memory: Kill", "OutOfMemoryError")
}

// soundsWrong reports whether a message without a level speaks of trouble.
func soundsWrong(message string) bool {
	message = strings.ToLower(message)
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if headline.IsTroubleWord(word) {
			return true
		}
	}
	return containsAny(message, "timed out", "out of memory", "no space left", "too many", "could not", "no such", "reset by peer", "broken pipe")
}
