package reload

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
)

// ErrUnavailable is wrapped by the error that says why this program cannot load
// scripts at all, whatever is in them.
var ErrUnavailable = errors.New("this program cannot load scripts")

func unavailablef(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnavailable, fmt.Sprintf(format, args...))
}

// host is how the running program was built. Go loads a plugin only if every
// package that the two share was compiled alike, from the same files.
type host struct {
	info   *debug.BuildInfo
	goTool string
	// module is the folder of the main module, or empty if that came from a registry.
	module     string
	flags, env []string
	tags       []string
}

// findHost must be called from the program's own code, whose place it looks up.
func findHost(scripts string) (*host, error) {
	if err := checkPlatform(); err != nil {
		return nil, err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, unavailablef("it does not record how it was built; build it with the go command")
	}
	h := &host{info: info}
	h.flags, h.env, h.tags = buildSettings(info.Settings)
	var err error
	if h.goTool, err = findGoTool(); err != nil {
		return nil, err
	}
	if info.Main.Sum == "" {
		h.module, err = findModule(info, sourceHints(scripts))
	}
	return h, err
}

// buildSettings turns the settings that a program records into the go command's
// flags and environment. Flags that were off are given too, to overrule GOFLAGS.
func buildSettings(settings []debug.BuildSetting) (flags, env, tags []string) {
	recorded := map[string]string{}
	env = []string{"GOEXPERIMENT="}
	for _, s := range settings {
		recorded[s.Key] = s.Value
		if strings.HasPrefix(s.Key, "GO") || strings.HasPrefix(s.Key, "CGO_") {
			env = append(env, s.Key+"="+s.Value)
		}
	}
	tags = strings.FieldsFunc(recorded["-tags"], func(r rune) bool { return r == ',' })
	for _, name := range []string{"race", "msan", "asan"} {
		flags = append(flags, "-"+name+"="+cmp.Or(recorded["-"+name], "false"))
		if recorded["-"+name] == "true" {
			tags = append(tags, name)
		}
	}
	flags = append(flags,
		"-tags="+recorded["-tags"],
		"-trimpath="+cmp.Or(recorded["-trimpath"], "false"),
		"-pgo="+cmp.Or(recorded["-pgo"], "off"))
	for _, name := range []string{"-gcflags", "-asmflags"} {
		if value := recorded[name]; value != "" {
			flags = append(flags, name+"="+value)
		}
	}
	// Debug information slows every link, and only a debugger, which wants -N, reads it.
	if !strings.Contains(recorded["-gcflags"], "-N") {
		flags = append(flags, "-ldflags=-w")
	}
	return flags, env, tags
}

// findGoTool prefers the toolchain that built the program, if it is still there.
func findGoTool() (string, error) {
	if root := build.Default.GOROOT; root != "" {
		if path, err := exec.LookPath(filepath.Join(root, "bin", "go")); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath("go")
	if err != nil {
		return "", unavailablef("there is no go command to compile them; install %s and put it on PATH", release(runtime.Version()))
	}
	return path, nil
}

// release drops the experiments that a Go version may list.
func release(version string) string {
	version, _, _ = strings.Cut(strings.TrimSpace(version), "X:")
	return strings.TrimRight(version, " -")
}

// workspace returns the folder in which the go command sees the program's own
// packages, and the flags that it needs there. It may use the folder temp.
func (h *host) workspace(temp string) (dir string, flags []string, err error) {
	if h.module != "" {
		return h.module, nil, nil
	}
	// After `go install path@version` the main module was compiled as a dependency is.
	var mod strings.Builder
	fmt.Fprintf(&mod, "module scripts\n\ngo %s\n\n", strings.TrimPrefix(release(h.info.GoVersion), "go"))
	for _, m := range append([]*debug.Module{&h.info.Main}, h.info.Deps...) {
		fmt.Fprintf(&mod, "require %s %s\n", m.Path, m.Version)
	}
	dir = filepath.Join(temp, "module")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", nil, err
	}
	return dir, []string{"-mod=mod"}, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(mod.String()), 0o600)
}
