package memory

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// A term's postings are kept in blocks of 4,096 profile ids, so that a write
// touches one small row. Each is two bytes: the id within the block, then the place.
const (
	blockBits = 12
	placeBits = 2
)

const censusKey = "census"

// A profileChange is a profile as stored and as it is becoming.
type profileChange struct {
	id       incident.ProfileID
	old, now incident.Profile
}

// changeProfile adds an incident's profile to the sum with its signature, or takes it out.
func (x *indexer) changeProfile(one incident.Profile, add bool) {
	change := x.profiles[one.Signature]
	if change == nil {
		change = &profileChange{}
		if row := x.tables[numbersTable].get(one.Signature[:]); row != nil {
			change.id = incident.ProfileID(binary.BigEndian.Uint32(row))
			change.old = x.Profile(change.id)
		}
		change.now = change.old
		if x.profiles == nil {
			x.profiles = map[incident.Signature]*profileChange{}
		}
		x.profiles[one.Signature] = change
	}
	switch {
	case !add:
		change.now = change.now.Minus(one)
	case change.now.Size == 0:
		change.now = one
	default:
		change.now = change.now.Plus(one)
	}
}

// settleProfiles writes the changed profiles, with their postings and the census.
func (x *indexer) settleProfiles() {
	if len(x.profiles) == 0 {
		return
	}
	census := x.Census()
	census.Lengths = slices.Clone(census.Lengths)
	edits := map[string]*termEdit{}
	for _, signature := range slices.SortedFunc(maps.Keys(x.profiles), compareSignatures) {
		change := x.profiles[signature]
		old, now := change.old, change.now
		if old.Size == 0 {
			change.id, census.Lengths = incident.ProfileID(len(census.Lengths)), append(census.Lengths, 0)
		}
		if now.Size > 1 || old.Size > 0 && now.Size > 0 {
			newest := x.newest(signature)
			now.Title, now.LastSeen = newest.Title, newest.OpenedAt
		}
		census.Lengths[change.id] = now.Length()
		census.Incidents += now.Size - old.Size
		census.Profiles += min(1, now.Size) - min(1, old.Size)
		x.tables[numbersTable].set(signature[:], profileKey(change.id), now.Size > 0)
		x.tables[profilesTable].set(profileKey(change.id), encodeProfile(now), now.Size > 0)
		for move := range old.Moves(now) {
			edit := edits[move.Term]
			if edit == nil {
				edit = &termEdit{}
				edits[move.Term] = edit
			}
			edit.postings = append(edit.postings, incident.Posting{Profile: change.id, Place: move.To})
			edit.spread += move.Spread()
		}
	}
	x.profiles = nil
	for term, edit := range edits {
		x.editPostings(term, edit)
	}
	var row wire.Encoder
	row.Int(census.Incidents)
	row.Int(census.Profiles)
	row.Fixed(census.Lengths)
	x.tables[stateTable].put([]byte(censusKey), row)
}

func (r *Reader) newest(signature incident.Signature) *incident.Precedent {
	signatures := []incident.Signature{signature}
	newest := append(r.Precedents(signatures, incident.Judged, 1), r.Precedents(signatures, incident.Unjudged, 1)...)
	return slices.MinFunc(newest, incident.NewestFirst)
}

// A termEdit is how one term's postings change. An unindexed posting is one to remove.
type termEdit struct {
	postings []incident.Posting
	spread   int
}

func (x *indexer) editPostings(term string, edit *termEdit) {
	if edit.spread != 0 {
		spread := x.Spread(term) + edit.spread
		x.tables[spreadsTable].set([]byte(term), binary.AppendUvarint(nil, uint64(spread)), spread > 0)
	}
	slices.SortFunc(edit.postings, func(a, b incident.Posting) int { return cmp.Compare(a.Profile, b.Profile) })
	for rest := edit.postings; len(rest) > 0; {
		block := rest[0].Profile >> blockBits
		key := binary.BigEndian.AppendUint32(postingsPrefix(term), uint32(block))
		old := x.tables[postingsTable].get(key)
		row := make([]byte, 0, len(old)+2*len(rest))
		for ; len(rest) > 0 && rest[0].Profile>>blockBits == block; rest = rest[1:] {
			offset := uint16(rest[0].Profile & (1<<blockBits - 1))
			for ; len(old) > 0 && binary.BigEndian.Uint16(old)>>placeBits <= offset; old = old[2:] {
				if binary.BigEndian.Uint16(old)>>placeBits < offset {
					row = append(row, old[:2]...)
				}
			}
			if rest[0].Place != incident.Unindexed {
				row = binary.BigEndian.AppendUint16(row, offset<<placeBits|uint16(rest[0].Place))
			}
		}
		row = append(row, old...)
		x.tables[postingsTable].set(key, row, len(row) > 0)
	}
}

func postingsPrefix(term string) []byte { return append([]byte(term), 0) }

func profileKey(id incident.ProfileID) []byte { return binary.BigEndian.AppendUint32(nil, uint32(id)) }

func compareSignatures(a, b incident.Signature) int { return incident.Key(a).Compare(incident.Key(b)) }
