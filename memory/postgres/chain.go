package postgres

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"

	"dejavu/incident"
	"dejavu/memory"
)

// A batch is bounded in events and in bytes. That bounds a sync's memory,
// what a cut loses, and how long the store is held at a time.
const (
	batchEvents = 4000
	batchBytes  = 8 << 20
)

// A head sums up one origin's events. The last link alone would vouch for a
// whole chain; the count and the checksum also tell of a gap or a shorter branch.
type head struct {
	memory.Link
	events, checksum int64
}

func linkOf(event memory.Event) memory.Link {
	return memory.Link{Origin: event.Origin, Seq: event.Seq, Hash: event.Hash()}
}

// compareLinks orders the links of one origin as both sides list them.
func compareLinks(a, b memory.Link) int {
	return cmp.Or(cmp.Compare(a.Seq, b.Seq), bytes.Compare(a.Hash[:], b.Hash[:]))
}

// A side is a holder of chains: the replica or the server.
type side interface {
	// links returns up to batchEvents links that follow one in its chain.
	links(ctx context.Context, after memory.Link) ([]memory.Link, error)
}

// A cursor walks along one side's chain, a page at a time.
type cursor struct {
	side side
	last memory.Link
	page []memory.Link
	done bool
}

// startAfter returns a cursor on the links past a number, in a chain that ends at end.
func startAfter(side side, origin incident.Key, seq, end uint64) *cursor {
	return &cursor{side: side, last: memory.Link{Origin: origin, Seq: seq + 1}, done: seq >= end}
}

// peek returns the next link, or nil at the end.
func (c *cursor) peek(ctx context.Context) (*memory.Link, error) {
	if len(c.page) == 0 && !c.done {
		var err error
		if c.page, err = c.side.links(ctx, c.last); err != nil {
			return nil, err
		}
		c.done = len(c.page) < batchEvents
	}
	if len(c.page) == 0 {
		return nil, nil
	}
	return &c.page[0], nil
}

// take moves past the link that peek returned.
func (c *cursor) take() memory.Link {
	c.last, c.page = c.page[0], c.page[1:]
	return c.last
}

// A replica is the local side. It holds the store for one page at a time, and never across the network.
type replica struct{ *memory.Store }

func (r replica) links(ctx context.Context, after memory.Link) (links []memory.Link, err error) {
	err = r.View(ctx, func(bank *memory.Reader) error {
		for link := range bank.Chain(after.Origin, after.Seq) {
			if len(links) == batchEvents {
				break
			}
			if compareLinks(link, after) > 0 {
				links = append(links, link)
			}
		}
		return nil
	})
	return links, err
}

// heads returns the last link of every origin.
func (r replica) heads(ctx context.Context) (map[incident.Key]memory.Link, error) {
	heads := map[incident.Key]memory.Link{}
	err := r.View(ctx, func(bank *memory.Reader) error {
		for _, link := range bank.Heads() {
			heads[link.Origin] = link
		}
		return nil
	})
	return heads, err
}

// headAt sums up an origin's events as far as a number.
func (r replica) headAt(ctx context.Context, origin incident.Key, seq uint64) (head, error) {
	var h head
	for chain := startAfter(r, origin, 0, seq); ; {
		if link, err := chain.peek(ctx); link == nil || link.Seq > seq {
			return h, err
		}
		h.Link = chain.take()
		h.events++
		h.checksum += int64(binary.BigEndian.Uint32(h.Hash[:]))
	}
}

// read returns the events at as many of the links as fill a batch, and the links that are left.
func (r replica) read(ctx context.Context, links []memory.Link) (events []memory.Event, rest []memory.Link, err error) {
	err = r.View(ctx, func(bank *memory.Reader) error {
		for size := 0; len(links) > 0 && size < batchBytes; links = links[1:] {
			if event, ok := bank.Event(links[0]); ok {
				events, size = append(events, event), size+len(event.Payload)
			}
		}
		return nil
	})
	return events, links, err
}
