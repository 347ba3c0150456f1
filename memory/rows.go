package memory

import (
	"encoding/binary"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// This file holds the encodings of the derived rows. A change needs a new indexVersion.

func encodeProfile(p incident.Profile) []byte {
	row := make(wire.Encoder, 0, 64+len(p.Title)+12*len(p.Terms))
	row.Fixed(p.Signature[:])
	row.Text(p.Title)
	row.Time(p.LastSeen)
	row.Int(p.Size)
	row.Int(p.Duplicates)
	row.Int(len(p.Terms))
	for _, term := range p.Terms {
		row.Text(term.Text)
		var fields uint64
		for field, count := range term.Count {
			if count != 0 {
				fields |= 1 << field
			}
		}
		row.Uint(fields)
		for _, count := range term.Count {
			if count != 0 {
				row.Int(int(count))
			}
		}
	}
	return row
}

func decodeProfile(value []byte) incident.Profile {
	var p incident.Profile
	row := wire.NewDecoder(value)
	row.Fixed(p.Signature[:])
	p.Title, p.LastSeen, p.Size, p.Duplicates = row.Text(), row.Time(), row.Int(), row.Int()
	p.Terms = make([]incident.Term, row.Len())
	for i := range p.Terms {
		term := &p.Terms[i]
		term.Text = row.Text()
		fields := row.Uint()
		for field := range term.Count {
			if fields&(1<<field) != 0 {
				term.Count[field] = int32(row.Int())
			}
		}
	}
	mustBeWhole(&row, "a profile")
	return p
}

func encodePrecedent(p incident.Precedent) []byte {
	row := make(wire.Encoder, 0, 256)
	for _, text := range []string{p.ID, p.Title, p.RootCause, p.Service, p.Environment, string(p.Resolution)} {
		row.Text(text)
	}
	row.Time(p.OpenedAt)
	row.Time(p.ResolvedAt)
	if row.Flags(!p.DuplicateOf.IsZero()); !p.DuplicateOf.IsZero() {
		row.Fixed(p.DuplicateOf[:])
	}
	row.Int(len(p.Details))
	for _, detail := range p.Details {
		row = binary.BigEndian.AppendUint32(row, detail)
	}
	row.Texts(p.Files)
	row.Int(len(p.Changes))
	for _, change := range p.Changes {
		row.Text(change.Summary)
		row.Text(change.Ref)
		row.Texts(change.Files)
		row.Texts(change.Routine)
		row.Time(change.At)
		row.Flags(change.Culprit)
	}
	row.Int(len(p.Verdicts))
	for _, verdict := range p.Verdicts {
		row.Text(verdict.Action)
		row.Text(verdict.Note)
		row.Text(verdict.Command)
		row.Flags(verdict.Worked, verdict.Mitigated, verdict.Worse)
	}
	row.Int(len(p.Leads))
	for _, lead := range p.Leads {
		row.Text(lead.Action)
		row.Text(lead.Quote)
		row.Flags(lead.Worked)
	}
	return row
}

func decodePrecedent(key, value []byte) *incident.Precedent {
	row := wire.NewDecoder(value)
	p := &incident.Precedent{
		Key: trailingKey(key), Profile: incident.Signature(key),
		ID: row.Text(), Title: row.Text(), RootCause: row.Text(), Service: row.Text(), Environment: row.Text(),
		Resolution: incident.Resolution(row.Text()), OpenedAt: row.Time(), ResolvedAt: row.Time(),
	}
	var isDuplicate bool
	if row.Flags(&isDuplicate); isDuplicate {
		row.Fixed(p.DuplicateOf[:])
	}
	p.Details = wire.List(&row, func() uint32 {
		var detail [4]byte
		row.Fixed(detail[:])
		return binary.BigEndian.Uint32(detail[:])
	})
	p.Files = row.Texts()
	p.Changes = wire.List(&row, func() incident.Change {
		change := incident.Change{Summary: row.Text(), Ref: row.Text(), Files: row.Texts(), Routine: row.Texts(), At: row.Time()}
		row.Flags(&change.Culprit)
		return change
	})
	p.Verdicts = wire.List(&row, func() incident.Verdict {
		verdict := incident.Verdict{Action: row.Text(), Note: row.Text(), Command: row.Text()}
		row.Flags(&verdict.Worked, &verdict.Mitigated, &verdict.Worse)
		return verdict
	})
	p.Leads = wire.List(&row, func() incident.Proposal {
		lead := incident.Proposal{Action: row.Text(), Quote: row.Text()}
		row.Flags(&lead.Worked)
		return lead
	})
	mustBeWhole(&row, "a precedent")
	return p
}

// A summary is as much of an incident as a [Filter] looks at.
type summary struct {
	service            string
	open, wantsVerdict bool
}

func summarise(in incident.Incident) summary {
	return summary{in.Alert().Subject(), in.Status == incident.Open, in.WantsVerdict()}
}

func encodeSummary(s summary) []byte {
	var row wire.Encoder
	row.Text(s.service)
	row.Flags(s.open, s.wantsVerdict)
	return row
}

func decodeSummary(value []byte) summary {
	row := wire.NewDecoder(value)
	s := summary{service: row.Text()}
	row.Flags(&s.open, &s.wantsVerdict)
	return s
}

func mustBeWhole(row *wire.Decoder, what string) {
	if !row.OK() || !row.Done() {
		panic(corruption(what + " is missing or cannot be read"))
	}
}
