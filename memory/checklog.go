package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"dejavu/incident"
)

// A step is an event's place in its chain, and the hash that it names as the one before.
type step struct {
	seq            uint64
	hash, previous Hash
}

// checkLog verifies every event, and warns of what a merge of logs can cause but seldom does.
func (s *Store) checkLog(ctx context.Context, h *Health) error {
	chains := map[incident.Key][]step{}
	var blanks []*entry
	stones := map[incident.Key][]*entry{}
	err := s.readLog(s.lockingEach(ctx), sipSize, wholeLog, func(events []Event) error {
		for _, event := range events {
			hash := event.Hash()
			chains[event.Origin] = append(chains[event.Origin], step{event.Seq, hash, event.Previous})
			if event.Payload == nil {
				blanks = append(blanks, &entry{Event: event, hash: hash})
			} else if event.isBookkeeping() {
				stones[event.Subject] = append(stones[event.Subject], newEntry(event, 0))
			}
		}
		h.Events += len(events)
		return nil
	})
	if err != nil {
		return err
	}
	h.Origins = len(chains)
	for _, origin := range slices.SortedFunc(maps.Keys(chains), incident.Key.Compare) {
		h.checkChain(origin, chains[origin])
	}
	blanks = slices.DeleteFunc(blanks, func(e *entry) bool { return readTombstones(stones[e.Subject]).cover(e) })
	if len(blanks) > 0 {
		h.warn(PartLog, "the text of %d of the events is gone although no forget names them; the first is number %d of origin %s",
			len(blanks), blanks[0].Seq, blanks[0].Origin.Short())
	}
	return nil
}

func (h *Health) checkChain(origin incident.Key, chain []step) {
	slices.SortFunc(chain, func(a, b step) int { return cmp.Compare(a.seq, b.seq) })
	numbers := make(map[Hash]uint64, len(chain))
	for _, s := range chain {
		numbers[s.hash] = s.seq
	}
	var last, missing, firstGap, firstFork, firstBreak uint64
	for _, s := range chain {
		switch {
		case s.seq == last:
			firstFork = cmp.Or(firstFork, s.seq)
		case s.seq > last+1:
			missing, firstGap = missing+s.seq-last-1, cmp.Or(firstGap, last+1)
		case numbers[s.previous] != last:
			firstBreak = cmp.Or(firstBreak, s.seq)
		}
		last = s.seq
	}
	if missing > 0 {
		h.warn(PartLog, "origin %s lacks %d of its events, from number %d; a sync or another copy of the log may have them",
			origin.Short(), missing, firstGap)
	}
	if firstFork > 0 {
		h.warn(PartLog, "origin %s forks at number %d, as when an older copy of a store is written to; both branches count",
			origin.Short(), firstFork)
	}
	if firstBreak > 0 {
		h.warn(PartLog, "number %d of origin %s does not follow the event before it, which was altered or is of another branch",
			firstBreak, origin.Short())
	}
}
