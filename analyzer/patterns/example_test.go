package patterns_test

import (
	"fmt"

	"dejavu/analyzer/patterns"
	"dejavu/seed"
)

func Example() {
	history := patterns.New(seed.History(), patterns.Options{})
	fmt.Println(history.Patterns().Found[0].Text)
	// Output: 8 of 10 attack incidents began on a Tuesday evening
}

func ExampleCheck() {
	for _, in := range patterns.Check(seed.History(), []string{"db/pool.py"})[0].Incidents {
		fmt.Println(in.ID, in.Tie, in.FixedBy)
	}
	// Output:
	// INC-0020 changed-before Roll back pool config
	// INC-0009 changed-before Roll back pool config
	// INC-0004 changed-before Roll back pool config
}
