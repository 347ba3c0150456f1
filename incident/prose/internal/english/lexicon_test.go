package english

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVerbsAreKnownInEveryForm(t *testing.T) {
	for spelling, base := range map[string]string{
		"freeing": "free", "applied": "apply", "deploys": "deploy", "flushes": "flush", "rebuilt": "rebuild",
		"canceled": "cancel", "stopping": "stop", "re-created": "re-create", "roll-back": "rollback",
	} {
		assert.Equal(t, base, lookUp(spelling).base, spelling)
	}
}

func TestBaseOfGerund(t *testing.T) {
	for gerund, base := range map[string]string{
		"sharding": "shard", "trimming": "trim", "offloading": "offload", "optimizing": "optimize",
		"caching": "cache", "introducing": "introduce", "filling": "fill", "consolidating": "consolidate", "using": "use",
	} {
		assert.Equal(t, base, baseOfGerund(gerund))
	}
}

func TestSentences(t *testing.T) {
	got := slices.Collect(Sentences("Pods died, e.g. api-1 on v1.2. Why? no idea"))
	assert.Equal(t, []string{"Pods died, e.g. api-1 on v1.2.", "Why?", "no idea"}, got)
}
