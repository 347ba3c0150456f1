package memory

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
)

const (
	// formatVersion changes only with the log's layout, and then needs a migration.
	// Formats 3, 5 and 9 are never to be used: see [Store.checkFormat].
	formatVersion = 1
	// indexVersion changes with anything that derives from the log, terms included.
	indexVersion = 1
)

// The meta bucket and its keys hold plain text, so that any release can read the versions.
const (
	metaBucket = "meta"
	formatKey  = "format"
	indexKey   = "index"
)

var errStaleIndex = errors.New("the index was built by another release")

// checkFormat refuses a later format. A digit that is one bit away from this
// release's is damage instead, which upgrading would not mend.
func (s *Store) checkFormat(tx *txn) error {
	switch version := readVersion(tx, formatKey); {
	case version == formatVersion:
		return nil
	case version < formatVersion, version <= 9 && bits.OnesCount(uint(version^formatVersion)) == 1:
		return s.damaged("its format version cannot be read")
	default:
		return fmt.Errorf("%w: %s has format %d and this one reads up to %d", ErrTooNew, s.Path(), version, formatVersion)
	}
}

func checkIndex(tx *txn) error {
	if readVersion(tx, indexKey) != indexVersion {
		return errStaleIndex
	}
	return nil
}

func readVersion(tx *txn, key string) int {
	meta, err := tx.pages.Bucket(metaBucket)
	mustBeSound(err)
	_, row, err := meta.Neighbours([]byte(key))
	mustBeSound(err)
	version, err := strconv.Atoi(string(row.Value))
	if err != nil || string(row.Key) != key {
		panic(corruption("its " + key + " version cannot be read"))
	}
	return version
}
