package view

import "dejavu/cmd/internal/oncall"

// Synced says what a sync moved.
func (p *Printer) Synced(s oncall.Synced) {
	if s.Pushed+s.Pulled == 0 {
		p.Say("Bank %s is in step with %s.", s.Bank, s.Remote)
		return
	}
	p.Say("Pushed %s and pulled %d between bank %s and %s.", Count(s.Pushed, "event"), s.Pulled, s.Bank, s.Remote)
}
