package main

import (
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/internal/atomicfile"
)

// checkOutputs finds a bad path before a long run rather than after it.
func checkOutputs(v *flagValues, given []string) error {
	writers := map[string]string{}
	for _, out := range []struct{ flag, path string }{
		{"screenshot", v.screenshot}, {"save", v.save}, {"cpuprofile", v.cpuProfile}, {"trace", v.trace}, {"html", v.html},
	} {
		if !slices.Contains(given, out.flag) {
			continue
		}
		path := filepath.Clean(out.path)
		if out.path == "" {
			return usagef("-%s needs the name of a file", out.flag)
		}
		if other, taken := writers[path]; taken {
			return usagef("-%s and -%s would both write %s; give each its own file", other, out.flag, path)
		}
		if path == filepath.Clean(v.sceneName) && out.flag != "save" {
			return usagef("-%s would overwrite the scene %s; give it another file", out.flag, path)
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
func writeOutput(flag, path string, stderr io.Writer, save func(path string) error) error {
	if path == "" {
		return nil
	}
	if err := save(path); err != nil {
		return fmt.Errorf("-%s: %w", flag, err)
	}
	fmt.Fprintln(stderr, "sandbox: wrote", path)
	return nil
}

func saveScreenshot(renderer *render.Bridge, path string) error {
	picture, err := renderer.Picture()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(file io.Writer) error { return png.Encode(file, picture) })
}
