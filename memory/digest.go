package memory

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"

	"dejavu/incident"
)

// A digest sums up each table, so that two banks can be compared without holding both open.
//
// Profiles are numbered in order of arrival. The digest names them by signature
// instead, and adds up the rows' hashes, so that their numbers do not count.
type digest [tableCount]uint64

func (d *digest) add(table int, parts ...[]byte) {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write(binary.AppendUvarint(nil, uint64(len(part)))) // a hash never fails
		_, _ = hash.Write(part)
	}
	d[table] += hash.Sum64()
}

// digest reads every row of the bank.
func (r *Reader) digest() digest {
	var d digest
	signatures := r.digestProfiles(&d)
	r.digestPostings(&d, signatures)
	for table := range tableCount {
		for key, row := range r.tables[table].scan(nil) {
			switch table {
			case stateTable, numbersTable, postingsTable:
			case profilesTable:
				d.add(table, row)
			default:
				d.add(table, key, row)
			}
		}
	}
	return d
}

// digestProfiles adds the census and the profiles' numbers, and returns the signature that each number stands for.
func (r *Reader) digestProfiles(d *digest) map[incident.ProfileID][]byte {
	signatures := map[incident.ProfileID][]byte{}
	for signature := range r.tables[numbersTable].scan(nil) {
		id, _ := r.ProfileID(incident.Signature(signature))
		numbered := r.Profile(id).Signature
		signatures[id] = signature
		d.add(numbersTable, signature, numbered[:])
	}
	census := r.Census()
	d.add(stateTable, binary.AppendUvarint(nil, uint64(census.Incidents)), binary.AppendUvarint(nil, uint64(census.Profiles)))
	for id, length := range census.Lengths {
		if length != 0 {
			d.add(stateTable, signatures[incident.ProfileID(id)], []byte{length})
		}
	}
	return signatures
}

func (r *Reader) digestPostings(d *digest, signatures map[incident.ProfileID][]byte) {
	var last []byte
	for key := range r.tables[postingsTable].scan(nil) {
		term, _, _ := bytes.Cut(key, []byte{0})
		if last != nil && bytes.Equal(term, last) {
			continue
		}
		last = term
		for posting := range r.Postings(string(term)) {
			d.add(postingsTable, term, signatures[posting.Profile], []byte{byte(posting.Place)})
		}
	}
}

// differences returns the names of the tables in which two digests differ.
func (d digest) differences(other digest) []string {
	var names []string
	for table, sum := range d {
		if sum != other[table] {
			names = append(names, tableNames[table])
		}
	}
	return names
}
