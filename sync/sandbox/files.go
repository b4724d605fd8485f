package sandbox

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/tandem2d/tandem/internal/atomicfile"
)

// checkOutputs finds a bad path before a long run rather than after it.
func checkOutputs(o *options) error {
	writers := map[string]string{}
	for _, out := range []struct{ flag, path string }{
		{"screenshot", o.screenshot}, {"save", o.save}, {"cpuprofile", o.cpuProfile}, {"trace", o.trace}, {"html", o.html}, {"record", o.record},
	} {
		if !o.given[out.flag] {
			continue
		}
		path := filepath.Clean(out.path)
		if out.path == "" {
			return usagef("-%s needs the name of a file", out.flag)
		}
		if other, taken := writers[path]; taken {
			return usagef("-%s and -%s would both write %s; give each its own file", other, out.flag, path)
		}
		if path == filepath.Clean(o.scene) && out.flag != "save" {
			return usagef("-%s would overwrite the scene %s; give it another file", out.flag, path)
		}
		if o.baseline != "" && path == filepath.Clean(o.baseline) {
			return usagef("-%s would overwrite the baseline %s; give it another file", out.flag, path)
		}
		if o.replay != "" && path == filepath.Clean(o.replay) {
			return usagef("-%s would overwrite the recording %s; give it another file", out.flag, path)
		}
		writers[path] = out.flag
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("-%s: %s is a folder; name a file in it", out.flag, path)
		} else if err == nil && atomicfile.ReadOnly(info) {
			return fmt.Errorf("-%s: %s is read-only; name another file, or make it writable", out.flag, path)
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("-%s: there is no folder %s; create it first", out.flag, filepath.Dir(path))
		}
	}
	return nil
}

// writeOutput has save write the file that a flag names, if it names one, and tells how that went.
func writeOutput(flag, path string, log *log.Logger, save func(path string) error) error {
	if path == "" {
		return nil
	}
	if err := save(path); err != nil {
		return fmt.Errorf("-%s: %w", flag, err)
	}
	log.Println("wrote", path)
	return nil
}

// unusedName returns the first of sandbox-1, sandbox-2 and so on that would replace no file.
func unusedName(extension string) string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("sandbox-%d.%s", n, extension)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

// peekFile returns a regular file's contents, or else nil: reading a pipe would block, or use up
// what it holds. The loader that comes after it reports any error.
func peekFile(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}
