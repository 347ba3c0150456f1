package oncall

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// maxDigestLog is the size at which the log of runs is set aside for a new one. One older log is kept.
const maxDigestLog = 256 << 10

// logDigest adds a line to digest.log beside the bank. A run is no event: it is local, and says nothing of any incident.
func (d *Desk) logDigest(g Digest) error {
	if !d.Store.Exists() {
		return nil
	}
	path := filepath.Join(d.Store.Dir(), "digest.log")
	if info, err := os.Stat(path); err == nil && info.Size() >= maxDigestLog {
		if err := os.Rename(path, path+".1"); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	err = json.NewEncoder(file).Encode(struct {
		At        time.Time `json:"at"`
		By        string    `json:"by"`
		Incidents int       `json:"incidents"`
		Phases    []Phase   `json:"phases"`
	}{g.At, d.Author, g.History.Incidents, g.Phases})
	return errors.Join(err, file.Close())
}
