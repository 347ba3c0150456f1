package english

import (
	"strings"
	"sync"
)

// A class is a set of the parts that a word can play.
type class uint32

const (
	determiner class = 1 << iota
	preposition
	conjunction // opens a clause
	be
	auxiliary
	adverb
	negation
	modal  // what follows has not happened
	person // can be the one who acts
	pronoun
	trouble
	mishap // marks what was done as the cause
	trying
	starting
	vague   // names no thing in particular
	service // what is restored when an incident ends
	seeing  // introduces what was observed rather than done
	paper   // is handled during an incident and fixes nothing
	finite  // a common verb that is no action
	remedy  // a verb that is seldom anything but a response
	change  // a verb that as often tells the cause or a side matter
	nominal // a verb that also serves as the noun for its action
)

// A form is a set of the inflections that a spelling can be.
type form uint8

const (
	plain form = 1 << iota
	present
	past
	gerund
)

type entry struct {
	class class
	form  form
	base  string // of an action verb
}

// Verbs are listed as "base", or as "base/past/gerund" where the ending is irregular.
const (
	remedies = `abort ban/banned/banning block blacklist blocklist bounce bump bypass cancel/cancelled,canceled/cancelling,canceling
		clean clear compact cordon cycle deactivate decrease delete depool deregister detach direct disable divert double downgrade drain evacuate evict
		expand extend failback failover flush free halt hotfix increase invalidate kill lower patch pause pin/pinned/pinning promote
		prune purge quarantine raise reactivate reattach reboot rebalance rebuild/rebuilt/rebuilding reconfigure recreate recycle redeploy redirect
		reduce reenable regenerate reimage reindex reinstall reissue relaunch reload remount remove renew repair replace replay repoint repool reprovision
		requeue reroute rerun/reran,rerun/rerunning reset/reset/resetting resize restart restore resync retrigger revert revoke rollback rollover
		rotate scale shed/shed/shedding shutdown silence suspend terminate throttle truncate unblock uncordon undo/undid,undone/undoing uninstall
		unlock upsize vacuum`
	changes = `add adjust allocate allow alter apply attach backfill boot change configure copy correct create cut/cut/cutting deploy
		drop/dropped/dropping edit enable exclude execute fix flip/flipped/flipping force generate grant implement install isolate launch limit lock mark merge
		migrate modify move optimize override/overrode,overridden/overriding point populate provision push refresh release rename resume retry
		rework rewrite/rewrote,rewritten/rewriting route run/ran,run/running set/set/setting shift ship/shipped/shipping spawn split/split/splitting
		start stop/stopped/stopping swap/swapped/swapping switch toggle trigger tune tweak update upgrade whitelist
		roll fail shut/shut/shutting turn spin/spun/spinning take/took,taken/taking bring/brought/bringing back`
)

var lexicon = sync.OnceValue(func() map[string]entry {
	words := make(map[string]entry, 2048)
	for class, list := range map[class]string{
		determiner: `a an the our my their its his her this that these those some all both each every any another`,
		preposition: `to from on in of for with by via at into onto across through over under off out up down back as per
			during within without between against around towards behind near due`,
		conjunction: `and or but so then which who that because since while when whenever where whereas after before once until till although though
			however if unless whether thus therefore hence despite meanwhile what why how`,
		be:        `is are was were be been being got gets get isn't aren't wasn't weren't it's we're i'm`,
		auxiliary: `has have had having do does did didn't didnt doesn't doesnt don't hasn't haven't hadn't`,
		adverb:    `also then now again just first next later soon already still even once twice anyway instead too afterwards therefore indeed yet fully only force hard right manual`,
		negation:  `not no never nothing none neither nor without cannot can't couldn't didn't didnt doesn't doesnt don't won't wasn't weren't isn't aren't hasn't haven't hadn't unable`,
		modal: `will would should could can may might must shall if unless whether maybe perhaps please let's we'll i'll need needs want wants
			planning consider considered considering propose proposed proposes suggest suggests suggested suggestion recommend
			recommends recommended discuss discussed discussing hope hoping hopefully expect todo wouldn't shouldn't ought preparing evaluating`,
		person: `we i we've i've we're i'm we'd he she they team teams engineer engineers engineering oncall on-call sre sres ops operator operators admin admins
			responder responders developer developers dba support staff someone vendor provider commander`,
		pronoun: `it them this that these those both one everything`,
		trouble: `alert alerts alerted alerting alarm alarms page paged pages error errors erroring fail fails failed failing failure failures down outage outages
			crash crashes crashed crashing crashlooping crash-looping timeout timeouts timing unavailable unreachable unresponsive unhealthy stuck hung
			hanging broken broke breaks degraded degradation slow latency spike spikes spiked spiking issue issues problem problems incident impact impacted
			affected unable expired expires expire exhausted full high elevated oom notready missing lag backlog warning detected detection
			reports reported reporting complain complaints pending occurrence noticed notices dying died dies lost leak leaked vulnerability breach compromised malicious symptoms firing 500s 502s 503s 504s 5xx 500 502 503 504 404`,
		mishap: `accidentally accidental inadvertently mistakenly unintentionally unintentional unintended unexpectedly incorrectly erroneously wrongly
			causing caused causes breaking broke introduced introducing routine`,
		trying:   `try tries tried trying attempt attempts attempted attempting`,
		starting: `start starts started starting begin begins began begun finished finishes completed initiated initiates kept`,
		vague: `fix fixes mitigation mitigations solution remediation workaround change changes issue issues problem problems incident update updates
			measure measures step steps action actions work thing things cause root potential possible permanent temporary quick manual long-term
			additional full partial initial more persistent further several new underlying necessary corrective bug code pr production prod impact it them this one everything
			error errors less ones most situation process number time scheduled maintenance`,
		service: `service services access functionality traffic connectivity operation operations availability performance system systems
			site everything health normal capacity stability`,
		paper: `incident ticket tickets issue status statuspage investigation investigations call bridge channel meeting postmortem post-mortem
			document documentation docs runbook report email message announcement communication comms severity priority sev
			alert alerts alarm alarms monitoring monitor monitors dashboard dashboards logging test tests testing debugging analysis
			rate rates delay delays latency error errors failure failures attention awareness risk likelihood comment label assignee customers`,
		finite: `shows show showed shown seems seem seemed looks looked appears appeared remains remain remained became becomes become came comes come
			went goes go began begins worked works helped helps fixed fixes resolved resolves solved solves mitigated failed fails caused causes led leads
			resulted results made makes took takes brought brings recovered recovers returned returns complete completed completes finished finishes succeeded
			confirmed confirms verified reported notifies says said found saw noticed identified determined discovered performed initiated done
			improved allowed allows gave persisted persists continued continues stopped restored cleared reduced`,
		seeing: `discover discovers discovered notice notices noticed find finds found see sees saw show shows showed observe observes observed
			realize realized realised confirms notifies warns reports learn learned revealed reveals determined identified`,
		nominal: `rollback restart reboot failover failback revert rollover redeploy downgrade reload rerun rebuild resync reindex`,
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = entry{class: words[word].class | class}
		}
	}
	conjugate(words, remedy, remedies)
	conjugate(words, change, changes)
	return words
})

