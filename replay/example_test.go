package replay_test

import (
	"fmt"

	"dejavu/analyzer"
	"dejavu/replay"
	"dejavu/seed"
)

func Example() {
	alert := seed.Scenarios()[0].Alert
	question := analyzer.Question{Alert: alert, Now: alert.StartedAt}

	for _, frame := range replay.Of(seed.History()).Replay(question, 0, 5, 20) {
		first := frame.Advice.DoFirst[0]
		fmt.Printf("%2d incidents: %s (worked %d of %d)\n", frame.Window, first.Action, first.Worked, first.Tried)
	}
	// Output:
	//  0 incidents: Restart connection pool (worked 0 of 0)
	//  5 incidents: Roll back pool config (worked 1 of 1)
	// 20 incidents: Roll back pool config (worked 3 of 4)
}
