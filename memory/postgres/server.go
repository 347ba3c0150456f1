package postgres

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"dejavu/incident"
	"dejavu/memory"
)

//go:embed schema.sql
var schema string

// schemaVersion is the version that schema.sql creates.
const schemaVersion = 1

// ensureSchema looks before it creates, so that a role that may only use the tables can sync.
func (s *server) ensureSchema(ctx context.Context) error {
	return s.call(ctx, func(ctx context.Context) error {
		var exists bool
		err := s.conn.QueryRow(ctx,
			`select exists (select from pg_catalog.pg_tables where schemaname = 'dejavu' and tablename = 'version')`).Scan(&exists)
		if err == nil && !exists {
			_, err = s.conn.Exec(ctx, schema)
		}
		var version int
		if err == nil {
			err = s.conn.QueryRow(ctx, `select coalesce(max(version), 0) from dejavu.version`).Scan(&version)
		}
		if version > schemaVersion {
			return fmt.Errorf("%w: its schema has version %d and this one knows %d; upgrade dejavu", ErrTooNew, version, schemaVersion)
		}
		return err
	})
}

// query calls each after scanning every row into the destinations. The bank is the parameter $1.
func (s *server) query(ctx context.Context, sql string, args, into []any, each func() error) error {
	return s.call(ctx, func(ctx context.Context) error {
		rows, _ := s.conn.Query(ctx, sql, append([]any{s.bank}, args...)...) // the rows carry its error
		_, err := pgx.ForEachRow(rows, into, each)
		return err
	})
}

// A linkRow is a link as the driver scans it.
type linkRow struct {
	origin, hash []byte
	seq          uint64
}

func (r *linkRow) link() (memory.Link, error) {
	if len(r.origin) != len(incident.Key{}) || len(r.hash) != len(memory.Hash{}) {
		return memory.Link{}, fmt.Errorf("%w: the server has a row whose origin or hash is not one", memory.ErrBadEvent)
	}
	return memory.Link{Origin: incident.Key(r.origin), Seq: r.seq, Hash: memory.Hash(r.hash)}, nil
}

// heads returns the head of every origin.
func (s *server) heads(ctx context.Context) (map[incident.Key]head, error) {
	heads := map[incident.Key]head{}
	var row linkRow
	var h head
	err := s.query(ctx, `select origin, seq, hash, events, checksum from dejavu.heads where bank = $1`,
		nil, []any{&row.origin, &row.seq, &row.hash, &h.events, &h.checksum}, func() (err error) {
			h.Link, err = row.link()
			heads[h.Origin] = h
			return err
		})
	return heads, err
}

// headAt returns what an origin's head would be without its events past a number. It reads only those.
func (s *server) headAt(ctx context.Context, origin incident.Key, seq uint64) (head, error) {
	row := linkRow{origin: origin[:]}
	var h head
	err := s.query(ctx, `
		select last.seq, last.hash, h.events - later.events, (h.checksum - later.checksum)::bigint
		from dejavu.heads h,
			(select seq, hash from dejavu.events where bank = $1 and origin = $2 and seq <= $3
				order by seq desc, hash desc limit 1) last,
			(select count(*) as events, coalesce(sum(dejavu.checksum(hash)), 0) as checksum
				from dejavu.events where bank = $1 and origin = $2 and seq > $3) later
		where h.bank = $1 and h.origin = $2`,
		[]any{origin[:], seq}, []any{&row.seq, &row.hash, &h.events, &h.checksum}, func() (err error) {
			h.Link, err = row.link()
			return err
		})
	return h, err
}

// links returns a page of the links that follow one in its chain.
func (s *server) links(ctx context.Context, after memory.Link) ([]memory.Link, error) {
	var links []memory.Link
	row := linkRow{origin: after.Origin[:]}
	err := s.query(ctx, `
		select seq, hash from dejavu.events where bank = $1 and origin = $2 and (seq, hash) > ($3, $4)
		order by seq, hash limit $5`,
		[]any{after.Origin[:], after.Seq, after.Hash[:], batchEvents}, []any{&row.seq, &row.hash}, func() error {
			link, err := row.link()
			links = append(links, link)
			return err
		})
	return links, err
}

