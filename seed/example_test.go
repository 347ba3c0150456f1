package seed_test

import (
	"fmt"
	"log"

	"dejavu/seed"
)

func Example() {
	scenario, err := seed.Find(seed.DefaultScenario)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(seed.History()), "incidents, then:", scenario.Alert.Title)
	// Output: 32 incidents, then: Checkout 500s: DB connection pool exhausted (payments-api)
}
