package sandbox

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// errVersion is to -version what [flag.ErrHelp] is to -h.
var errVersion = errors.New("version requested")

func (p *program) writeVersion() error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	renderers, cgo := names(p.renderers, true), "with cgo"
	if !withCgo {
		if cgo = "without cgo"; p.config.OpenHost == nil && runtime.GOOS != "js" && indexOf(p.renderers, "ebiten") < 0 {
			renderers, cgo = names(p.renderers, false), cgo+", so it opens no window"
		}
	}
	_, err := fmt.Fprintf(p.stdout, "%s\n%s %s/%s, %s\nphysics backends: %s\nrender backends: %s\n",
		headline(p.config.Name, info), runtime.Version(), runtime.GOOS, runtime.GOARCH, cgo,
		strings.Join(names(p.physics, true), ", "), strings.Join(renderers, ", "))
	return err
}

// headline keeps the version of a program in another module apart from Tandem's.
func headline(name string, info *debug.BuildInfo) string {
	for _, dep := range info.Deps {
		if dep.Path == "github.com/tandem2d/tandem" {
			return fmt.Sprintf("%s %s, on Tandem %s", name, versionOf(info), dep.Version)
		}
	}
	return fmt.Sprintf("Tandem %s %s", name, versionOf(info))
}

// versionOf gives the module's version, and the revision if that does not already hold it.
func versionOf(info *debug.BuildInfo) string {
	version, revision := info.Main.Version, buildSetting(info, "vcs.revision")
	if version == "" || version == "(devel)" {
		version = "(unversioned)"
	}
	revision = revision[:min(len(revision), 12)]
	if !strings.Contains(version, revision) {
		version += ", revision " + revision
	}
	if buildSetting(info, "vcs.modified") == "true" && !strings.Contains(version, "+dirty") {
		version += "+dirty"
	}
	return version
}

func buildSetting(info *debug.BuildInfo, key string) string {
	for _, s := range info.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}
