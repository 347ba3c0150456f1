package alerts_test

import (
	"fmt"
	"log"
	"strings"

	"dejavu/incident/alerts"
)

func ExampleRead() {
	pasted := `[FIRING:1] QueueBacklog (mailer)
Labels:
 - alertname = QueueBacklog
 - service = mailer
Annotations:
 - summary = Mail is piling up`

	result, err := alerts.Read(strings.NewReader(pasted), alerts.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, alert := range result.Alerts {
		fmt.Printf("%s (%s, %s)\n", alert.Title, alert.Service, alert.Status)
	}
	// Output: QueueBacklog: Mail is piling up (mailer, firing)
}
