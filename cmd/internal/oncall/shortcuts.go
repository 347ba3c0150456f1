package oncall

import (
	"sync"
	"time"

	"dejavu/incident"
	"dejavu/memory"
)

// shortcuts remembers for a minute which open incident each wording of an alert went to. In a
// storm that spares reading all of a service's open incidents for every new pod. Nil remembers nothing.
type shortcuts struct {
	mu    sync.Mutex
	since time.Time
	homes map[trouble]incident.Key
}

// A trouble is one wording of an alert in one place.
type trouble struct {
	service, environment string
	signature            incident.Signature
}

func troubleOf(alert incident.Alert) trouble {
	return trouble{alert.Subject(), alert.Environment(), alert.Profile().Signature}
}

// current returns the shortcuts that are still fresh. The caller holds the lock.
func (s *shortcuts) current(now time.Time) map[trouble]incident.Key {
	if now.Sub(s.since).Abs() > time.Minute {
		s.since, s.homes = now, map[trouble]incident.Key{}
	}
	return s.homes
}

// learn notes an incident that an alert has just opened or joined.
func (s *shortcuts) learn(in incident.Incident, now time.Time) {
	if s == nil || in.Status != incident.Open {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current(now)[troubleOf(in.Alert())] = in.Key
}

// follow returns the incident for an alert, having checked that it is still open and still that trouble.
func (s *shortcuts) follow(r *memory.Reader, alert incident.Alert, now time.Time) (incident.Incident, bool) {
	if s == nil {
		return incident.Incident{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := troubleOf(alert)
	in, ok := r.Incident(s.current(now)[wanted])
	return in, ok && in.Status == incident.Open && troubleOf(in.Alert()) == wanted
}
