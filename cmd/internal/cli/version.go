package cli

import (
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

// version describes the build. Without a release it falls back to what Go recorded.
func (a *app) version() error {
	build := struct {
		Version  string `json:"version"`
		Go       string `json:"go"`
		Platform string `json:"platform"`
	}{release, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if release == "" {
		build.Version = "(devel)"
		if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
			build.Version = info.Main.Version
		}
	}
	return a.print(build, func(p *view.Printer) { p.Say("dejavu %s (%s %s)", build.Version, build.Go, build.Platform) })
}
