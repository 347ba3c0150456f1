package model

import "strings"

// These functions take a word in lower case.

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// isNumber leaves out "one", which is a pronoun as often as not.
func isNumber(word string) bool {
	const spelled = ` two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen` +
		` seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety dozen dozens hundred hundreds thousand thousands `
	first, _, _ := strings.Cut(word, "-")
	return strings.Trim(word, "0123456789.,/") == "" || among(spelled, first)
}

// isCounted reports whether a number before the word may count the track record.
func isCounted(word string) bool {
	return among(` times of out incident incidents occurrences cases tries previous earlier past prior similar `, word)
}

func isFrequency(word string) bool { return among(` once twice thrice always never `, word) }

// isConsequence reports whether an order can follow the word, as in "so restart it".
func isConsequence(word string) bool { return among(` so then therefore hence thus `, word) }

// isAdvising reports whether a word recommends something, or says what fixes the trouble.
func isAdvising(word string) bool {
	return among(` should shouldn't must ought need needs require requires try trying consider please let let's you your we`+
		` recommend recommends recommended recommendation advise advised advisable suggested best better worth avoid don't`+
		` fix fixes fixed fixing solve solves solved solution resolve resolves resolved remedy cure cures workaround`+
		` work works worked help helps helped mitigate mitigates mitigated mitigation remediation `, word)
}

// isRemedy reports whether a word is the plain or the -ing form of something that responders do.
// The past tense is left alone, since it is how a cause is told.
func isRemedy(word string) bool {
	const verbs = ` restart reboot bounce recycle roll rollback revert redeploy reinstall rebuild recreate restore reset` +
		` scale resize upgrade downgrade patch failover promote drain cordon evict kill terminate delete remove truncate` +
		` flush purge clear wipe vacuum reindex disable enable rotate renew reroute switch bump raise run rerun execute `
	stem, continuous := strings.CutSuffix(word, "ing")
	if !continuous || stem == "" {
		return among(verbs, word)
	}
	if word == "running" {
		return false // "running out", "long running"
	}
	return among(verbs, stem) || among(verbs, stem+"e") || among(verbs, stem[:len(stem)-1])
}

// opensStatement reports whether a clause that starts with the word cannot be an order.
func opensStatement(word string) bool {
	const openers = ` the a an this that these those it its they their there both each all some many most several multiple no none` +
		` nothing neither one another other such same similar different new recent earlier past previous prior current today` +
		` high low slow heavy full too only also however although though while whereas because since as if when after before` +
		` and but yet in on at for from with without by like unlike given due here now not far which where whose or likely probably possibly `
	inflected := strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") ||
		strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
	return among(openers, word) || inflected
}
