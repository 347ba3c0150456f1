package mcp

import (
	"context"
	"time"
)

// maintenanceInterval is how often an idle server looks for work, such as teammates' events to fetch.
const maintenanceInterval = 30 * time.Second

// maintain syncs and backs up beside the calls: at the start, after writes and on a timer.
func (s *server) maintain(ctx context.Context) {
	ticker := time.NewTicker(maintenanceInterval)
	defer ticker.Stop()
	warned := ""
	for {
		if s.desk.MaintenanceDue() {
			switch err := s.desk.Maintain(ctx); {
			case err == nil:
				warned = ""
			case ctx.Err() == nil && err.Error() != warned:
				warned = err.Error()
				s.Warn(s.desk.Redactor.Text(warned))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-s.wrote:
		}
	}
}

func (s *server) wakeMaintenance() {
	select {
	case s.wrote <- struct{}{}:
	default:
	}
}
