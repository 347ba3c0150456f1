package incident

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"time"
)

// A Key identifies an incident, a fact or a finding in every bank.
type Key [16]byte

// NewKey returns a random key.
func NewKey() Key {
	var key Key
	_, _ = rand.Read(key[:]) // documented never to fail
	return key
}

// KeyOf derives a key from the parts that identify something, so that two
// people who record the same thing give it the same key.
func KeyOf(parts ...string) Key {
	var joined []byte
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(joined)
	return Key(sum[:len(Key{})])
}

// ImportKey returns the key under which the incident is imported: the one that
// it carries, else one from its source and id, else from its title, service and start.
func (in Incident) ImportKey() Key {
	switch {
	case !in.Key.IsZero():
		return in.Key
	case in.ID != "":
		return KeyOf("id", in.Source, in.ID)
	}
	return KeyOf("title", in.Title, in.Service, instant(in.OpenedAt))
}

// Key returns the episode's key. It is zero when the start is unknown, for
// then one firing cannot be told from the next.
func (e Episode) Key() Key {
	if e.Identity == "" || e.Start.IsZero() {
		return Key{}
	}
	return KeyOf("episode", e.Identity, instant(e.Start))
}

// instant spells a time to the second, as senders differ in the fractions that they keep.
func instant(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// IsZero reports whether the key is unset.
func (k Key) IsZero() bool { return k == Key{} }

// Compare orders keys by their bytes.
func (k Key) Compare(other Key) int { return bytes.Compare(k[:], other[:]) }

// Short returns eight characters that are easy to read aloud and to type.
func (k Key) Short() string { return crockford.EncodeToString(k[:5]) }

var crockford = base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ")

// String returns the key as 32 hexadecimal digits.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText implements [encoding.TextMarshaler].
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *Key) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	if err != nil || len(decoded) != len(k) {
		return fmt.Errorf("key %q is not 32 hexadecimal digits", text)
	}
	*k = Key(decoded)
	return nil
}
