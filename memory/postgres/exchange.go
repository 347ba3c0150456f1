package postgres

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"dejavu/incident"
	"dejavu/memory"
)

// A round is one sync. It keeps no record of earlier ones: what each side
// lacks follows from the two logs, so a cut or a restore on either side needs no repair.
type round struct {
	server   *server
	replica  replica
	inbox    *inbox
	report   Report
	progress func(pushed, pulled int)

	toPush, toPull []memory.Link
	// refusal is why the server takes no writes. A standby or a full disk still has news to give.
	refusal error
}

func (r *Remote) exchange(ctx context.Context, server *server, store *memory.Store) (Report, error) {
	in := &inbox{store: store, atOnce: batchEvents}
	if r.Batch > 0 {
		in.atOnce = r.Batch
	}
	round := &round{server: server, replica: replica{store}, inbox: in, progress: r.Progress}
	err := round.run(ctx)
	storing := in.wait()
	round.report.Pulled, round.report.Gaps = in.added, in.gaps
	return round.report, cmp.Or(err, storing, round.refusal, in.rejection())
}

func (r *round) run(ctx context.Context) error {
	theirs, err := r.server.heads(ctx)
	if err != nil {
		return err
	}
	ours, err := r.replica.heads(ctx)
	if err != nil {
		return err
	}
	origins := slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))
	slices.SortFunc(origins, incident.Key.Compare)
	for _, origin := range slices.Compact(origins) {
		agreed, err := r.agreedUpTo(ctx, ours[origin], theirs[origin])
		if err != nil {
			return err
		}
		err = r.compare(ctx,
			startAfter(r.replica, origin, agreed, ours[origin].Seq),
			startAfter(r.server, origin, agreed, theirs[origin].Seq))
		if err != nil {
			return err
		}
	}
	if err := r.push(ctx); err != nil {
		return err
	}
	return r.pull(ctx)
}

// agreedUpTo returns a number up to which both sides have the same events of an
// origin: the end of the shorter chain or, after a fork or a gap, zero.
func (r *round) agreedUpTo(ctx context.Context, last memory.Link, theirs head) (uint64, error) {
	origin, seq := last.Origin, min(last.Seq, theirs.Seq)
	if seq == 0 {
		return 0, nil
	}
	ours, err := r.replica.headAt(ctx, origin, seq)
	if err == nil && theirs.Seq > seq {
		theirs, err = r.server.headAt(ctx, origin, seq)
	}
	if err != nil || ours != theirs {
		return 0, err
	}
	return seq, nil
}

// compare walks both sides' links of one origin in step, and moves the events that only one has.
func (r *round) compare(ctx context.Context, ours, theirs *cursor) error {
	var previous memory.Link
	var previousMoved bool
	for {
		link, holder, err := lowest(ctx, ours, theirs)
		if err != nil || link.Seq == 0 {
			return err
		}
		moved := holder != nil
		if link.Seq == previous.Seq && (moved || previousMoved) {
			r.report.Forks = addPlace(r.report.Forks, link.Origin, link.Seq)
		}
		previous, previousMoved = link, moved

		switch holder {
		case ours:
			if r.toPush = append(r.toPush, link); len(r.toPush) == batchEvents {
				err = r.push(ctx)
			}
		case theirs:
			if r.toPull = append(r.toPull, link); len(r.toPull) == batchEvents {
				err = r.pull(ctx)
			}
		}
		if err != nil {
			return err
		}
	}
}

// lowest takes the next link of two cursors, and returns the one that alone
// has it, or nil if both do. The link is zero when both are at their end.
func lowest(ctx context.Context, a, b *cursor) (link memory.Link, holder *cursor, err error) {
	first, err := a.peek(ctx)
	if err != nil {
		return link, nil, err
	}
	second, err := b.peek(ctx)
	switch {
	case err != nil, first == nil && second == nil:
		return link, nil, err
	case second == nil, first != nil && compareLinks(*first, *second) < 0:
		return a.take(), a, nil
	case first == nil, *first != *second:
		return b.take(), b, nil
	}
	b.take()
	return a.take(), nil, nil
}

// addPlace notes a place, unless its origin has one already. Origins come one after another.
func addPlace(places []Place, origin incident.Key, seq uint64) []Place {
	if len(places) > 0 && places[len(places)-1].Origin == origin {
		return places
	}
	return append(places, Place{origin, seq})
}

func (r *round) push(ctx context.Context) error {
	links := r.toPush
	r.toPush = nil
	for len(links) > 0 && r.refusal == nil {
		events, rest, err := r.replica.read(ctx, links)
		if err != nil {
			return err
		}
		added, err := r.server.push(ctx, events)
		if err != nil && !isRefusal(err) {
			return err
		}
		links, r.refusal = rest, err
		r.report.Pushed += added
		r.tell()
	}
	return nil
}

func (r *round) pull(ctx context.Context) (err error) {
	for len(r.toPull) > 0 && err == nil {
		r.toPull, err = r.server.fetch(ctx, r.toPull, r.inbox.add)
		err = cmp.Or(r.inbox.flush(ctx), err)
		r.tell()
	}
	return err
}

func (r *round) tell() {
	if r.progress != nil {
		r.progress(r.report.Pushed, r.inbox.accepted)
	}
}
