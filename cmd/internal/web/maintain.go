package web

import (
	"context"
	"time"
)

const (
	// maintainEvery is how often the server looks for work that no write of its own has caused.
	maintainEvery = 5 * time.Second
	// briefSync bounds a sync that something else waits for.
	briefSync = 3 * time.Second
)

// maintain syncs and backs up the bank whenever that is due. It logs a fault when it begins and when it ends.
func (s *Server) maintain(ctx context.Context) {
	var fault string
	for going := true; going; going = s.written.wait(ctx, maintainEvery) {
		if !s.desk.MaintenanceDue() {
			continue
		}
		switch err := s.desk.Maintain(ctx); {
		case ctx.Err() != nil:
		case err != nil && err.Error() != fault:
			fault = err.Error()
			s.log.Warn("maintenance failed and will be tried again", "error", s.desk.Redactor.Text(fault))
		case err == nil && fault != "":
			fault = ""
			s.log.Info("maintenance works again")
		}
	}
}

// synced reports whether the server keeps its bank in step with a remote.
func (s *Server) synced() bool {
	return s.desk.Config.Remote != "" && s.desk.Config.Maintenance && !s.desk.Demo()
}

// syncBriefly syncs now, if the remote is quick. The maintenance makes up for a failure, and reports one that lasts.
func (s *Server) syncBriefly(ctx context.Context) {
	if !s.synced() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, briefSync)
	defer cancel()
	synced, _ := s.desk.Sync(ctx, "", nil)
	for _, warning := range synced.Warnings {
		s.log.Warn(warning)
	}
}
