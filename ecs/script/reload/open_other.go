//go:build !cgo || !(linux || darwin || freebsd)

package reload

import (
	"os/exec"
	"runtime"
)

func checkPlatform() error {
	switch runtime.GOOS {
	case "linux", "darwin", "freebsd":
		return unavailablef("it was built without cgo, which Go plugins need; build it with CGO_ENABLED=1")
	default:
		return unavailablef("Go has no plugins on %s; compile the scripts into the program", runtime.GOOS)
	}
}

func openPlugin(string, string) (any, error) { return nil, checkPlatform() }

func isolate(*exec.Cmd) {}
