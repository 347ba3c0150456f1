package memory

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"time"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// Census returns the size of the bank. Its lengths are valid while the reader is.
func (r *Reader) Census() incident.Census {
	row := r.tables[stateTable].get([]byte(censusKey))
	incidents, first := binary.Uvarint(row)
	profiles, second := binary.Uvarint(row[first:])
	return incident.Census{Incidents: int(incidents), Profiles: int(profiles), Lengths: row[first+second:]}
}

// Postings yields the profiles that have a term.
func (r *Reader) Postings(term string) iter.Seq[incident.Posting] {
	return func(yield func(incident.Posting) bool) {
		prefix := postingsPrefix(term)
		for key, row := range r.tables[postingsTable].scan(prefix) {
			base := incident.ProfileID(binary.BigEndian.Uint32(key[len(prefix):])) << blockBits
			for ; len(row) >= 2; row = row[2:] {
				packed := binary.BigEndian.Uint16(row)
				if !yield(incident.Posting{Profile: base + incident.ProfileID(packed>>placeBits), Place: incident.Place(packed & (1<<placeBits - 1))}) {
					return
				}
			}
		}
	}
}

// Spread returns how many profiles have a term in their alerts.
func (r *Reader) Spread(term string) int {
	spread, _ := binary.Uvarint(r.tables[spreadsTable].get([]byte(term)))
	return int(spread)
}

// Services returns the services on which anything has fired, sorted.
func (r *Reader) Services() []string {
	var services []string
	for key := range r.tables[spreadsTable].scan([]byte(incident.ServiceTag)) {
		services = append(services, string(key[len(incident.ServiceTag):]))
	}
	return services
}

// Profile returns the profile with an id that a posting gave.
func (r *Reader) Profile(id incident.ProfileID) incident.Profile {
	return decodeProfile(r.tables[profilesTable].get(profileKey(id)))
}

// ProfileID returns the id of the profile with a signature, if there is one.
func (r *Reader) ProfileID(signature incident.Signature) (incident.ProfileID, bool) {
	row := r.tables[numbersTable].get(signature[:])
	if row == nil {
		return 0, false
	}
	return incident.ProfileID(binary.BigEndian.Uint32(row)), true
}

// Precedents returns the newest precedents on one shelf of some profiles, up to limit, newest first.
func (r *Reader) Precedents(signatures []incident.Signature, shelf incident.Shelf, limit int) []*incident.Precedent {
	// One cursor a profile, kept in order, so that only the rows that are returned are read.
	type run struct {
		cursor           *cursor
		prefix, key, row []byte
	}
	table := &r.tables[precedentsTable]
	var runs []run
	enqueue := func(next run) {
		if bytes.HasPrefix(next.key, next.prefix) {
			at, _ := slices.BinarySearchFunc(runs, next, func(a, b run) int {
				return bytes.Compare(b.key[len(b.prefix):], a.key[len(a.prefix):])
			})
			runs = slices.Insert(runs, at, next)
		}
	}
	for _, signature := range signatures {
		if table.tx != nil {
			first := run{cursor: table.cursor(), prefix: shelfPrefix(signature, shelf)}
			first.key, first.row = first.cursor.Seek(first.prefix)
			enqueue(first)
		}
	}
	var precedents []*incident.Precedent
	for len(runs) > 0 && len(precedents) < limit {
		newest := runs[len(runs)-1]
		precedents = append(precedents, decodePrecedent(newest.key, newest.row))
		runs = runs[:len(runs)-1]
		newest.key, newest.row = newest.cursor.Next()
		enqueue(newest)
	}
	return precedents
}

func shelfPrefix(signature incident.Signature, shelf incident.Shelf) []byte {
	return append(signature[:], byte(shelf))
}

// precedentKey sorts a shelf as incident.NewestFirst does.
func precedentKey(signature incident.Signature, shelf incident.Shelf, p incident.Precedent) []byte {
	age := binary.BigEndian.AppendUint64(nil, ^binary.BigEndian.Uint64(timeKey(p.OpenedAt)))
	return slices.Concat(shelfPrefix(signature, shelf), age, p.Key[:])
}

// Corrections returns what people have said to overrule recall.
func (r *Reader) Corrections() incident.Corrections {
	type datedLink struct {
		incident.KindLink
		at time.Time
	}
	var links []datedLink
	signatures := &r.tables[signaturesTable]
	for key, value := range r.tables[linksTable].scan(nil) {
		from, to := incident.Key(key), trailingKey(key)
		if a, b := signatures.get(from[:]), signatures.get(to[:]); a != nil && b != nil {
			row := wire.NewDecoder(value)
			link := datedLink{incident.KindLink{A: incident.Signature(a), B: incident.Signature(b)}, row.Time()}
			row.Flags(&link.Same)
			links = append(links, link)
		}
	}
	slices.SortStableFunc(links, func(a, b datedLink) int { return cmp.Compare(a.at.Unix(), b.at.Unix()) })

	corrections := incident.Corrections{Actions: r.ActionRules()}
	for _, link := range links {
		corrections.Links = append(corrections.Links, link.KindLink)
	}
	return corrections
}

// ActionRules returns the merges and splits of actions, oldest first.
func (r *Reader) ActionRules() []incident.ActionRule {
	var rules []incident.ActionRule
	for _, e := range r.story(actionsSubject()) {
		if e.Type == actionsRuled {
			rule := *e.says.Rule
			rule.At, rule.By = e.says.At, e.Author
			rules = append(rules, rule)
		}
	}
	return rules
}
