package postgres_test

import (
	"context"
	"fmt"
	"log"

	"dejavu/memory"
	"dejavu/memory/postgres"
)

func ExampleParse() {
	remote, err := postgres.Parse("postgres://oncall:s3cret@db.example.com:5432/dejavu")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(remote)
	// Output: db.example.com:5432/dejavu
}

func ExampleRemote_Sync() {
	remote, err := postgres.Parse("host=db.example.com user=oncall dbname=dejavu")
	if err != nil {
		log.Fatal(err)
	}
	report, err := remote.Sync(context.Background(), memory.New("banks/default", memory.Options{}), "default")
	fmt.Println("pushed", report.Pushed, "pulled", report.Pulled)
	if err != nil {
		log.Fatal(err)
	}
}
