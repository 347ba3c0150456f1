package analyzer

import (
	"slices"
	"strings"

	"dejavu/incident"
)

// A family is a common sort of trouble, and what people usually try.
type family struct {
	// signs are the stems, or pairs of them, that point to it, separated by commas.
	signs string
	steps [3]string
}

// families is ordered from the specific to the vague, since the first of equals wins:
// an exhausted pool that shows as 500s is a pool problem.
var families = [...]family{
	{"connect pool,databas pool,pool exhaust,pool timeout,mani connect,max connect,pgbouncer,hikari,connect limit,connect slot",
		[3]string{"Restart connection pool", "Restart service", "Increase pool size"}},
	{"credenti stuf,brute forc,password spray,fail login,login fail,login attempt,account takeov,stuf",
		[3]string{"Per-IP rate limit", "Require a CAPTCHA or second factor at login", "Reset the passwords of affected accounts"}},
	{"port scan,scanner,vulner scan,sql inject,path travers,ddos,syn flood,scrape attack",
		[3]string{"Block the source addresses", "Check the access logs for requests that succeeded", "Close the exposed ports or paths"}},
	{"certif,x509,tls handshak",
		[3]string{"Check the certificate's expiry and chain", "Renew the certificate", "Reload the servers that hold it"}},
	{"dns,nxdomain,servfail,coredn,not host,name resolut",
		[3]string{"Query each resolver directly", "Roll back the last DNS change", "Restart the resolver"}},
	{"crash loop,crashloop,crashloopbackoff,back off,restart loop,keep restart",
		[3]string{"Read the logs of the previous container", "Roll back the last deploy", "Check its config, secrets and probes"}},
	{"disk,filesystem,inod,space left,enospc,volum fill,volum full,disk space",
		[3]string{"Find what is growing", "Clear old logs and temporary files", "Expand the volume"}},
	{"memori,oom,oomkil,heap,swap",
		[3]string{"Restart service", "Increase memory limit", "Roll back the last deploy"}},
	{"replic,replica lag,standbi,wal,binlog",
		[3]string{"Look for long queries on the primary and the replica", "Check the replica's disk and network", "Move reads off the lagging replica"}},
	{"queue,backlog,consum lag,consum,dead letter,dlq,unack",
		[3]string{"Check that the consumers are running", "Scale up consumers", "Set aside a message that keeps failing"}},
	{"cpu,throttl,load averag",
		[3]string{"Find the busiest process", "Scale up replicas", "Roll back the last deploy"}},
	{"slow,p99,p95,timeout,time out,respons time,deadlin exceed",
		[3]string{"Check the latency of its dependencies", "Roll back the last deploy", "Scale up replicas"}},
	{"5xx,500,502,503,504,error rate,bad gateway,server error",
		[3]string{"Roll back the last deploy", "Check the health of its dependencies", "Restart service"}},
}

var anyTrouble = [3]string{"Check what changed in the last hours", "Read the service's recent error logs", "Check the health of its dependencies"}

// playbook returns the usual steps for an alert's family, less those that are ruled out.
func playbook(alert incident.Alert, ruledOut func(action string) bool) []Suggestion {
	steps := anyTrouble
	if found := familyOf(alert.Name() + " " + alert.Title); found != nil {
		steps = found.steps
	} else if found := familyOf(alert.Description); found != nil {
		steps = found.steps
	}
	suggestions := []Suggestion{}
	for _, step := range slices.DeleteFunc(steps[:], ruledOut) {
		suggestions = append(suggestions, Suggestion{Action: step, Generic: true, WorkedIn: []string{}, FailedIn: []string{}})
	}
	return suggestions
}

func familyOf(text string) *family {
	stems := " " + strings.Join(incident.Terms(text), " ") + " "
	for i := range families {
		for sign := range strings.SplitSeq(families[i].signs, ",") {
			if strings.Contains(stems, " "+sign+" ") {
				return &families[i]
			}
		}
	}
	return nil
}
