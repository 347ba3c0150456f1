package history_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"dejavu/incident"
	"dejavu/incident/history"
)

func ExampleReadFile() {
	for record, err := range history.ReadFile("testdata/sheet.csv", history.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		if record.Bad != nil {
			log.Fatalf("%s: %v", record.Where, record.Bad)
		}
		fmt.Println(record.Incident.OpenedAt.Format(time.DateOnly), record.Incident.Title)
		for _, verdict := range record.Incident.Actions {
			fmt.Printf("  %s: %s\n", verdict.Outcome(), verdict.Action)
		}
	}
	// Output:
	// 2026-02-14 Disk full
	//   failed: Restart the database
	//   worked: Drop the stale slot
	// 2026-04-03 Queue backlog
	//   worked: Add two workers
}

func ExampleNewWriter() {
	w, err := history.NewWriter(os.Stdout, "jsonl")
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Write(incident.Incident{ID: "INC-1", Title: "Disk full"}); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: {"id":"INC-1","title":"Disk full"}
}
