package memory

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"dejavu/incident"
	"dejavu/memory/internal/wire"
)

// A Hash is a SHA-256 sum.
type Hash [sha256.Size]byte

// String returns the hash in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText implements [encoding.TextMarshaler].
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hash) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	if err != nil || len(decoded) != len(h) {
		return fmt.Errorf("hash %q is not 64 hexadecimal digits", text)
	}
	*h = Hash(decoded)
	return nil
}

// An Event is one entry of the log. All but Payload is its envelope, whose hash identifies it.
type Event struct {
	// Origin is the store that wrote the event, and Seq its number there, from 1.
	Origin incident.Key `json:"origin"`
	Seq    uint64       `json:"seq"`
	// Previous is the hash of the origin's event before this one, or zero.
	Previous Hash `json:"previous"`
	// Clock is the time of writing in Unix nanoseconds, moved past every event that the origin knew.
	Clock   uint64       `json:"clock,string"`
	Author  string       `json:"author"`
	Type    string       `json:"type"`
	Subject incident.Key `json:"subject"`
	// PayloadHash is the hash of Payload, and outlives it.
	PayloadHash Hash `json:"payload_hash"`
	// Payload is a random salt followed by JSON. It is never encoded again, and is nil once erased.
	Payload []byte `json:"payload,omitempty"`
}

// Hash returns the event's identity.
func (e Event) Hash() Hash {
	envelope := make([]byte, 0, 256)
	for _, field := range [][]byte{
		e.Origin[:], binary.BigEndian.AppendUint64(nil, e.Seq), e.Previous[:], binary.BigEndian.AppendUint64(nil, e.Clock),
		[]byte(e.Author), []byte(e.Type), e.Subject[:], e.PayloadHash[:],
	} {
		envelope = append(binary.BigEndian.AppendUint32(envelope, uint32(len(field))), field...)
	}
	return sha256.Sum256(envelope)
}

// Verify checks what can be checked of an event on its own. Its error is an [ErrBadEvent].
func (e Event) Verify() error {
	var fault string
	switch {
	case e.Origin.IsZero() || e.Subject.IsZero() || e.Seq == 0 || e.Type == "":
		fault = "its envelope is incomplete"
	case (e.Seq == 1) != (e.Previous == Hash{}):
		fault = "it does not name the event before it"
	case e.Payload != nil && sha256.Sum256(e.Payload) != e.PayloadHash:
		fault = "its payload does not match its hash"
	default:
		return nil
	}
	return fmt.Errorf("%w: number %d of origin %s: %s", ErrBadEvent, e.Seq, e.Origin.Short(), fault)
}

// eventLine is an event as `dejavu export --events` writes it.
type eventLine struct {
	Hash Hash `json:"event"`
	plainEvent
}

type plainEvent Event

// MarshalJSON writes the event with its hash first, in a field named "event".
func (e Event) MarshalJSON() ([]byte, error) { return json.Marshal(eventLine{e.Hash(), plainEvent(e)}) }

// UnmarshalJSON reads what [Event.MarshalJSON] wrote, and verifies it.
func (e *Event) UnmarshalJSON(data []byte) error {
	var line eventLine
	if err := json.Unmarshal(data, &line); err != nil {
		return err
	}
	*e = Event(line.plainEvent)
	if e.Hash() != line.Hash {
		return fmt.Errorf("%w: its envelope does not match its hash", ErrBadEvent)
	}
	return e.Verify()
}

// MarshalBinary returns the event as the log stores it.
func (e Event) MarshalBinary() ([]byte, error) { return e.encode(), nil }

func (e Event) encode() []byte {
	row := make(wire.Encoder, 0, 160+len(e.Author)+len(e.Payload))
	row.Fixed(e.Origin[:])
	row.Uint(e.Seq)
	row.Fixed(e.Previous[:])
	row.Uint(e.Clock)
	row.Text(e.Author)
	row.Text(e.Type)
	row.Fixed(e.Subject[:])
	row.Fixed(e.PayloadHash[:])
	row.Int(len(e.Payload))
	row.Fixed(e.Payload)
	return row
}

// UnmarshalBinary reads what [Event.MarshalBinary] wrote. It does not verify it.
func (e *Event) UnmarshalBinary(data []byte) error {
	row := wire.NewDecoder(data)
	*e = Event{}
	row.Fixed(e.Origin[:])
	e.Seq = row.Uint()
	row.Fixed(e.Previous[:])
	e.Clock = row.Uint()
	e.Author, e.Type = row.Text(), row.Text()
	row.Fixed(e.Subject[:])
	row.Fixed(e.PayloadHash[:])
	if payload := row.Text(); payload != "" {
		e.Payload = []byte(payload)
	}
	if !row.OK() || !row.Done() {
		return errors.Join(ErrBadEvent, errors.New("it is cut short or too long"))
	}
	return nil
}

// inClockOrder is the order in which events take effect, the same on every replica.
func inClockOrder(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.Clock, b.Clock), slices.Compare(a.hash[:], b.hash[:]))
}