func conjugate(words map[string]entry, kind class, verbs string) {
	for verb := range strings.FieldsSeq(verbs) {
		base, irregular, _ := strings.Cut(verb, "/")
		stem := strings.TrimSuffix(base, "e")
		third, pasts, gerunds := base+"s", stem+"ed", stem+"ing"
		switch {
		case strings.HasSuffix(base, "ee"):
			gerunds = base + "ing"
		case strings.HasSuffix(base, "y") && !strings.ContainsAny(base[len(base)-2:], "aeo"):
			third, pasts = base[:len(base)-1]+"ies", base[:len(base)-1]+"ied"
		case strings.ContainsAny(base[len(base)-1:], "hsxo"):
			third = base + "es"
		}
		if irregular != "" {
			pasts, gerunds, _ = strings.Cut(irregular, "/")
		}
		for i, spellings := range []string{base, third, pasts, gerunds} {
			for word := range strings.SplitSeq(spellings, ",") {
				words[word] = entry{words[word].class | kind, words[word].form | 1<<i, base}
			}
		}
	}
}

// lookUp classes a lower-case word, by its parts where it is not listed.
func lookUp(word string) entry {
	words := lexicon()
	if found, ok := words[word]; ok {
		return found
	}
	if prefix, rest, ok := strings.Cut(word, "-"); ok {
		switch found := words[rest]; prefix {
		case "re", "force", "hard", "rate", "power", "un", "de", "hot":
			if found.base != "" {
				return entry{found.class&nominal | remedy, found.form, prefix + "-" + found.base}
			}
		case "roll", "fail", "shut":
			return words[prefix+rest]
		}
		return entry{}
	}
	for _, ending := range []string{"error", "exception", "notready", "backoff", "oomkilled"} {
		if strings.HasSuffix(word, ending) {
			return entry{class: trouble}
		}
	}
	if len(word) > 5 && strings.HasSuffix(word, "ly") && word != "anomaly" && word != "assembly" && word != "supply" {
		return entry{class: adverb}
	}
	return entry{}
}

// baseOfGerund guesses the plain form of an unlisted verb from English spelling.
func baseOfGerund(word string) string {
	stem := strings.TrimSuffix(word, "ing")
	n := len(stem)
	if stem[n-1] == stem[n-2] && strings.ContainsAny(stem[n-1:], "bgmnpt") {
		return stem[:n-1]
	}
	for ending := range strings.FieldsSeq("c v u z rg dg ag ng bl pl tl dl gl ns rs as os us is ys at ut ur ir ar id ud od ad ok ak in um ul il ap ib ach") {
		before, ok := strings.CutSuffix(stem, ending)
		// Two vowels, as in "load" and "drain", need no silent e.
		if ok && (!strings.ContainsAny(ending[:1], "aiou") || ending == "as" || strings.TrimRight(before, "aeo") == before) {
			return stem + "e"
		}
	}
	return stem
}
