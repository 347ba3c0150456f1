package words

import "strings"

const digits = "0123456789"

// isPodSuffix reports whether a chunk looks like the random end of a pod's
// name, which Kubernetes draws from an alphabet without vowels.
func isPodSuffix(chunk string) bool {
	return (len(chunk) == 5 || len(chunk) >= 8) && chunk != "https" &&
		strings.Trim(chunk, "bcdfghjklmnpqrstvwxz"+digits) == "" && strings.Trim(chunk, digits) != ""
}

// tellingCode returns the code in a chunk with digits, if it holds one that
// names a trouble rather than measures it: 503, 5xx, "exit code 137", ORA-00060.
func tellingCode(previous, before, chunk, after string) (string, bool) {
	if isMeasurement(before, after) {
		return "", false
	}
	lower := strings.ToLower(chunk)
	switch number := strings.TrimSuffix(lower, "s"); {
	case len(number) == 3 && isDigit(number[0]) && number[1:] == "xx":
		return number, true
	case isHTTPError(number) && !strings.HasSuffix(before, "-") && !isComparison(previous):
		return number, true
	case lower == "x509" || lower == "p50" || lower == "p90" || lower == "p95" || lower == "p99":
		return lower, true
	case len(chunk) >= 5 && len(chunk) <= 6 && chunk[0] == 'E' && strings.Trim(chunk[1:], digits) == "":
		return lower, true
	}
	switch previous {
	case "code", "errno", "sqlstate", "ora", "signal", "exit", "status", "cve":
		return lower, len(chunk) <= 6
	}
	// The serial number of a vulnerability follows its year.
	return lower, len(before) >= 9 && strings.EqualFold(before[len(before)-9:len(before)-5], "cve-")
}

// isMeasurement reports whether what touches a number makes it a share, or a
// part of an address, a time or a decimal.
func isMeasurement(before, after string) bool {
	joins := func(mark, digit byte) bool { return (mark == '.' || mark == ':' || mark == ',') && isDigit(digit) }
	return strings.HasPrefix(after, "%") ||
		len(after) >= 2 && joins(after[0], after[1]) ||
		len(before) >= 2 && joins(before[len(before)-1], before[len(before)-2])
}

func isComparison(word string) bool {
	return word == "than" || word == "above" || word == "over" || word == "below" || word == "exceeds"
}

func isHTTPError(number string) bool {
	switch number {
	case "400", "401", "403", "404", "405", "408", "409", "410", "413", "422", "429", "499",
		"500", "501", "502", "503", "504", "507", "520", "521", "522", "524":
		return true
	}
	return false
}

// stableLetters returns what stays the same in a chunk that mixes letters and
// digits: "web" of web03, all of log4j, and nothing of a hash or of 250ms.
func stableLetters(chunk string) string {
	first := strings.IndexAny(chunk, digits)
	head, tail := chunk[:first], strings.TrimLeft(chunk[first:], digits)
	count := len(chunk) - len(head) - len(tail)
	switch {
	case head == "" || strings.ContainsAny(tail, digits):
		return ""
	case len(chunk) >= 6 && strings.Trim(chunk, "abcdefABCDEF"+digits) == "":
		return ""
	case tail != "" && count <= 2, len(head) == 1 && count == 1:
		return chunk
	case tail == "" && len(head) >= 2:
		return head
	}
	return ""
}
