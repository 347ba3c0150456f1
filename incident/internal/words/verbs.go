package words

// verb returns the one spelling of an operational verb, given its stem.
// Opposites never share a spelling.
func verb(stem string) (string, bool) {
	switch stem {
	case "restart", "bounc", "reboot", "recycl", "relaunch":
		return "restart", true
	case "rollback", "revert", "undo", "backout":
		return "rollback", true
	case "increas", "rais", "bump", "grow", "expand", "enlarg", "extend", "upsiz", "upscal", "scaleup", "boost":
		return "increase", true
	case "decreas", "lower", "reduc", "shrink", "downsiz", "downscal", "scaledown":
		return "decrease", true
	case "enabl", "activ", "reenabl":
		return "enable", true
	case "disabl", "deactiv":
		return "disable", true
	case "clear", "flush", "purg", "clean", "cleanup", "prune", "wipe", "invalid":
		return "clear", true
	case "delet", "remov":
		return "delete", true
	case "kill", "termin", "cancel", "abort":
		return "kill", true
	case "block", "ban", "deni", "blocklist", "denylist", "blacklist":
		return "block", true
	case "rerun", "retri", "retrigg":
		return "retry", true
	case "renew", "reissu":
		return "renew", true
	case "paus", "suspend":
		return "pause", true
	case "resum", "unpaus":
		return "resume", true
	case "stop", "halt", "shutdown":
		return "stop", true
	case "replac", "swap":
		return "replace", true
	case "move", "shift", "switch", "rerout", "redirect":
		return "move", true
	case "failov", "switchov":
		return "failover", true
	case "chang":
		return "change", true
	case "scale", "set", "start", "add", "drain", "rotat", "patch", "reload", "unblock", "upgrad", "downgrad", "cordon", "uncordon":
		return stem, true
	}
	return "", false
}

// phrasalVerb returns the stem of the single verb that a verb and a particle make, or "".
func phrasalVerb(stem, particle string) string {
	switch stem + " " + particle {
	case "roll back", "back out":
		return "rollback"
	case "fail over", "switch over":
		return "failov"
	case "fail back":
		return "failback"
	case "scale up", "scale out", "bump up", "turn up":
		return "increas"
	case "scale down", "scale in", "scale back", "turn down":
		return "decreas"
	case "turn on", "switch on", "toggl on", "flip on":
		return "enabl"
	case "turn off", "switch off", "toggl off", "flip off":
		return "disabl"
	case "clean up", "clear out", "clean out":
		return "clear"
	case "shut down":
		return "stop"
	case "re run", "re tri":
		return "rerun"
	case "re start", "power cycl":
		return "restart"
	case "re enabl":
		return "enabl"
	case "re deploy", "re creat", "re build", "re index", "re attach", "re load":
		return stem + particle
	}
	return ""
}

// present returns the plain form of the irregular verbs that operators use.
func present(word string) string {
	switch word {
	case "ran":
		return "run"
	case "reran":
		return "rerun"
	case "built":
		return "build"
	case "rebuilt":
		return "rebuild"
	case "took", "taken":
		return "take"
	case "undid", "undone":
		return "undo"
	case "grew", "grown":
		return "grow"
	case "shrank", "shrunk":
		return "shrink"
	case "froze", "frozen":
		return "freeze"
	case "brought":
		return "bring"
	case "sent":
		return "send"
	case "spun":
		return "spin"
	case "added", "adding":
		return "add"
	}
	return word
}

// isVague reports whether a stem adds nothing to what an action was.
func isVague(stem string) bool {
	switch stem {
	case "last", "latest", "recent", "manual", "quick", "tri", "affect", "temporarili", "mb", "gb":
		return true
	}
	return false
}
