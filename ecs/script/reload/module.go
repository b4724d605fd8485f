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

// mainModule returns the path of the module that the program was built in.
func mainModule(info *debug.BuildInfo) string {
	// After `go run main.go` it is listed among the dependencies.
	for _, m := range info.Deps {
		if info.Main.Path == "" && m.Version == "(devel)" && m.Replace == nil {
			return m.Path
		}
	}
	return info.Main.Path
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

// findModule returns the first folder at or above a hint that holds the module.
func findModule(module string, hints []string) (string, error) {
	for _, hint := range hints {
		dir, err := filepath.Abs(hint)
		for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
			if declared := moduleIn(dir); declared != "" && declared == module {
				return dir, nil
			}
		}
	}
	return "", unavailablef("they are compiled against its source, module %s, which was not found; set %s to the folder that it was built from", module, sourceEnv)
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
