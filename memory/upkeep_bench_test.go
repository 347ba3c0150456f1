package memory

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var benchIncidents = flag.Int("incidents", 10_000, "the size of the simulated bank in BenchmarkUpkeep")

// BenchmarkUpkeep times each job, and the longest that a write took meanwhile.
func BenchmarkUpkeep(b *testing.B) {
	bank, records := newBank(b), history(*benchIncidents)
	for i := range records {
		records[i].Title += fmt.Sprintf(" in %c%c%c", 'a'+i%23, 'a'+i%19, 'a'+i%17)
	}
	for batch := range slices.Chunk(records, batchSize) {
		bank.load(batch...)
	}
	for _, job := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"none", func(context.Context) error { time.Sleep(time.Second); return nil }},
		{"backup", bank.Backup},
		{"scrub", bank.Scrub},
		{"check", func(ctx context.Context) error { _, err := bank.Check(ctx); return err }},
	} {
		b.Run(job.name, func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				done := make(chan error, 1)
				go func() { done <- job.run(b.Context()) }()
				for ; len(done) == 0; time.Sleep(20 * time.Millisecond) {
					start := time.Now()
					bank.write(func(w *Writer) { w.AddFact(key(start.String()), NewFact{Text: "meanwhile"}) })
					longest = max(longest, time.Since(start))
				}
				require.NoError(b, <-done)
			}
			b.ReportMetric(float64(longest.Milliseconds()), "ms/slowest-write")
		})
	}
}
