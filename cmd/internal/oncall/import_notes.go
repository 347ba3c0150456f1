package oncall

import (
	"context"
	"slices"

	"dejavu/incident"
	"dejavu/incident/history"
	"dejavu/incident/prose"
	"dejavu/incident/redact"
	"dejavu/memory"
)

// placeSupplements settles where the notes go whose files do not name their incident.
func (im *importer) placeSupplements(ctx context.Context) error {
	unnamed := func(record history.Record) bool { return record.Incident.ID == "" && record.Incident.Key.IsZero() }
	first := slices.IndexFunc(im.supplements, unnamed)
	switch {
	case first < 0 && im.Incident != "":
		return Invalid("--incident is for a notes file that does not name its incident, and this is not one")
	case first < 0:
		return nil
	case im.Incident != "":
		timeline, err := im.desk.Show(ctx, im.Incident)
		for i, record := range im.supplements {
			if unnamed(record) {
				im.supplements[i].Incident.Key = timeline.Key
			}
		}
		return err
	case im.total == 0:
		return Invalid("%s holds notes but does not say whose; import their incident, then add --incident ID", im.supplements[first].Where)
	}
	im.supplements = slices.DeleteFunc(im.supplements, func(record history.Record) bool {
		if unnamed(record) {
			im.tally.skip("notes that do not name their incident (import the file alone, with --incident ID)", record.Where)
		}
		return unnamed(record)
	})
	return nil
}

// storeSupplements adds notes to their incidents, with the fixes that they speak of.
func (im *importer) storeSupplements(ctx context.Context) error {
	for batch := range slices.Chunk(im.supplements, importBatch) {
		var placed []history.Record
		err := im.desk.Store.View(ctx, func(r *memory.Reader) error {
			for _, record := range batch {
				key := record.Incident.ImportKey()
				in, ok := r.Incident(key)
				if !ok && !im.previewed[key] {
					im.tally.skip("notes whose incident is not in the bank (import that first)", record.Where)
					continue
				}
				record.Incident = incident.Incident{Key: key, Notes: redact.Copy(im.desk.Redactor, record.Incident.Notes)}
				if len(in.Actions) == 0 {
					record.Incident.Proposed = prose.Propose(incident.Incident{Status: in.Status, Notes: record.Incident.Notes})
				}
				placed = append(placed, record)
			}
			return nil
		})
		if err == nil {
			err = im.store(ctx, placed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
