package gitlog_test

import (
	"context"
	"fmt"
	"time"

	"dejavu/incident/gitlog"
)

func ExampleRecent() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	changes, err := gitlog.Recent(ctx, ".", time.Now())
	if err != nil {
		fmt.Println("warning:", err)
	}
	for _, change := range changes {
		fmt.Println(change.Ref, change.Summary, change.Files)
	}
}

func ExampleRelative() {
	fmt.Println(gitlog.Relative(context.Background(), "no-repository-here", []string{"./db/../db/pool.py"}))
	// Output: [db/pool.py]
}
