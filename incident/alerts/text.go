package alerts

import "dejavu/incident"

// readPlain takes the first line as the title and the rest as the description.
func readPlain(r *reading, text string) {
	if r.fits(text) {
		r.add(incident.Alert{Title: text, Runbook: findRunbook(text)})
	}
}
