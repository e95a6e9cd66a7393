package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"
)

func init() {
	register(command{
		name:    "version",
		summary: "Print the version",
		example: "pclc version",
		setup:   func(*pflag.FlagSet) runFunc { return runVersion },
	})
}

func runVersion(e *env, _ []string) error {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	e.printf("pclc %s (%s, %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
