package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
)

// errVersion is to -version what [flag.ErrHelp] is to -h.
var errVersion = errors.New("version requested")

func writeVersion(stdout io.Writer) error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	hasGL, cgo := buildSetting(info, "CGO_ENABLED") == "1", "without cgo, so it opens no window"
	if hasGL {
		cgo = "with cgo"
	}
	_, err := fmt.Fprintf(stdout, "Tandem sandbox %s\n%s %s/%s, %s\nphysics backends: %s\nrender backends: %s\n",
		versionOf(info), runtime.Version(), runtime.GOOS, runtime.GOARCH, cgo,
		usableNames(physicsBackends, hasGL), usableNames(renderBackends, hasGL))
	return err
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

func usableNames[T any](table []backend[T], hasGL bool) string {
	var names []string
	for _, b := range table {
		if hasGL || !b.needsGL {
			names = append(names, b.name)
		}
	}
	return strings.Join(names, ", ")
}
