package prose_test

import (
	"fmt"

	"dejavu/incident"
	"dejavu/incident/prose"
)

func ExamplePropose() {
	in := incident.Incident{Notes: []incident.Note{
		{Text: "Restarted the connection pool. This did not help."},
		{Text: "Pool config rolled back"},
		{Text: "Checkout is healthy again"},
	}}
	for _, p := range prose.Propose(in) {
		fmt.Printf("%s: %s (%q)\n", p.Verdict().Outcome(), p.Action, p.Quote)
	}
	// Output:
	// worked: Roll back pool config ("Pool config rolled back")
	// failed: Restart connection pool ("Restarted the connection pool. This did not help.")
}

func ExamplePostmortem() {
	in, err := prose.Postmortem("2024-03-09-logins.md", []byte(`# Postmortem: Logins fail

## Summary

Nobody could log in. This was fixed by renewing the signing certificate.
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(in.OpenedAt.Format("2 Jan 2006"), "-", in.Title, "-", in.Proposed[0].Action)
	// Output: 9 Mar 2024 - Logins fail - Renew signing certificate
}
