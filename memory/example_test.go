package memory_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"dejavu/incident"
	"dejavu/memory"
)

func Example() {
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, store := context.Background(), memory.New(dir, memory.Options{})

	err = store.Update(ctx, &memory.Command{Author: "oncall"}, func(w *memory.Writer) error {
		key := incident.NewKey()
		w.Open(key, incident.Alert{Title: "Connection pool exhausted", Service: "payments-api"}, nil)
		w.Verdict(key, incident.NewVerdict("Roll back pool config", incident.Worked))
		w.Resolve(key, "", "the pool was halved", nil)
		return nil
	})
	if err != nil {
		fmt.Println(err)
	}

	err = store.View(ctx, func(r *memory.Reader) error {
		for _, in := range r.List(memory.Filter{Text: "connections"}, 10) {
			fmt.Println(in.Title, "-", in.Actions[0].Action, in.Actions[0].Outcome())
		}
		return nil
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: Connection pool exhausted - Roll back pool config worked
}
