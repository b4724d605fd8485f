package reload

import (
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// sourceEnv names the folder of the program's source, where it cannot be found.
const sourceEnv = "TANDEM_SOURCE"

// isMainModule reports whether the program can have been built in a module.
func isMainModule(info *debug.BuildInfo, module string) bool {
	if info.Main.Path != "" {
		return module == info.Main.Path
	}
	// `go run main.go` records no main module, but lists it as a dependency without a version, if at all.
	return module != "" && module != "std" && !slices.ContainsFunc(info.Deps, func(m *debug.Module) bool {
		return m.Path == module && (m.Version != "(devel)" || m.Replace != nil)
	})
}

// sourceHints lists paths that may lie in the main module, the surest first. The
// callers' files are exact, but -trimpath removes their folders.
func sourceHints(scripts string) []string {
	if dir := os.Getenv(sourceEnv); dir != "" {
		return []string{dir}
	}
	var hints []string
	for frame := range callers() {
		if filepath.IsAbs(frame.File) {
			hints = append(hints, filepath.Dir(frame.File))
		}
	}
	if program, err := os.Executable(); err == nil {
		hints = append(hints, filepath.Dir(program))
	}
	return append(slices.Compact(hints), ".", scripts)
}

// findModule returns the first folder at or above a hint that holds the main module.
func findModule(info *debug.BuildInfo, hints []string) (string, error) {
	for _, hint := range hints {
		dir, err := filepath.Abs(hint)
		for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
			if isMainModule(info, moduleIn(dir)) {
				return dir, nil
			}
		}
	}
	return "", unavailablef("they are compiled against its source, %s, which was not found; set %s to the folder that it was built from", info.Path, sourceEnv)
}

// moduleIn returns the module path in a folder's go.mod, if it has one.
func moduleIn(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == "module" {
			return strings.Trim(words[1], `"`)
		}
	}
	return ""
}

// callers yields the goroutine's stack, innermost first.
func callers() iter.Seq[runtime.Frame] {
	counters := make([]uintptr, 256)
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters)])
	return func(yield func(runtime.Frame) bool) {
		for {
			if frame, more := frames.Next(); !yield(frame) || !more {
				return
			}
		}
	}
}
