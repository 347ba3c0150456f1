package redact_test

import (
	"fmt"
	"log"

	"dejavu/incident/redact"
)

func Example() {
	r, err := redact.New([]string{`customer-\d+`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Text("customer-42 cannot reach postgres://app:hunter2@db/shop since 1a2b3c4"))
	fmt.Println(redact.Copy(r, map[string]string{"db_password": "hunter2", "env": "prod"}))
	// Output:
	// [redacted] cannot reach postgres://app:[redacted]@db/shop since 1a2b3c4
	// map[db_password:[redacted] env:prod]
}
