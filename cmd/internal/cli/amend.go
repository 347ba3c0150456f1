package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/oncall"
	"dejavu/cmd/internal/view"
	"dejavu/incident"
)

// A target is the flags that say which incident a command is about, and when it happened.
type target struct{ incident, at string }

func addTargetFlags(cmd *cobra.Command, id, at *string) {
	cmd.Flags().StringVar(id, "incident", "", "the incident's `ID`, if not the current one")
	if at != nil {
		cmd.Flags().StringVar(at, "at", "", "the `TIME` when it happened, such as \"40m ago\"")
	}
}

// amend runs a use case that changes one incident, and says what was done to which.
func (a *app) amend(ctx context.Context, desk *oncall.Desk, t target, done string, change func(oncall.Occasion) (incident.Incident, error)) error {
	at, err := a.when("--at", t.at)
	if err != nil {
		return err
	}
	var in incident.Incident
	err = a.onIncident(ctx, desk, t.incident, func(id string) (err error) {
		in, err = change(oncall.Occasion{Incident: id, At: at})
		return err
	})
	if err != nil {
		return err
	}
	a.warnIfEarly(at, in.ID, in.OpenedAt)
	return a.print(in, func(p *view.Printer) {
		sayIfDemo(p, desk)
		p.Changed(done, in)
	})
}

// warnIfEarly points out a time of --at that lies before its incident, as when that was only opened the next morning.
func (a *app) warnIfEarly(at time.Time, id string, opened time.Time) {
	if !at.IsZero() && opened.Sub(at) > time.Minute {
		a.warn("that is before " + id + " opened; to correct its start, run " + a.commandLine("edit", id, "--opened-at", "TIME"))
	}
}

// orArgument takes the incident from an optional argument, which people try as often as the flag.
func (t target) orArgument(args []string) (target, error) {
	if len(args) > 0 {
		if t.incident != "" && t.incident != args[0] {
			return t, oncall.Invalid("name the incident once, not as both %s and --incident %s", args[0], t.incident)
		}
		t.incident = args[0]
	}
	return t, nil
}
