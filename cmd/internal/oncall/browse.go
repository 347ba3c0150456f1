package oncall

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dejavu/incident"
	"dejavu/memory"
)

// A Timeline is an incident with the steps by which it came to be so.
type Timeline struct {
	incident.Incident
	Steps []memory.Step `json:"steps"`
	// Linked holds the ids of the incidents that its links name.
	Linked map[incident.Key]string `json:"-"`
}

// Show returns an incident, or the current one when the id is empty.
func (d *Desk) Show(ctx context.Context, id string) (Timeline, error) {
	var t Timeline
	err := d.Store.View(ctx, func(r *memory.Reader) (err error) {
		if t.Incident, err = d.target(r, id); err != nil {
			return err
		}
		t.Steps, t.Linked = r.Steps(t.Key), map[incident.Key]string{}
		for _, link := range t.Links {
			if other, ok := r.Incident(link.To); ok {
				t.Linked[link.To] = other.ID
			}
		}
		return nil
	})
	return t, err
}

// List returns the newest incidents that a filter chooses, and whether there are more.
func (d *Desk) List(ctx context.Context, filter memory.Filter, limit int) (found []incident.Incident, more bool, err error) {
	err = d.Store.View(ctx, func(r *memory.Reader) error {
		found = r.List(filter, limit+1)
		return nil
	})
	return found[:min(len(found), limit)], len(found) > limit, err
}

// maxCompletions bounds what a shell is offered.
const maxCompletions = 200

// IDs returns the ids that start with a prefix, or the newest when it is empty.
func (d *Desk) IDs(ctx context.Context, prefix string) (ids []string, err error) {
	err = d.Store.View(ctx, func(r *memory.Reader) error {
		if prefix == "" {
			for _, in := range r.List(memory.Filter{}, maxCompletions/10) {
				ids = append(ids, in.ID)
			}
			return nil
		}
		for id := range r.IDs(prefix) {
			if ids = append(ids, id); len(ids) == maxCompletions {
				break
			}
		}
		return nil
	})
	return ids, err
}

// Services returns the services that the bank knows.
func (d *Desk) Services(ctx context.Context) (services []string, err error) {
	err = d.Store.View(ctx, func(r *memory.Reader) error {
		services = r.Services()
		return nil
	})
	return services, err
}

// RecentWordings returns how the newest incidents worded their actions, with repeats.
// Unlike [Desk.Actions], it is as quick in a large bank as in a small one.
func (d *Desk) RecentWordings(ctx context.Context) (wordings []string, err error) {
	const recent = 500
	found, _, err := d.List(ctx, memory.Filter{}, recent)
	for _, in := range found {
		for _, verdict := range in.Actions {
			wordings = append(wordings, verdict.Action)
		}
	}
	return wordings, err
}

// A Bank is one line of the list of banks.
type Bank struct {
	Name      string `json:"name"`
	Path      string `json:"path"`
	Current   bool   `json:"current"`
	Incidents int    `json:"incidents"`
	// Error says why the bank could not be read.
	Error string `json:"error,omitempty"`
}

// Banks lists the banks in the home, and the one in use even if it is still empty.
func (d *Desk) Banks(ctx context.Context) ([]Bank, error) {
	names, err := d.Config.Banks()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(names, d.Bank()) {
		names = append(names, d.Bank())
	}
	var banks []Bank
	for _, name := range names {
		store := memory.New(filepath.Join(d.Config.BanksDir(), name), memory.Options{})
		bank := Bank{Name: name, Path: store.Path(), Current: name == d.Bank()}
		err := store.View(ctx, func(r *memory.Reader) error {
			bank.Incidents = len(r.Keys())
			return nil
		})
		if err != nil {
			bank.Error = err.Error()
		}
		banks = append(banks, bank)
	}
	slices.SortFunc(banks, func(a, b Bank) int { return strings.Compare(a.Name, b.Name) })
	return banks, nil
}

// IsID reports whether a word can only be meant as an incident's id.
func (d *Desk) IsID(ctx context.Context, word string) (is bool, err error) {
	err = d.Store.View(ctx, func(r *memory.Reader) error {
		is = isID(r, word)
		return nil
	})
	return is, err
}
