package cli

import (
	"runtime"
	"runtime/debug"
)

// release is set by the linker in the builds that the Makefile makes.
var release string

// version describes the build. Without a release it falls back to what Go recorded.
func version() string {
	name := release
	if name == "" {
		name = "(devel)"
		if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
			name = info.Main.Version
		}
	}
	return name + " (" + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH + ")"
}