// fetch calls each, in order, with the event at as many of the links as fill a batch,
// or with why it is not to be believed. It returns the links that are left.
func (s *server) fetch(ctx context.Context, links []memory.Link, each func(memory.Event, error)) (rest []memory.Link, err error) {
	var origins, hashes [][]byte
	var seqs []uint64
	for _, link := range links {
		origins, seqs, hashes = append(origins, link.Origin[:]), append(seqs, link.Seq), append(hashes, link.Hash[:])
	}
	var number int
	var envelope, payload []byte
	// The limit keeps the planner to one index look-up a link, however stale its statistics.
	err = s.query(ctx, `
		select number, envelope, payload from (
			select w.number, e.envelope, e.payload, sum(e.size) over (order by w.number) - e.size as before
			from unnest($2::bytea[], $3::bigint[], $4::bytea[]) with ordinality w (origin, seq, hash, number),
				lateral (select envelope, payload, coalesce(octet_length(payload), 0) as size from dejavu.events
					where bank = $1 and origin = w.origin and seq = w.seq and hash = w.hash limit 1) e
		) found where before < $5 order by number`,
		[]any{origins, seqs, hashes, batchBytes}, []any{&number, &envelope, &payload}, func() error {
			if number < 1 || number > len(links) {
				return errors.New("the server sent an event that was not asked for")
			}
			each(verified(links[number-1], envelope, payload))
			rest = links[number:]
			return nil
		})
	return rest, err
}

// verified returns the event that the server keeps at a link. Its error is a [memory.ErrBadEvent].
func verified(link memory.Link, envelope, payload []byte) (memory.Event, error) {
	var event memory.Event
	bad := func(fault string) (memory.Event, error) {
		return event, fmt.Errorf("%w: number %d of origin %s: %s", memory.ErrBadEvent, link.Seq, link.Origin.Short(), fault)
	}
	switch {
	case event.UnmarshalBinary(envelope) != nil || linkOf(event) != link:
		return bad("its envelope does not match its hash")
	case payload == nil && !event.Erasable():
		return bad("its payload is missing")
	}
	event.Payload = payload
	return event, event.Verify()
}

// push stores events, erases what their tombstones cover, and returns how many were new.
func (s *server) push(ctx context.Context, events []memory.Event) (added int, err error) {
	var (
		origins, hashes, subjects, envelopes, payloads, erasedSubjects, erasedHashes [][]byte

		seqs      []uint64
		erasables []bool
	)
	for _, event := range events {
		all, some := event.Erases()
		if all {
			erasedSubjects, erasedHashes = append(erasedSubjects, event.Subject[:]), append(erasedHashes, []byte{})
		}
		for _, hash := range some {
			erasedSubjects, erasedHashes = append(erasedSubjects, event.Subject[:]), append(erasedHashes, hash[:])
		}
		hash := event.Hash()
		origins, seqs, hashes = append(origins, event.Origin[:]), append(seqs, event.Seq), append(hashes, hash[:])
		subjects, erasables = append(subjects, event.Subject[:]), append(erasables, event.Erasable())
		payloads, event.Payload = append(payloads, event.Payload), nil
		envelope, err := event.MarshalBinary()
		if err != nil {
			return 0, err
		}
		envelopes = append(envelopes, envelope)
	}

	// Pushes take turns by a lock, and must see what its last holder wrote whatever the default isolation.
	var batch pgx.Batch
	batch.Queue(`begin isolation level read committed`)
	batch.Queue(`select dejavu.push($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		s.bank, origins, seqs, hashes, subjects, erasables, envelopes, payloads, erasedSubjects, erasedHashes,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&added) })
	batch.Queue(`commit`)
	err = s.call(ctx, func(ctx context.Context) error {
		err := s.conn.SendBatch(ctx, &batch).Close()
		if isRefusal(err) {
			_, _ = s.conn.Exec(ctx, `rollback`) // if this fails, so does the next call
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// isRefusal reports whether the server turned a statement down, which leaves the connection usable.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.SeverityUnlocalized == "ERROR"
}
