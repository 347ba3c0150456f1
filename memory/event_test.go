package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/incident"
)

func sampleEvent() Event {
	payload := []byte(`0123456789abcdef{"text":"hello"}`)
	return Event{
		Origin: incident.Key{1}, Seq: 2, Previous: Hash{3}, Clock: 4, Author: "oncall", Type: noted, Subject: incident.Key{5},
		PayloadHash: sha256.Sum256(payload), Payload: payload,
	}
}

// The sum was worked out apart from this package, by the rule in docs/store-format.md.
func TestTheEnvelopeHashNeverChanges(t *testing.T) {
	event := sampleEvent()
	assert.Equal(t, "82400506ddb1da4df6a740e069d7e2de4c234e7712f38509473685d0db982e8b", event.Hash().String())
	event.Payload = nil
	assert.Equal(t, sampleEvent().Hash(), event.Hash(), "erasing leaves the chain whole")
}

func TestAnEditedLineIsRefused(t *testing.T) {
	line, err := json.Marshal(sampleEvent())
	require.NoError(t, err)
	for from, to := range map[string]string{"oncall": "sre-1", `"seq":2`: `"seq":3`, `"payload":"M`: `"payload":"N`} {
		assert.ErrorIs(t, json.Unmarshal(bytes.Replace(line, []byte(from), []byte(to), 1), new(Event)), ErrBadEvent, from)
	}
}

func FuzzEventJSON(f *testing.F) {
	line, err := json.Marshal(sampleEvent())
	require.NoError(f, err)
	f.Add(line)
	f.Add([]byte(`{"event":"00","seq":-1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var event, again Event
		if event.UnmarshalJSON(data) != nil {
			return
		}
		line, err := json.Marshal(event)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(line, &again))
		assert.Equal(t, event.encode(), again.encode())
	})
}

func FuzzEventBinary(f *testing.F) {
	f.Add(sampleEvent().encode())
	f.Add(sampleEvent().encode()[:70])
	f.Fuzz(func(t *testing.T, data []byte) {
		var event, again Event
		if event.UnmarshalBinary(data) != nil {
			return
		}
		row, err := event.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, again.UnmarshalBinary(row))
		assert.Equal(t, event, again)
	})
}

// Whatever another store sends, it is stored and the bank stays readable.
func FuzzPayload(f *testing.F) {
	f.Add(opened, `{"alert":{"title":"Disk full"},"episodes":[{"identity":"x"}]}`)
	f.Add(imported, `{"record":{"id":"\u0000","title":"Disk","opened_at":"0000-01-01T00:00:00Z","notes":[{"text":""}]}}`)
	f.Add(edited, `{"edit":{"title":"","labels":{"alertname":""}}}`)
	f.Add(reviewed, `{"digests":[]}`)
	f.Add(erased, `{"events":[],"digests":["x"]}`)
	f.Fuzz(func(t *testing.T, eventType, body string) {
		b, record := newBank(t), history(1)[0]
		event := foreign(eventType, record.ImportKey(), body)
		if event.Verify() != nil {
			return
		}
		b.load(record)
		b.receive([]Event{event})
		assert.Len(t, read(b, observe).Log, 2)
	})
}
