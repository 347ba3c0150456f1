package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"dejavu/cmd/internal/view"
)

// release is set by the linker in the builds that the Makefile makes.
var release string

func newVersion(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  dejavu version --json",
		Args:    needs(0, 0, "no arguments"),
		RunE:    func(*cobra.Command, []string) error { return a.version() },
	}
}

// buildVersion returns the release, or else what Go recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}

// version describes the build.
func (a *app) version() error {
	build := struct {
		Version  string `json:"version"`
		Go       string `json:"go"`
		Platform string `json:"platform"`
	}{buildVersion(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	return a.print(build, func(p *view.Printer) { p.Say("dejavu %s (%s %s)", build.Version, build.Go, build.Platform) })
}
