package reload

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// isSource reports whether a file of this name can be part of a package. It
// leaves out the backups and lock files of editors.
func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// readSources returns, by file name, the package in dir as a package main.
func readSources(dir folder, tags []string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir.absolute)
	if err != nil {
		return nil, err
	}
	// The go command ignores build constraints in files that are named to it.
	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled, target.BuildTags = runtime.GOOS, runtime.GOARCH, true, tags
	sources := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !isSource(name) {
			continue
		}
		// A file too broken to tell goes to the compiler, which says where.
		if match, err := target.MatchFile(dir.absolute, name); err == nil && !match {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir.absolute, name))
		if err != nil {
			return nil, err
		}
		sources[name] = asMain(text)
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s has no Go files", dir.given)
	}
	return sources, nil
}

// asMain renames a file's package to main, as a plugin's must be. No line moves.
func asMain(text []byte) []byte {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.PackageClauseOnly)
	if err != nil {
		return text
	}
	at := files.PositionFor(file.Name.Pos(), false).Offset
	return slices.Concat(text[:at], []byte("main"), text[at+len(file.Name.Name):])
}

// writeOverlay puts the sources in temp, with an overlay file that shows them to
// the go command as if they were in dir. So they keep their names in messages and
// traces, and can embed files and import the internal packages around them.
func writeOverlay(temp string, dir folder, sources map[string][]byte) (overlay string, files []string, err error) {
	// Go names a plugin by a hash of its sources, and loads each name only once.
	stamp := []byte(" // " + rand.Text())
	replace := map[string]string{}
	for name, text := range sources {
		seen, actual := filepath.Join(dir.absolute, name), filepath.Join(temp, name)
		if err := os.WriteFile(actual, slices.Concat(text, stamp), 0o600); err != nil {
			return "", nil, err
		}
		replace[seen], files = actual, append(files, seen)
	}
	slices.Sort(files)
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", nil, err
	}
	overlay = filepath.Join(temp, "overlay.json")
	return overlay, files, os.WriteFile(overlay, text, 0o600)
}
