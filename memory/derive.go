package memory

import (
	"runtime"
	"sync"

	"dejavu/incident"
)

// A derived is what the subjects of one incident, or one other subject, add up to.
type derived struct {
	members []incident.Key
	story   []*entry
	// incident is nil when they are not one. It has a profile and a precedent unless it is unattended.
	incident  *folded
	profile   incident.Profile
	precedent incident.Precedent
}

// derive does not touch the bank, so several may run at once.
func derive(members []incident.Key, story []*entry) derived {
	d := derived{members: members, story: story}
	if f, ok := fold(story); ok {
		if d.incident = &f; !f.Unattended {
			d.profile, d.precedent = f.Profile(), f.Precedent()
		}
	}
	return d
}

// deriveAll derives groups of subjects on all cores, since finding their terms is a third of an import.
func (r *Reader) deriveAll(groups [][]incident.Key) []derived {
	all := make([]derived, len(groups))
	for i, members := range groups {
		all[i] = derived{members: members, story: r.story(members...)}
	}
	workers := max(1, min(runtime.GOMAXPROCS(0), len(all)/16))
	work := func(first int) {
		for i := first; i < len(all); i += workers {
			all[i] = derive(all[i].members, all[i].story)
		}
	}
	var others sync.WaitGroup
	for first := 1; first < workers; first++ {
		others.Go(func() { work(first) })
	}
	work(0)
	others.Wait()
	return all
}
