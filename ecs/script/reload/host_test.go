package reload

import (
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

func TestBuildSettingsAreThoseOfTheProgram(t *testing.T) {
	flags, env, tags := buildSettings([]debug.BuildSetting{
		{Key: "-buildmode", Value: "exe"}, {Key: "-race", Value: "true"}, {Key: "-tags", Value: "a,b"},
		{Key: "-gcflags", Value: "all=-N -l"}, {Key: "GOAMD64", Value: "v3"}, {Key: "CGO_CFLAGS", Value: "-O1"}, {Key: "vcs", Value: "git"},
	})
	for _, c := range [][2][]string{
		{flags, {"-race=true", "-msan=false", "-asan=false", "-tags=a,b", "-trimpath=false", "-pgo=off", "-gcflags=all=-N -l"}},
		{env, {"GOEXPERIMENT=", "GOAMD64=v3", "CGO_CFLAGS=-O1"}},
		{tags, {"a", "b", "race"}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %q; want %q", c[0], c[1])
		}
	}
}

func TestModuleIsFoundAboveAHintPastOtherModules(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "go.mod"), "// A game.\r\nmodule \"game\" // its path\r\n")
	write(t, filepath.Join(root, "tools/go.mod"), "module tools")
	for name, info := range map[string]*debug.BuildInfo{
		"go run .":       {Main: debug.Module{Path: "game"}},
		"go run main.go": {Deps: []*debug.Module{{Path: "tools", Version: "v1.0.0"}}},
	} {
		if dir, err := findModule(info, []string{t.TempDir(), filepath.Join(root, "tools/scripts")}); dir != root {
			t.Errorf("%s: got %q, %v; want %q", name, dir, err, root)
		}
	}
}
