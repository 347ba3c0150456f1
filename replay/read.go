package replay

import (
	"context"
	"slices"

	"dejavu/incident"
	"dejavu/memory"
)

// readBatch is how many incidents are read while writers wait.
const readBatch = 256

// Read returns enough of a bank's history for windows of up to a size, which may be [All].
// It holds the bank for one short batch at a time.
func Read(ctx context.Context, store *memory.Store, size int) (*History, error) {
	h := &History{}
	var keys []incident.Key
	err := store.View(ctx, func(r *memory.Reader) error {
		keys, h.rules = r.Keys(), r.ActionRules()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(keys, readBatch) {
		err := store.View(ctx, func(r *memory.Reader) error {
			for _, key := range batch {
				if revisions := r.Revisions(key); len(revisions) > 0 { // it may have been forgotten meanwhile
					h.lives = append(h.lives, revisions)
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		if len(h.lives) > size && h.reachesPast(size) {
			break
		}
	}
	slices.SortStableFunc(h.lives, byOpening)
	return h, nil
}

// reachesPast reports whether the incidents still to be read are too late to bear on a window.
func (h *History) reachesPast(size int) bool {
	slices.SortStableFunc(h.lives, byOpening)
	_, next := h.oldest(size)
	return next != nil && h.lives[len(h.lives)-1].opened().Unix() > next.opened().Unix()
}
